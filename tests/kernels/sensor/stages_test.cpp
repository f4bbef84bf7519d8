#include <catch2/generators/catch_generators.hpp>

#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"

// Each reference here follows the stage's definition in f64, and shares no code with the kernels.
namespace kinescope::test {
namespace {

using sensor::Content;
using sensor::Raster;

/// One pixel, thin, odd and past a tile, and whole multiples of what a block takes.
Raster any_size(Content content, int channels) {
  const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {2, 37}, {531, 19}, {192, 96}}));
  return {content, width, height, channels};
}

/// What rounding to a level may add.
constexpr double half_level = 0.501;
/// A GPU's blur has weights of 16 bits.
constexpr double weights_rounding = 0.02;

DEVICE_TEST("Grayscale is the mean or the luma") {
  Plain image = random_picture(any_size(Content::image, GENERATE(3, 4)));
  Plain mean({.width = image.raster.width, .height = image.raster.height, .channels = 1});
  Plain luma = mean;
  image.for_each_pixel([&](int x, int y) {
    const double r = image.at(x, y, 0), g = image.at(x, y, 1), b = image.at(x, y, 2);
    mean.at(x, y) = (r + g + b) / 3;
    luma.at(x, y) = 0.2126 * r + 0.7152 * g + 0.0722 * b;
  });
  CHECK(largest_difference(through(device, image, {stage("grayscale")}), mean) < half_level);
  CHECK(largest_difference(through(device, image, {stage("grayscale", {{"weights", 1}})}), luma) <
        half_level);
}

DEVICE_TEST("Antialiasing takes each block's mean, and of what there is at the edges") {
  const auto [channels, factor] =
      GENERATE(table<int, int>({{1, 2}, {2, 3}, {3, 4}, {4, 1}, {4, 2}, {4, 16}}));
  Plain image = random_picture(any_size(Content::image, channels));
  const auto shrunk = [&](int size) { return (size + factor - 1) / factor; };
  Plain means({Content::image, shrunk(image.raster.width), shrunk(image.raster.height), channels});
  Plain counts = means;
  image.for_each_pixel([&](int x, int y) {
    for (int c = 0; c < channels; ++c) {
      means.at(x / factor, y / factor, c) += image.at(x, y, c);
      ++counts.at(x / factor, y / factor, c);
    }
  });
  for (size_t i = 0; i < means.numbers.size(); ++i)
    means.numbers[i] = std::round(means.numbers[i] / counts.numbers[i]);
  CHECK(through(device, image, {stage("antialias", {{"factor", factor}})}).numbers ==
        means.numbers);
}

DEVICE_TEST("A blur matches a direct convolution, repeats the border and leaves alpha alone") {
  const auto [channels, factor, given] =
      GENERATE(table<int, int, double>({{1, 4, 0}, {2, 1, 0}, {3, 4, 1.7}, {4, 4, 0}, {4, 32, 0}}));
  Plain image = random_picture(any_size(Content::image, channels));
  const double sigma = given > 0 ? given : factor / 4.0;
  const int radius = std::ceil(3 * sigma);
  const auto blurred = [&](Plain from, int across, int down) {
    Plain to = from;
    to.for_each_pixel([&](int x, int y) {
      for (int c = 0; c < (channels > 2 ? 3 : 1); ++c) {
        double sum = 0, weights = 0;
        for (int k = -radius; k <= radius; ++k) {
          const double weight = std::exp(-k * k / (2 * sigma * sigma));
          weights += weight;
          sum += weight * from.at(std::clamp(x + k * across, 0, to.raster.width - 1),
                                  std::clamp(y + k * down, 0, to.raster.height - 1), c);
        }
        to.at(x, y, c) = sum / weights;
      }
    });
    return to;
  };
  CHECK(
      largest_difference(
          through(device, image, {stage("gaussian-blur", {{"factor", factor}, {"sigma", given}})}),
          blurred(blurred(image, 1, 0), 0, 1)) < half_level + weights_rounding);
}

