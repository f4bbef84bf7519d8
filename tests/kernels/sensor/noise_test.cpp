#include <catch2/generators/catch_generators.hpp>
#include <vector_types.h>

#include <numeric>

#include "kernels/runtime/registry.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"

#define QUALIFIERS static inline
#include <curand_philox4x32_x.h>

// Each bound is five standard errors.
namespace kinescope::test {
namespace {

#include "kernels/sensor/philox.cuh"

TEST_CASE("Random bits are cuRAND's") {
  RandomBlock counter{};
  for (unsigned key = 0; key < 1000; ++key) {
    const uint4 expected =
        curand_Philox4x32_10({counter.x, counter.y, counter.z, counter.w}, {key, ~key});
    counter = philox(counter, key, ~key);
    REQUIRE(std::tie(counter.x, counter.y, counter.z, counter.w) ==
            std::tie(expected.x, expected.y, expected.z, expected.w));
  }
}

using sensor::Content;
using Series = std::vector<double>;

constexpr int sample_width = 501, sample_height = 400;
const double standard_error = 1 / std::sqrt(sample_width * sample_height);

double mean_product(const Series& a, const Series& b, size_t lag = 0) {
  return std::inner_product(a.begin() + lag, a.end(), b.begin(), 0.0) / (a.size() - lag);
}

/// Squares too, as the two normals of a pair share a radius.
void check_independent(Series a, Series b, size_t lag = 0) {
  CHECK(std::abs(mean_product(a, b, lag)) < 5 * standard_error);
  for (Series* series : {&a, &b}) {
    for (double& x : *series) x = (x * x - 1) / std::sqrt(2);
  }
  CHECK(std::abs(mean_product(a, b, lag)) < 5 * standard_error);
}

void check_white_and_standard(const std::vector<Series>& all) {
  for (size_t k = 0; k < all.size(); ++k) {
    CAPTURE(k);
    const Series& series = all[k];
    CHECK(std::abs(std::reduce(series.begin(), series.end()) / series.size()) < 5 * standard_error);
    CHECK(std::abs(mean_product(series, series) - 1) < 5 * std::sqrt(2) * standard_error);
    const double fourth = std::transform_reduce(series.begin(), series.end(), 0.0, std::plus(),
                                                [](double x) { return x * x * x * x; });
    CHECK(std::abs(fourth / series.size() - 3) < 5 * std::sqrt(96) * standard_error);
    for (const size_t lag : {1, 2, sample_width}) check_independent(series, series, lag);
    for (size_t other = 0; other < k; ++other) check_independent(series, all[other]);
  }
}

/// Rounding to levels adds a twelfth to the variance.
Series standardised(Plain image, int channel, double mean, double variance) {
  Series series;
  image.for_each_pixel([&](int x, int y) {
    series.push_back((image.at(x, y, channel) - 255 * mean) /
                     std::sqrt(255 * 255 * variance + 1.0 / 12));
  });
  return series;
}

DEVICE_TEST("Constant noise has its mean and variance, and is independent in every way") {
  const Plain grey({Content::image, sample_width, sample_height}, 102);
  const sensor::Stage noise = stage("constant-noise", {{"mean", 0.1}, {"sigma", 0.06}});
  sensor::Stage off = noise;
  off.is_on = false;
  Plain noisy = through(device, grey, {noise});
  std::vector<Series> all;
  for (const int channel : {0, 1, 2}) all.push_back(standardised(noisy, channel, 0.5, 0.0036));
  for (const sensor::NoiseKey key : {sensor::NoiseKey{.seed = 1}, {.sensor = 1}, {.frame = 1}})
    all.push_back(standardised(through(device, grey, {noise}, key), 0, 0.5, 0.0036));
  all.push_back(standardised(through(device, grey, {off, noise}), 0, 0.5, 0.0036));
  check_white_and_standard(all);

  int alphas_kept = 0;
  noisy.for_each_pixel([&](int x, int y) { alphas_kept += noisy.at(x, y, 3) == 102; });
  CHECK(alphas_kept == sample_width * sample_height);
}

DEVICE_TEST("Pixel noise grows with each channel's intensity") {
  const std::array levels{40, 120, 180};
  Plain image({Content::image, sample_width, sample_height, 3});
  image.for_each_pixel([&](int x, int y) { std::ranges::copy(levels, &image.at(x, y)); });
  const Plain noisy = through(
      device, image,
      {stage("pixel-noise", {{"gain", 0.002}, {"sigma_read", 0.04}, {"sigma_adc", 0.015}})});
  std::vector<Series> all;
  for (const int c : {0, 1, 2}) {
    const double p = levels[c] / 255.0;
    all.push_back(standardised(noisy, c, p, 0.002 * p + std::pow(0.04 * p, 2) + 0.015 * 0.015));
  }
  check_white_and_standard(all);
}

DEVICE_TEST("Lidar noise is on range, both angles and intensity, and spares what is no return") {
  Plain cloud({Content::cloud, sample_width, sample_height});
  cloud.for_each_pixel(
      [&](int x, int y) { std::ranges::copy(std::array{3.0, 4.0, 12.0, 0.5}, &cloud.at(x, y)); });
  const sensor::Stage noise = stage("lidar-noise", {{"sigma_range", 0.1},
                                                    {"sigma_azimuth", 0.02},
                                                    {"sigma_elevation", 0.03},
                                                    {"sigma_intensity", 0.04}});
  Plain noisy = through(device, cloud, {noise});
  std::vector<Series> all(4);
  noisy.for_each_pixel([&](int column, int row) {
    const double x = noisy.at(column, row, 0), y = noisy.at(column, row, 1),
                 z = noisy.at(column, row, 2);
    all[0].push_back((std::hypot(x, y, z) - 13) / 0.1);
    all[1].push_back((std::atan2(y, x) - std::atan2(4, 3)) / 0.02);
    all[2].push_back((std::atan2(z, std::hypot(x, y)) - std::atan2(12, 5)) / 0.03);
    all[3].push_back((noisy.at(column, row, 3) - 0.5) / 0.04);
  });
  check_white_and_standard(all);

  Plain odd({Content::cloud, 3, 1});
  odd.numbers = {0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 5, 1e-3};
  Plain spared = through(device, odd, {noise});
  CHECK(std::ranges::equal(std::span(spared.numbers).first(8), std::span(odd.numbers).first(8)));
  CHECK(std::abs(spared.at(2, 0, 2) - 5) < 0.6);
  CHECK(spared.at(2, 0, 3) > 0);
}

DEVICE_TEST("Noise, blur and clouds are the same for every launch configuration") {
  const auto [tried, content] = GENERATE(table<sensor::Stage, Content>(
      {{stage("constant-noise"), Content::image},
       {stage("pixel-noise"), Content::image},
       {stage("gaussian-blur"), Content::image},
       {stage("point-cloud"), Content::returns},
       {stage("lidar-noise", {{"sigma_range", 1}}), Content::cloud}}));
  const std::string_view name = tried.info().name;
  const Plain input = random_picture({content, 333, 77, content == Content::returns ? 2 : 4});
  const Plain usual = through(device, input, {tried});
  KernelConfig config{.device = device};
  for (const size_t choice : {0, 1, 2, 3, 5}) {
    Tuning& tuning = config.tuning.emplace();
    for (const Knob& knob : find_kernel(name).knobs(config))
      tuning.*knob.member = knob.values[choice % knob.values.size()];
    CAPTURE(name, choice);
    CHECK(Plain(launches_of(config, input, {tried})[0].output).numbers == usual.numbers);
  }
}

}  // namespace
}  // namespace kinescope::test
