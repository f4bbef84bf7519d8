#include <catch2/generators/catch_generators.hpp>

#include <future>
#include <numeric>

#include "kernels/runtime/registry.hpp"
#include "kernels/runtime/typed_buffer.hpp"
#include "tests/support/devices.hpp"

namespace kinescope::test {
namespace {

DEVICE_TEST("Typed buffers copy both ways, and can keep their contents as they grow") {
  const Stream stream(device);
  const Memory memory =
      GENERATE_COPY(own_memory(device), device == Device::cuda ? Memory::pinned : Memory::pageable);
  const size_t size = GENERATE(0, 1, 1001);
  std::vector<short> given(size);
  std::iota(given.begin(), given.end(), 5);

  TypedBuffer<short> buffer(memory, stream);
  buffer.copy_from(given);
  buffer.resize(50'000, true);
  CHECK(buffer.capacity() >= 50'000);
  const short* grown = buffer.data();
  buffer.resize(size);
  CHECK(buffer.data() == grown);

  std::vector<short> back(size);
  buffer.queue_copy_to(back);
  stream.synchronize();
  CHECK(back == given);
  back.push_back(0);
  CHECK_THROWS(buffer.copy_to(back));
}

void check_a_huge_buffer(Device device) {
  const Stream stream(device);
  const size_t size = (size_t{1} << 31) + 3;
  TypedBuffer<char> buffer(own_memory(device), stream);
  buffer.resize(size);
  stream.fill(buffer.data() + size - 2, 'k', 2);
  buffer.resize(size + 1, true);
  char last = 0;
  stream.copy(&last, buffer.data() + size - 1, 1);
  stream.synchronize();
  CHECK(last == 'k');
}

TEST_CASE("A typed buffer grows past 2^31 (CPU)", "[.huge]") { check_a_huge_buffer(Device::cpu); }
TEST_CASE("A typed buffer grows past 2^31 (GPU)", "[.huge]") {
  check_a_huge_buffer(available(Device::cuda));
}

TEST_CASE("A pool reuses what is given back, and a stream can wait as it ends", "[gpu]") {
  available(Device::cuda);
  const MemoryPool pool(64 << 20);
  const Buffer host(Memory::pinned, 8 << 20);
  {
    const Stream stream(Device::cuda, {.waits_at_end = true, .pool = pool});
    const std::byte* first = Buffer(Memory::device, host.size(), stream).data();
    const Buffer second(Memory::device, host.size(), stream);
    CHECK(second.data() == first);
    CHECK(pool.used_bytes() == host.size());
    stream.fill(second.data(), 7, second.size());
    stream.copy(host.data(), second.data(), host.size());
  }
  CHECK(host.data()[host.size() - 1] == std::byte{7});
  CHECK(pool.used_bytes() == 0);
  CHECK(pool.held_bytes() >= host.size());
}

DEVICE_TEST("Two threads, each with its own stream, pool and kernel, do not disturb each other") {
  const auto work = [device](double scalar) {
    const Stream stream(
        device, {.pool = device == Device::cuda ? std::optional(MemoryPool(0)) : std::nullopt});
    const auto kernel =
        find_kernel("add-scalar").prepare({.tree = {}, .number = scalar}, {.device = device});
    std::vector<double> values(10'000);
    TypedBuffer<double> buffer(own_memory(device), stream);
    buffer.copy_from(values);
    const std::array<void*, 1> in_place{buffer.data()};
    for (int i = 0; i < 100; ++i) kernel->launch({in_place, in_place, values.size()}, stream);
    buffer.copy_to(values);
    return values;
  };
  auto other = std::async(std::launch::async, work, -2);
  CHECK(work(1) == std::vector<double>(10'000, 100));
  CHECK(other.get() == std::vector<double>(10'000, -200));
}

}  // namespace
}  // namespace kinescope::test
