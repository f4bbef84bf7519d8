#include <catch2/generators/catch_generators.hpp>

#include <cmath>
#include <numbers>

#include "kernels/runtime/array.hpp"
#include "kernels/trace/traced_kernel.hpp"
#include "tests/support/devices.hpp"

namespace kinescope::test {
namespace {

using trace::Function;
using trace::Scalar;
using trace::Vector;

std::vector<double> run_on(const Function& function, const KernelConfig& config,
                           const std::vector<double>& rows) {
  const size_t count = rows.size() / function.inputs()[0].width();
  const Array input = Array({rows.size()}, rows).converted_to(config.precision);
  const Array output({count * function.outputs()[0].width()}, config.precision);
  trace::compile(function, config)
      ->run({std::array<const void*, 1>{input.data()}, std::array<void*, 1>{output.data()}, count});
  return output.to_doubles();
}

TEST_CASE("Zeros, ones and repeated terms cost no operations") {
  Function function("folded");
  const Vector x = function.input({"x", {2}});
  const Scalar product = x[0] * x[1];
  function.output({"y", {3}}, {0 * x[0] + 1 * product, x[1] * x[0], Scalar(2) * 3});
  CHECK(trace::lower(function, Precision::f64).operation_count() == 1);
  CHECK(run_on(function, {}, {3, 5}) == std::vector<double>{15, 15, 6});
}

DEVICE_TEST("Elementary functions match the standard library's") {
  const auto [precision, tolerance] =
      GENERATE(std::pair{Precision::f64, 2e-15}, std::pair{Precision::f32, 6e-7});
  Function function("elementary");
  const Vector x = function.input({"x", {2}});
  function.output({"y", {5}}, {sin(x[0]), cos(x[0]), atan2(x[0], x[1]), sqrt(abs(x[1])) / 3,
                               if_negative(x[0], min(x[1], 1), max(x[1], -1)) / 4});
  std::vector<double> rows;
  std::vector<double> wanted;
  for (int i = -2000; i <= 2000; ++i) {
    const double a = static_cast<float>(i * std::abs(i) * 2.5e-4);
    const double b = static_cast<float>(std::sin(i) * 4);
    rows.insert(rows.end(), {a, b});
    wanted.insert(wanted.end(),
                  {std::sin(a), std::cos(a), std::atan2(a, b), std::sqrt(std::abs(b)) / 3,
                   (a < 0 ? std::min(b, 1.0) : std::max(b, -1.0)) / 4});
  }
  const auto values = run_on(function, {.device = device, .precision = precision}, rows);
  CHECK(relative_error(values, wanted) < tolerance / std::numbers::pi);
}

/// Keeps more numbers alive than any CPU has registers.
void record_crowded(Function& function) {
  const Vector x = function.input({"x", {3}});
  Vector terms;
  for (int i = 1; i <= 70; ++i) terms.push_back(sin(x[i % 3] * i) * x[(i + 1) % 3] - x[0] / i);
  Vector sums(2);
  for (int i = 0; i < 70; ++i) sums[0] += terms[i] * terms[69 - i];
  for (const Scalar& term : terms) sums[1] += term * sums[0];
  function.output({"y", {2}}, sums);
}

DEVICE_TEST("Every back end gives the interpreter's bits") {
  const Precision precision = GENERATE(Precision::f32, Precision::f64);
  Function function("crowded");
  record_crowded(function);
  std::vector<double> rows(3 * 101);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = std::cos(i);
  const auto wanted =
      run_on(function, {.precision = precision, .instructions = InstructionSet::interpreted}, rows);
  for (const InstructionSet set : {InstructionSet::avx2, InstructionSet::avx512}) {
    if (set > cpu_info().instructions) continue;
    CHECK(run_on(function, {.device = device, .precision = precision, .instructions = set}, rows) ==
          wanted);
  }
}

TEST_CASE("Wide rows that are mostly zeros are written whole, wherever they begin") {
  const size_t width = GENERATE(16, 37, 301);
  const size_t count = GENERATE(1, 33, 15'000);  // The last can be too large for the cache.
  const Precision precision = GENERATE(Precision::f32, Precision::f64);
  const size_t lead = GENERATE(0, 3);
  const InstructionSet set =
      std::min(GENERATE(InstructionSet::avx2, InstructionSet::avx512), cpu_info().instructions);
  const auto factor = [](size_t k) {
    return k % 11 == 1 || (k % 17 == 15 && k < 99) ? k + 1.0 : 0;
  };
  Function function("sparse");
  const Scalar x = function.input({"x", {1}})[0];
  Vector row;
  for (size_t k = 0; k < width; ++k) row.push_back(factor(k) * x);
  function.output({"y", {width}}, row);

  std::vector<double> xs(count);
  std::iota(xs.begin(), xs.end(), 1);
  std::vector<double> wanted(lead + count * width + 16, -1);
  const Array input = Array({count}, xs).converted_to(precision);
  const Array output = Array({wanted.size()}, wanted).converted_to(precision);
  for (size_t i = 0; i < count * width; ++i) wanted[lead + i] = xs[i / width] * factor(i % width);
  trace::compile(function, {.precision = precision, .instructions = set})
      ->run({std::array<const void*, 1>{input.data()},
             std::array<void*, 1>{output.data() + lead * size_of(precision)}, count});
  CHECK((output.to_doubles() == wanted));
}

DEVICE_TEST("Each item iterates until it is done") {
  Function function("doublings");
  const Scalar x = function.input({"x", {1}})[0];
  const Vector state = function.state(2);
  function.output({"y", {1}}, {state[1]});
  function.iterate({2 * state[0] + 1, state[1] + 1}, x - state[0] - 0.5, 5);
  std::vector<double> rows;
  std::vector<double> wanted;
  for (unsigned i = 0; i < 1001; ++i) {
    rows.push_back(i * i * 7919 % 4096);
    wanted.push_back(std::bit_width(static_cast<unsigned>(rows.back())));
  }
  CHECK(run_on(function, {.device = device}, rows) == wanted);
  CHECK(run_on(function, {.instructions = InstructionSet::interpreted}, rows) == wanted);
}

DEVICE_TEST("Parameters change with no recompile") {
  Function function("scaled");
  const Vector x = function.input({"x", {1}});
  const Vector gains = function.parameters(std::vector{2.0, 3.0});
  function.output({"y", {1}}, {gains[0] * gains[1] * x[0]});
  const auto kernel = trace::compile(function, {.device = device});
  const double input = 5;
  double output = 0;
  const std::array<const void*, 1> inputs{&input};
  const std::array<void*, 1> outputs{&output};
  kernel->run({inputs, outputs, 1});
  CHECK(output == 30);
  kernel->set_parameters(std::vector{-1.0, 4.0});
  kernel->run({inputs, outputs, 1});
  CHECK(output == -20);
}

}  // namespace
}  // namespace kinescope::test
