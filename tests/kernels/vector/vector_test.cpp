#include <catch2/generators/catch_generators.hpp>

#include <cmath>
#include <limits>

#include "kernels/runtime/registry.hpp"
#include "kernels/runtime/workload.hpp"
#include "tests/support/devices.hpp"

namespace kinescope::test {
namespace {

using Numbers = std::vector<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();
const Tree no_robot;

/// Exact in f16, and never zero.
Numbers numbers(size_t count, int seed) {
  Numbers values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = (static_cast<int>((i + seed) * 7919 % 509) - 254.5) / 64;
  return values;
}

/// Arrays start `offset` numbers past an aligned address. The output's neighbours must stay as they
/// are.
Numbers launch(Kernel& kernel, const std::vector<Numbers>& given, size_t count, size_t offset = 0) {
  const KernelConfig& config = kernel.config();
  const Stream stream(config.device);
  std::vector<Buffer> buffers;
  const auto place = [&](Numbers values, Precision precision) {
    values.insert(values.begin(), offset, 99);
    values.push_back(99);
    const Array array = Array({values.size()}, values).converted_to(precision);
    std::byte* data = buffers.emplace_back(own_memory(config.device), array.bytes(), stream).data();
    stream.copy(data, array.data(), array.bytes());
    return data + offset * size_of(precision);
  };
  std::vector<const void*> inputs(kernel.signature().inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = place(given[i], config.precision);
  const Port& port = kernel.signature().outputs[0];
  const size_t size = Arguments{.count = count}.rows_of(port) * port.width();
  const std::array<void*, 1> outputs{place(Numbers(size, 99), config.output_precision())};
  kernel.launch({inputs, outputs, count}, stream);

  const Array all({offset + size + 1}, config.output_precision());
  stream.copy(all.data(), buffers.back().data(), all.bytes());
  stream.synchronize();
  const Numbers values = all.to_doubles();
  CHECK((values.back() == 99 && (offset == 0 || values[offset - 1] == 99)));
  return {values.begin() + offset, values.end() - 1};
}

/// `expect` gives the right output for inputs of so many rows.
void check_kernel(const char* name, const Subject& subject, Device device,
                  const std::function<Numbers(const std::vector<Numbers>&, size_t)>& expect) {
  for (const Precision precision : {Precision::f16, Precision::f32, Precision::f64}) {
    const auto kernel =
        find_kernel(name).prepare(subject, {.device = device, .precision = precision});
    const size_t width = kernel->signature().inputs[0].width();
    for (const size_t count :
         {size_t{0}, size_t{1}, size_t{77}, 20'001 / std::max<size_t>(width, 1)}) {
      const std::vector given{numbers(count * width, 0), numbers(count * width, 100),
                              numbers(count * width, 200)};
      const Numbers wanted = expect(given, count);
      for (const size_t offset : {0, 1}) {
        CAPTURE(name, to_string(precision), count, offset);
        CHECK(relative_error(launch(*kernel, given, count, offset), wanted) <
              find_kernel(name).tolerance(kernel->config()));
      }
    }
  }
}

DEVICE_TEST("Elementwise kernels match the standard library") {
  using Formula = double (*)(double, double, double);
  const auto [name, formula] = GENERATE(table<const char*, Formula>({
      {"add-scalar", [](double x, double, double) { return x + 3; }},
      {"min-scalar", [](double x, double, double) { return std::fmin(x, 3); }},
      {"max-scalar", [](double x, double, double) { return std::fmax(x, 3); }},
      {"cast", [](double x, double, double) { return x; }},
      {"abs", [](double x, double, double) { return std::abs(x); }},
      {"sign", [](double x, double, double) { return std::copysign(1.0, x); }},
      {"inverse", [](double x, double, double) { return 1 / x; }},
      {"power", [](double x, double, double) { return x * x * x; }},
      {"multiply", [](double x, double y, double) { return x * y; }},
      {"divide", [](double x, double y, double) { return x / y; }},
      {"min", [](double x, double y, double) { return std::fmin(x, y); }},
      {"max", [](double x, double y, double) { return std::fmax(x, y); }},
      {"multiply-add", [](double x, double y, double z) { return x * y + z; }},
  }));
  check_kernel(name, {.tree = no_robot, .number = 3}, device,
               [formula = formula](const auto& given, size_t count) {
                 Numbers wanted(count);
                 for (size_t i = 0; i < count; ++i)
                   wanted[i] = formula(given[0][i], given[1][i], given[2][i]);
                 return wanted;
               });
}

DEVICE_TEST("Row kernels keep the front of each row, and fill the rest with zeros") {
  const auto [name, from, to, kept] =
      GENERATE(table<const char*, size_t, size_t, size_t>({{"extend", 7, 10, 7},
                                                           {"extend", 8, 24, 8},
                                                           {"shrink", 16, 5, 5},
                                                           {"pad", 3, 6, 3},
                                                           {"unpad", 32, 16, 16},
                                                           {"repad", 10, 10, 5},
                                                           {"extend", 0, 3, 0},
                                                           {"shrink", 4, 0, 0}}));
  check_kernel(name, {.tree = no_robot, .item_shape = {from}, .number = to}, device,
               [from = from, to = to, kept = kept](const auto& given, size_t count) {
                 Numbers wanted(count * to);
                 for (size_t row = 0; row < count; ++row)
                   std::copy_n(given[0].begin() + row * from, kept, wanted.begin() + row * to);
                 return wanted;
               });
}

DEVICE_TEST("The potential difference takes each sample from the next in its row") {
  const size_t length = GENERATE(0, 1, 2, 9, 16, 17, 1000);
  check_kernel("potential-difference", {.tree = no_robot, .item_shape = {length}}, device,
               [=](const auto& given, size_t count) {
                 Numbers wanted;
                 for (size_t i = 0; i < count * length; ++i) {
                   if (i % length > 0) wanted.push_back(given[0][i] - given[0][i - 1]);
                 }
                 return wanted;
               });
}

DEVICE_TEST("Reductions find the extremes") {
  check_kernel("reduce-min", {no_robot}, device, [](const auto& given, size_t count) {
    return Numbers{count > 0 ? std::ranges::min(given[0]) : infinity};
  });
  check_kernel("reduce-max", {no_robot}, device, [](const auto& given, size_t count) {
    return Numbers{count > 0 ? std::ranges::max(given[0]) : -infinity};
  });
}

DEVICE_TEST("The axis swap moves real, complex and longer elements") {
  const auto [columns, element] =
      GENERATE(table<size_t, size_t>({{0, 1}, {1, 1}, {7, 1}, {131, 1}, {33, 2}, {5, 19}}));
  check_kernel("swap-axes", {.tree = no_robot, .item_shape = {columns, element}}, device,
               [columns = columns, element = element](const auto& given, size_t rows) {
                 Numbers wanted;
                 for (size_t column = 0; column < columns; ++column) {
                   for (size_t row = 0; row < rows; ++row) {
                     const auto first = given[0].begin() + (row * columns + column) * element;
                     wanted.insert(wanted.end(), first, first + element);
                   }
                 }
                 return wanted;
               });
}

DEVICE_TEST("NaN loses in min and max, and zero has no sign") {
  const double nan = std::nan("");
  const auto result = [&](const char* name, const std::vector<Numbers>& given) {
    return launch(*find_kernel(name).prepare({no_robot}, {.device = device}), given,
                  given[0].size());
  };
  CHECK(result("min", {{nan, 1}, {2, nan}}) == Numbers{2, 1});
  CHECK(result("max", {{nan, 1}, {2, nan}}) == Numbers{2, 1});
  CHECK(result("reduce-max", {{nan, -3, nan, -2, nan}}) == Numbers{-2});
  CHECK(std::isnan(result("reduce-min", {{nan, nan}})[0]));
  CHECK(result("sign", {{0, -infinity}}) == Numbers{0, -1});
  CHECK(result("inverse", {{0}}) == Numbers{infinity});
}

DEVICE_TEST("Powers match std::pow across the range of floats") {
  const double exponent = GENERATE(0.0, 2.0, -3.0, 0.5, 1.75, -0.375, 40.0, infinity);
  Numbers bases{0, -0.0, 1, -1, -2.5, infinity, -infinity, std::nan(""), 0x1p-140};
  for (int i = -400; i <= 400; ++i)
    bases.push_back(static_cast<float>(std::exp(i * std::abs(i) / 2000.0)));
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const auto kernel = find_kernel("power").prepare({.tree = no_robot, .number = exponent},
                                                     {.device = device, .precision = precision});
    const Numbers values = launch(*kernel, {bases}, bases.size());
    for (size_t i = 0; i < bases.size(); ++i) {
      const double exact = std::pow(bases[i], exponent);
      const double wanted = precision == Precision::f32 ? static_cast<float>(exact) : exact;
      const double allowed = precision == Precision::f32 ? 5e-7 * std::abs(wanted) + 0x1p-148
                                                         : 1e-15 * std::abs(wanted) + 1e-320;
      CAPTURE(bases[i], exponent, values[i], wanted);
      REQUIRE((values[i] == wanted ||
               (std::isfinite(wanted) && std::abs(values[i] - wanted) <= allowed) ||
               (std::isnan(values[i]) && std::isnan(wanted))));
    }
  }
}

void check_huge_arrays(Device device, size_t numbers) {
  for (const KernelEntry& entry : registry()) {
    if (entry.family != Family::vector) continue;
    const auto kernel = entry.prepare({no_robot}, {.device = device, .precision = Precision::f16});
    const size_t count = numbers / std::min(kernel->signature().inputs[0].width(),
                                            kernel->signature().outputs[0].width()) +
                         12'345;
    CAPTURE(entry.name);
    CHECK(Workload(*kernel, *entry.reference({no_robot}), count, own_memory(device))
              .error_of(*kernel) < 1e-3);
  }
}

TEST_CASE("Vector kernels work past 2^31 numbers (CPU)", "[.huge]") {
  check_huge_arrays(Device::cpu, size_t{1} << 31);
}

TEST_CASE("Vector kernels work past 2^32 numbers (GPU)", "[.huge]") {
  check_huge_arrays(available(Device::cuda), size_t{1} << 32);
}

}  // namespace
}  // namespace kinescope::test