DEVICE_TEST("An image becomes a tensor of any form, and comes back whole") {
  const auto [is_rgb, is_planar, is_unscaled] = GENERATE(table<bool, bool, bool>(
      {{false, false, false}, {true, false, true}, {false, true, true}, {true, true, false}}));
  Plain image = random_picture(any_size(Content::image, 4));
  Plain tensor(
      {Content::tensor, image.raster.width, image.raster.height, is_rgb ? 3 : 4, is_planar});
  Plain back = image;
  image.for_each_pixel([&](int x, int y) {
    for (int c = 0; c < tensor.raster.channels; ++c)
      tensor.at(x, y, c) = is_unscaled ? image.at(x, y, c) : image.at(x, y, c) / 127.5 - 1;
    if (is_rgb) back.at(x, y, 3) = 255;
  });
  const Plain found =
      through(device, image,
              {stage("network-input",
                     {{"channels", is_rgb}, {"layout", is_planar}, {"scale", is_unscaled}})});
  CHECK(largest_difference(found, tensor) < 1.2e-7);
  CHECK(std::ranges::max(found.numbers) <= (is_unscaled ? 255 : 1));
  CHECK(through(device, found, {stage("network-output", {{"scale", is_unscaled}})}).numbers ==
        back.numbers);

  for (double& number : tensor.numbers) number = (number - 0.25) * 0.01;
  CHECK(largest_difference(
            through(device, found, {stage("normalize", {{"add", -0.25}, {"mult", 0.01}})}),
            tensor) < 1e-6);
}

DEVICE_TEST("A grey image becomes a tensor of one channel, and comes back") {
  const bool is_planar = GENERATE(false, true);
  Plain image = random_picture(any_size(Content::image, 1));
  Plain tensor({Content::tensor, image.raster.width, image.raster.height, 1, is_planar});
  image.for_each_pixel([&](int x, int y) { tensor.at(x, y) = image.at(x, y) / 127.5 - 1; });
  const Plain found = through(device, image, {stage("network-input", {{"layout", is_planar}})});
  CHECK(found.raster.shape()[is_planar ? 0 : 2] == 1);
  CHECK(largest_difference(found, tensor) < 1.2e-7);
  CHECK(through(device, found, {stage("network-output")}).numbers == image.numbers);
}

DEVICE_TEST("Stores to levels round and clamp") {
  Plain tensor({Content::tensor, 2, 1, 4});
  tensor.numbers = {-3, 0.4, 0.6, 254.6, 300, 1e30, -1e30, NAN};
  CHECK(through(device, tensor, {stage("network-output", {{"scale", 1}})}).numbers ==
        std::vector<double>{0, 0, 1, 255, 255, 255, 0, 0});
}

DEVICE_TEST("Beams reduce to the mean or the strongest of their samples") {
  const int side = GENERATE(1, 3, 5, 9);
  const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {531, 3}}));
  Plain samples = random_picture({Content::returns, width * side, height * side, 2, false, side});
  samples.for_each_pixel([&](int x, int y) {
    samples.at(x, y) = 2 + samples.at(x, y) / 4;
    // Some samples miss, and so do some whole beams.
    if (samples.at(x, y, 1) < 0.3 || x / side % 7 == 6) samples.at(x, y) = samples.at(x, y, 1) = 0;
  });
  Plain mean({Content::returns, width, height, 2});
  Plain strongest = mean;
  mean.for_each_pixel([&](int x, int y) {
    const auto sample = [&](int k, int c) {
      return samples.at(x * side + k % side, y * side + k / side, c);
    };
    int returns = 0;
    for (int i = 0; i < side * side; ++i) {
      if (sample(i, 1) == 0) continue;
      mean.at(x, y) += (sample(i, 0) - mean.at(x, y)) / ++returns;
      mean.at(x, y, 1) += sample(i, 1) / (side * side);
      double strength = 0;
      for (int j = 0; j < side * side; ++j)
        strength += sample(j, 1) * std::max(0.0, 1 - std::abs(sample(i, 0) - sample(j, 0)) / 0.05) /
                    (side * side);
      if (strength <= strongest.at(x, y, 1)) continue;
      strongest.at(x, y) = sample(i, 0);
      strongest.at(x, y, 1) = strength;
    }
  });
  CHECK(largest_difference(through(device, samples, {stage("beam-mean")}), mean) < 2e-6);
  CHECK(largest_difference(through(device, samples, {stage("beam-strongest")}), strongest) < 2e-6);
}

