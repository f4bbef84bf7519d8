#include "kernels/sensor/pass.hpp"

#include "kernels/runtime/error.hpp"

namespace kinescope::sensor {
namespace {

using enum StageKind;

Recipe::Format format_of(const Raster& raster) {
  return {raster.precision(), raster.channels, raster.is_planar};
}

/// As the stage's function in pixel.cuh takes them.
std::array<double, 4> step_values(const Stage& stage, const Raster& input) {
  constexpr double white = 255;
  switch (stage.kind) {
    case constant_noise:
      return {white * stage["mean"], white * stage["sigma"]};
    case pixel_noise:
      return {std::pow(white * stage["sigma_adc"], 2), white * stage["gain"],
              std::pow(stage["sigma_read"], 2)};
    case grayscale:
      if (stage["weights"] == 0) return {1 / 3.0, 1 / 3.0, 1 / 3.0};
      return {0.2126, 0.7152, 0.0722};
    case network_input:
      if (stage["scale"] == 0) return {-white / 2, 2 / white};
      return {0, 1};
    case network_output:
      if (stage["scale"] == 0) return {white / 2, white / 2, 1.0 * input.channels};
      return {1, 0, 1.0 * input.channels};
    default:
      return stage.values;
  }
}

/// Returns the radius, which is three standard deviations.
int fill_weights(const Stage& blur, Settings& settings) {
  const double sigma = blur["sigma"] > 0 ? blur["sigma"] : blur["factor"] / 4;
  const int radius = std::ceil(3 * sigma);
  const auto bell = [&](int offset) { return std::exp(-std::pow(offset / sigma, 2) / 2); };
  double sum = 0;
  for (int offset = -radius; offset <= radius; ++offset) sum += bell(offset);
  // What rounding leaves over goes to the middle, so that a flat image stays as it is.
  for (int offset = radius, left = whole_weight; offset >= 0; --offset) {
    const unsigned weight = offset > 0 ? std::lround(whole_weight * bell(offset) / sum) : left;
    left -= 2 * weight;
    settings.weights[offset] = bell(offset) / sum;
    for (const int place : {radius - offset, radius + offset}) {
      settings.weight_pairs[place] |= weight << 16;
      settings.weight_pairs[place + 1] |= weight;
    }
  }
  return radius;
}

/// Roughly, for the roofline.
size_t operations_of(const Recipe& recipe) {
  const size_t samples = recipe.side * recipe.side;
  size_t operations = recipe.gather == Gather::pixel ? 0
                      : recipe.gather == Gather::blur
                          ? 2 * (2 * recipe.radius + 1) * std::min(recipe.from.channels, 3)
                      : recipe.gather == Gather::beam_strongest ? 3 * samples * samples
                                                                : samples * recipe.from.channels;
  for (const StageKind kind : recipe.per_pixel) {
    operations += kind == constant_noise || kind == pixel_noise || kind == point_cloud ? 60
                  : kind == lidar_noise ? 150
                                        : 2 * recipe.to.channels;
  }
  return operations;
}

Port port_of(const char* name, const Recipe::Format& format, size_t pixels, const Raster& raster) {
  const bool is_image = format.precision == Precision::u8;
  return {.name = name,
          .shape = {pixels, static_cast<size_t>(format.channels)},
          .low = raster.content == Content::tensor ? -1.0 : 0.0,
          .high = is_image ? 256.0 : 1.0,
          .storage = format.precision};
}

}  // namespace

Gather gather_of(StageKind kind) {
  return kind == antialias        ? Gather::block_mean
         : kind == gaussian_blur  ? Gather::blur
         : kind == beam_mean      ? Gather::beam_mean
         : kind == beam_strongest ? Gather::beam_strongest
                                  : Gather::pixel;
}

Pass::Pass(const Raster& input, std::span<const Stage> stages, size_t place, const NoiseKey& key)
    : input_(input), settings_{.seed = key.seed, .sensor = key.sensor, .frame = key.frame} {
  const std::vector<Raster> rasters = rasters_of(input, stages);
  output_ = rasters.back();
  recipe_ = {format_of(input), format_of(output_)};
  for (size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    if (!stage.is_on) continue;
    name_ = name_.empty()                 ? stage.info().name
            : stage.info().is_for_lidar() ? "lidar-chain"
                                          : "camera-chain";
    if (gather_of(stage.kind) == Gather::pixel) {
      Step& step = settings_.steps[recipe_.per_pixel.size()];
      std::ranges::copy(step_values(stage, rasters[i]), step.values);
      step.stream = place + i;
      recipe_.per_pixel.push_back(stage.kind);
      continue;
    }
    recipe_.gather = gather_of(stage.kind);
    recipe_.side = stage.kind == antialias ? stage["factor"] : input.beam_side;
    if (stage.kind == gaussian_blur) recipe_.radius = fill_weights(stage, settings_);
  }
  // Blocks of one pixel, and beams of one sample, are as they were.
  if (recipe_.side == 1 && recipe_.gather != Gather::blur) recipe_.gather = Gather::pixel;
}

Signature Pass::signature(std::string name) const {
  return {.name = std::move(name),
          .inputs = {port_of("x", recipe_.from, recipe_.side * recipe_.side, input_)},
          .outputs = {port_of("out", recipe_.to, 1, output_)},
          .operations = operations_of(recipe_),
          .is_picture = true};
}

Settings Pass::settings(const Arguments& arguments) const {
  if (arguments.count > most_pixels)
    throw Error("A picture may have {} pixels, not {}.", most_pixels, arguments.count);
  Settings settings = settings_;
  settings.width = arguments.samples;
  settings.height = arguments.count / arguments.samples;
  // The last blocks lack as much as those of the pass's own input do.
  settings.input_width = input_.width + (settings.width - output_.width) * recipe_.side;
  settings.input_height = input_.height + (settings.height - output_.height) * recipe_.side;
  settings.sweep = sweep_of(input_.fan, settings.width, settings.height);
  return settings;
}

}  // namespace kinescope::sensor
