#include "kernels/sensor/stage.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/error.hpp"

namespace kinescope::sensor {
namespace {

Parameter choice(std::string_view name, std::string_view summary,
                 std::vector<std::string_view> words) {
  return {name, summary, 0, 0, words.size() - 1.0, {}, true, std::move(words)};
}

std::vector<StageInfo> all_stages() {
  using enum StageKind;
  const Parameter scale =
      choice("scale", "From -1 to 1, or the levels from 0 to 255", {"signed", "unscaled"});
  return {
      {constant_noise,
       "constant-noise",
       "Adds the same normal noise to each colour channel",
       {{"mean", "As a share of white", 0, -1, 1},
        {"sigma", "The standard deviation, as a share of white", 0.02}}},
      {pixel_noise,
       "pixel-noise",
       "Adds normal noise that grows with each channel's intensity",
       {{"gain", "Shot noise: the variance at white", 0.0005},
        {"sigma_read", "The standard deviation, as a share of the intensity", 0.01},
        {"sigma_adc", "The standard deviation at any intensity", 0.004}}},
      {grayscale,
       "grayscale",
       "One channel from red, green and blue",
       {choice("weights", "The three channels' mean, or Rec. 709 luma", {"mean", "rec709"})}},
      {antialias,
       "antialias",
       "Shrinks an image to the means of square blocks",
       {{"factor", "Pixels along each side of a block", 2, 1, 16, {}, true}}},
      {gaussian_blur,
       "gaussian-blur",
       "Blurs the colour channels",
       {{"factor", "Four times the standard deviation, in pixels", 4, 1, 32, {}, true},
        {"sigma", "The standard deviation in pixels, in place of the factor's unless it is 0", 0, 0,
         8}}},
      {network_input,
       "network-input",
       "An image as a tensor of floats",
       {choice("channels", "With alpha or without", {"rgba", "rgb"}),
        choice("layout", "Channels last (HWC) or first (CHW)", {"last", "first"}), scale}},
      {normalize,
       "normalize",
       "(x + add) * mult, on a tensor",
       {{"add", "Added first", 0, -1e6, 1e6}, {"mult", "Then multiplied", 1, -1e6, 1e6}}},
      {network_output, "network-output", "A tensor as an image", {scale}},
      {beam_mean, "beam-mean", "One return a beam: the mean of its samples' returns"},
      {beam_strongest, "beam-strongest",
       "One return a beam: the sample that most others agree with"},
      {lidar_clip,
       "lidar-clip",
       "Drops weak returns",
       {{"threshold", "The least intensity that is kept", 0.05},
        {"distance", "The range that dropped returns are given", 0, 0, 1e5, "m"}}},
      {point_cloud, "point-cloud", "Ranges as points in the lidar's frame"},
      {lidar_noise,
       "lidar-noise",
       "Adds normal noise to a cloud's returns",
       {{"sigma_range", "The standard deviation of range", 0.005, 0, 10, "m"},
        {"sigma_azimuth", "The standard deviation of azimuth", 0.0002, 0, 0.5, "rad"},
        {"sigma_elevation", "The standard deviation of elevation", 0.0002, 0, 0.5, "rad"},
        {"sigma_intensity", "The standard deviation of intensity", 0.01}}},
  };
}

template <class Named>
std::string names_of(const Named& all) {
  std::string names;
  for (const auto& each : all) names += formatted("{}{}", names.empty() ? "" : ", ", each.name);
  return names;
}

size_t index_of(const StageInfo& info, std::string_view name) {
  const auto found = std::ranges::find(info.parameters, name, &Parameter::name);
  if (found != info.parameters.end()) return found - info.parameters.begin();
  throw Error("{} has no parameter '{}'. It has {}.", info.name, name,
              info.parameters.empty() ? "none" : names_of(info.parameters));
}

}  // namespace

std::span<const StageInfo> stage_infos() {
  static const std::vector<StageInfo> infos = all_stages();
  return infos;
}

const StageInfo& info_of(StageKind kind) { return stage_infos()[static_cast<size_t>(kind)]; }

const StageInfo& find_stage(std::string_view name) {
  const auto found = std::ranges::find(stage_infos(), name, &StageInfo::name);
  if (found != stage_infos().end()) return *found;
  throw Error("There is no stage named '{}'. Choose from: {}.", name, names_of(stage_infos()));
}

Stage::Stage(StageKind of) : kind(of) {
  std::ranges::transform(info().parameters, values.begin(), &Parameter::usual);
}

double& Stage::operator[](std::string_view parameter) {
  return values[index_of(info(), parameter)];
}

double Stage::operator[](std::string_view parameter) const {
  return values[index_of(info(), parameter)];
}

void check_values(const Stage& stage) {
  for (const Parameter& parameter : stage.info().parameters) {
    const double value = stage[parameter.name];
    if (value >= parameter.least && value <= parameter.most &&
        (!parameter.is_whole || value == std::floor(value)))
      continue;
    throw Error("Its {} is {:g}, and must be {}from {:g} to {:g}.", parameter.name, value,
                parameter.is_whole ? "a whole number " : "", parameter.least, parameter.most);
  }
}

}  // namespace kinescope::sensor