DEVICE_TEST("Weak returns are clipped, and returns become points") {
  Plain returns = random_picture(any_size(Content::returns, 2));
  returns.raster.fan = {2.5, -0.4, 0.1};
  const int width = returns.raster.width, height = returns.raster.height;
  Plain clipped = returns;
  Plain cloud({Content::cloud, width, height});
  returns.for_each_pixel([&](int x, int y) {
    const double range = returns.at(x, y), intensity = returns.at(x, y, 1);
    if (intensity < 0.25) clipped.at(x, y) = 7, clipped.at(x, y, 1) = 0;
    const double azimuth = 2.5 * ((x + 0.5) / width - 0.5);
    const double elevation = std::lerp(-0.4, 0.1, height > 1 ? y / (height - 1.0) : 0.5);
    const std::array point{range * std::cos(elevation) * std::cos(azimuth),
                           range * std::cos(elevation) * std::sin(azimuth),
                           range * std::sin(elevation), intensity};
    std::ranges::copy(point, &cloud.at(x, y));
  });
  CHECK(through(device, returns, {stage("lidar-clip", {{"threshold", 0.25}, {"distance", 7}})})
            .numbers == clipped.numbers);
  CHECK(largest_difference(through(device, returns, {stage("point-cloud")}), cloud) < 1e-6);
}

DEVICE_TEST("Fusing saves launches and changes no result") {
  const bool is_lidar = GENERATE(false, true);
  const Plain input =
      random_picture(is_lidar ? Raster{Content::returns, 3 * 211, 3 * 17, 2, false, 3}
                              : Raster{Content::image, 333, 77});
  std::vector chain =
      is_lidar ? std::vector{stage("beam-mean"), stage("lidar-clip", {{"threshold", 0.5}}),
                             stage("grayscale"), stage("point-cloud"), stage("lidar-noise")}
               : std::vector{stage("gaussian-blur"),
                             stage("antialias"),
                             stage("point-cloud"),
                             stage("pixel-noise"),
                             stage("constant-noise"),
                             stage("network-input", {{"channels", 1}}),
                             stage("normalize", {{"mult", 0.7}}),
                             stage("network-output"),
                             stage("grayscale")};
  chain[2].is_on = false;
  const auto fused = launches_of({.device = device}, input, chain, true);
  const auto apart = launches_of({.device = device}, input, chain, false);
  CHECK(fused.size() == (is_lidar ? 1 : 2));
  CHECK(apart.size() == chain.size() - 1);
  CHECK(Plain(fused.back().output).numbers == Plain(apart.back().output).numbers);
}

DEVICE_TEST("A long chain is split, and live parameters reach a kernel that is kept") {
  const Stream stream(device);
  sensor::ChainRunner runner({.device = device}, stream);
  const auto zeros =
      sensor::Picture::uploaded(stream, {Content::tensor, 1, 1}, std::array<float, 4>{}.data());
  for (const double add : {1, 3}) {
    const std::vector chain(20, stage("normalize", {{"add", add}}));
    CHECK(Plain(runner.run(zeros, chain, true, {}).back().output).numbers ==
          std::vector(4, 20 * add));
  }
}

TEST_CASE("A chain that does not fit is refused, by the stage's name") {
  const Raster image{Content::image, 64, 48};
  const Raster samples{Content::returns, 30, 30, 2, false, 3};
  const auto fit = [](const Raster& input, const std::vector<sensor::Stage>& stages) {
    return sensor::rasters_of(input, stages);
  };
  CHECK_THROWS_WITH(fit(image, {stage("grayscale"), stage("grayscale")}),
                    says("Stage 2, grayscale") && says("a grey image"));
  CHECK_THROWS_WITH(fit(image, {stage("normalize")}), says("Put network-input before it"));
  CHECK_THROWS_WITH(fit(image, {stage("lidar-clip")}), says("Stage 1, lidar-clip"));
  CHECK_THROWS_WITH(fit(samples, {stage("point-cloud")}), says("point-cloud") && says("beam-mean"));
  CHECK_THROWS_WITH(fit(image, {stage("antialias", {{"factor", 1e9}})}),
                    says("antialias") && says("from 1 to 16"));
  CHECK_THROWS_WITH(fit(image, {stage("gaussian-blur", {{"sigma", NAN}})}),
                    says("gaussian-blur") && says("sigma"));
  CHECK_THROWS_WITH(fit({Content::image, 100'000, 100'000}, {stage("grayscale")}),
                    says("grayscale") && says("100000 by 100000"));
  CHECK_THROWS_WITH(fit(image, std::vector(33, stage("pixel-noise"))), says("Stage 33"));
}

}  // namespace
}  // namespace kinescope::test
