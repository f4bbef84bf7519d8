#include "engine/compute/specimen.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using sensor::Content;
using sensor::Raster;

std::vector<size_t> channel_counts(const Raster& raster) {
  if (raster.content == Content::image) return {1, 2, 3, 4};
  if (raster.content == Content::tensor) return {1, 3, 4};
  return {static_cast<size_t>(raster.channels)};
}

/// The shape of one picture, as it is after any batch axis.
Raster raster_of(Raster raster, const std::vector<size_t>& whole, const std::string& place) {
  const bool is_image = raster.content == Content::image;
  std::vector<size_t> shape = whole;
  if (is_image && shape.size() == 2) shape.push_back(1);
  if (shape.size() == 4) shape.erase(shape.begin());
  if (shape.size() == 3 && raster.is_planar) std::ranges::rotate(shape, shape.begin() + 1);
  const std::vector<size_t> counts = channel_counts(raster);
  if (shape.size() != 3 || std::ranges::count(counts, shape[2]) == 0 ||
      std::max(shape[0], shape[1]) > sensor::most_pixels) {
    throw Error(
        "{}: 'x' has shape {}, and needs {}, or a batch of those, with this many channels: {}.",
        place, shape_text(whole), raster.is_planar ? "(C, H, W)" : "(H, W, C)",
        join(counts, [](size_t count) { return std::to_string(count); }));
  }
  raster.height = shape[0];
  raster.width = shape[1];
  raster.channels = shape[2];
  return raster;
}

}  // namespace

sensor::Specimen specimen_for(const KernelEntry& entry, const std::vector<size_t>& shape,
                              const GivenNumber& given, const std::string& place) {
  sensor::Specimen specimen =
      *std::ranges::find(sensor::specimens(), entry.name, &sensor::Specimen::name);
  const auto read = [&](std::string_view name, double& value) {
    value = given(name).value_or(value);
  };
  for (sensor::Stage& stage : specimen.stages) {
    for (const sensor::Parameter& parameter : stage.info().parameters)
      read(parameter.name, stage[parameter.name]);
  }
  Raster& input = specimen.input;
  if (entry.number_name == "radius") {
    const std::optional<double> radius = given("radius");
    if (!radius) throw Error("{}: give 'radius', which is the beams'.", place);
    input.beam_side = sensor::beam_side_of(*radius);
  }
  if (specimen.stages[0].info().is_for_lidar()) {
    read("hfov", input.fan.across);
    read("v_min", input.fan.lowest);
    read("v_max", input.fan.highest);
  }
  input = raster_of(input, shape, place);
  return specimen;
}

}  // namespace kinescope
