#include "kernels/runtime/error.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope::sensor {
namespace {

/// Throws Error, with the cause and the cure.
Raster output_of(const Stage& stage, Raster raster) {
  const auto require = [&](bool fits, std::string_view needed, std::string_view maker = {}) {
    if (fits) return;
    throw Error(
        "It takes {}, and is given {}. {}", needed, raster.noun(),
        maker.empty() ? "Move it or switch it off." : formatted("Put {} before it.", maker));
  };
  const auto is = [&](Content content) { return raster.content == content; };
  const std::string_view image_maker = is(Content::tensor) ? "network-output" : "";
  const std::string_view tensor_maker = is(Content::image) ? "network-input" : "";
  const bool is_grey = raster.channels <= 2;
  switch (stage.kind) {
    using enum StageKind;
    case constant_noise:
    case pixel_noise:
    case gaussian_blur:
      require(is(Content::image), "an image", image_maker);
      break;
    case grayscale:
      require(is(Content::image) && !is_grey, "a colour image", image_maker);
      raster.channels = 1;
      break;
    case antialias: {
      require(is(Content::image), "an image", image_maker);
      const int factor = stage["factor"];
      raster.width = (raster.width + factor - 1) / factor;
      raster.height = (raster.height + factor - 1) / factor;
      break;
    }
    case network_input: {
      require(is(Content::image), "an image", image_maker);
      const int colours = stage["channels"] == 0 ? 4 : 3;
      return {Content::tensor, raster.width, raster.height, is_grey ? 1 : colours,
              stage["layout"] == 1};
    }
    case normalize:
      require(is(Content::tensor), "a tensor", tensor_maker);
      break;
    case network_output:
      require(is(Content::tensor), "a tensor", tensor_maker);
      return {Content::image, raster.width, raster.height, is_grey ? 1 : 4};
    case beam_mean:
    case beam_strongest:
      require(is(Content::returns), "a lidar's returns");
      if (raster.width % raster.beam_side != 0 || raster.height % raster.beam_side != 0) {
        throw Error("{} by {} samples do not make beams of {} by {}.", raster.width, raster.height,
                    raster.beam_side, raster.beam_side);
      }
      return {Content::returns,
              raster.width / raster.beam_side,
              raster.height / raster.beam_side,
              2,
              false,
              1,
              raster.fan};
    case lidar_clip:
      require(is(Content::returns), "a lidar's returns");
      break;
    case point_cloud:
      require(is(Content::returns), "a lidar's returns");
      require(raster.beam_side == 1, "one return a beam", "beam-mean or beam-strongest");
      raster.content = Content::cloud;
      raster.channels = 4;
      break;
    case lidar_noise:
      require(is(Content::cloud), "a point cloud", is(Content::returns) ? "point-cloud" : "");
      break;
  }
  return raster;
}

}  // namespace

std::vector<Raster> rasters_of(const Raster& input, std::span<const Stage> stages) {
  std::vector<Raster> rasters{input};
  for (const Stage& stage : stages) {
    try {
      if (rasters.size() > most_stages) throw Error("A chain may have {} stages.", most_stages);
      if (stage.is_on) check_values(stage);
      if (stage.is_on && (input.pixels() == 0 || input.pixels() > most_pixels)) {
        throw Error("It is given {} by {} pixels, and takes from 1 to {} in all.", input.width,
                    input.height, most_pixels);
      }
      rasters.push_back(stage.is_on ? output_of(stage, rasters.back()) : rasters.back());
    } catch (const Error& error) {
      throw Error("Stage {}, {}, cannot run. {}", rasters.size(), stage.info().name, error.what());
    }
  }
  return rasters;
}

}  // namespace kinescope::sensor
