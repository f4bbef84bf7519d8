#include "engine/compute/ceilings.hpp"

#include <algorithm>
#include <limits>

#include "engine/compute/quiet_turn.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/timer.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {
namespace {

/// `amount` over the best of a few times.
double best_rate(const Stream& stream, double amount, const std::function<void()>& work) {
  Timer timer(stream);
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 5; ++i) {
    const auto turn = take_quiet_turn();
    timer.start();
    work();
    timer.stop();
    best = std::min(best, timer.seconds());
  }
  return amount / best;
}

Buffer filled(Memory memory, size_t bytes, const Stream& stream) {
  Buffer buffer(memory, bytes, stream);
  (memory == Memory::device ? stream : Stream(Device::cpu)).fill(buffer.data(), 0x3C, bytes);
  return buffer;
}

double copy_rate(const Stream& stream, const Buffer& to, const Buffer& from) {
  const size_t bytes = std::min(to.size(), from.size());
  return best_rate(stream, bytes, [&] { stream.copy(to.data(), from.data(), bytes); });
}

/// Chains of multiply-adds, enough of them side by side to hide each one's latency.
double arithmetic_rate(const Stream& stream, KernelConfig config, Precision precision) {
  constexpr int chains = 12;
  constexpr int steps = 160;
  trace::Function function("ceiling");
  const trace::Scalar x = function.input({"x"})[0];
  trace::Vector sums(chains);
  for (int k = 0; k < chains; ++k) sums[k] = x + k;
  for (int i = 0; i < chains * steps; ++i) sums[i % chains] = fused_mul_add(sums[i % chains], x, x);
  function.output({"sum"}, {std::accumulate(sums.begin(), sums.end(), trace::Scalar())});

  config.precision = precision;
  const auto kernel = trace::compile(function, config);
  const size_t count = config.device == Device::cuda ? 1 << 23 : config.most_threads() << 17;
  const Buffer input = filled(own_memory(config.device), count * size_of(precision), stream);
  const Buffer output = filled(input.memory(), input.size(), stream);
  return best_rate(stream, 1.0 * count * kernel->signature().operations, [&] {
    kernel->launch(
        {std::array<const void*, 1>{input.data()}, std::array<void*, 1>{output.data()}, count},
        stream);
  });
}

}  // namespace

Ceilings measure_ceilings(KernelConfig config) {
  config = {
      .device = config.device, .threads = config.threads, .cache_folder = config.cache_folder};
  const Stream stream(config.device, {.name = "ceilings"});
  const bool is_gpu = config.device == Device::cuda;
  // Far more than any cache holds.
  const size_t bytes =
      is_gpu ? std::min<size_t>(1 << 30, selected_gpu().memory_bytes / 8) : 128 << 20;
  const Buffer first = filled(own_memory(config.device), bytes, stream);
  const Buffer second = filled(first.memory(), bytes, stream);
  Ceilings ceilings{
      .copy = 2 * copy_rate(stream, first, second),
      .fill = best_rate(stream, bytes, [&] { stream.fill(first.data(), 0x3C, bytes); }),
      .f32 = arithmetic_rate(stream, config, Precision::f32),
      .f64 = arithmetic_rate(stream, config, Precision::f64)};
  if (!is_gpu) return ceilings;

  const Buffer pinned = filled(Memory::pinned, 64 << 20, stream);
  const Buffer pageable = filled(Memory::pageable, pinned.size(), stream);
  ceilings.pinned_upload = copy_rate(stream, first, pinned);
  ceilings.pinned_download = copy_rate(stream, pinned, first);
  ceilings.pageable_upload = copy_rate(stream, first, pageable);
  ceilings.pageable_download = copy_rate(stream, pageable, first);
  return ceilings;
}

}  // namespace kinescope
