#include "engine/compute/evaluate.hpp"
#include "engine/compute/inputs.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/sensor/entries.hpp"

namespace kinescope {
namespace {

using sensor::Content;
using sensor::Raster;

/// The shape of one picture, as it is after any batch axis.
Raster raster_of(Raster raster, const Array& x, const NpzReader& file) {
  const bool is_image = raster.content == Content::image;
  if (is_image != (x.precision() == Precision::u8) || x.is_complex) {
    throw Error("{}: 'x' must be of {}.", file.path().string(), is_image ? "uint8" : "real floats");
  }
  std::vector<size_t> shape = x.shape();
  if (is_image && shape.size() == 2) shape.push_back(1);
  if (shape.size() == 4) shape.erase(shape.begin());
  if (shape.size() == 3 && raster.is_planar) std::ranges::rotate(shape, shape.begin() + 1);
  const size_t most = raster.channels, least = is_image                            ? 1
                                               : raster.content == Content::tensor ? 3
                                                                                   : most;
  if (shape.size() != 3 || shape[2] < least || shape[2] > most ||
      std::max(shape[0], shape[1]) > sensor::most_pixels) {
    throw Error("{}: 'x' has shape {}, and needs {}, or a batch of those, with {} channels.",
                file.path().string(), shape_text(x.shape()),
                raster.is_planar ? "(C, H, W)" : "(H, W, C)",
                least < most ? formatted("{} to {}", least, most) : std::to_string(most));
  }
  raster.height = shape[0];
  raster.width = shape[1];
  raster.channels = shape[2];
  return raster;
}

sensor::Specimen specimen_for(const KernelEntry& entry, const Array& x, const NpzReader& file) {
  sensor::Specimen specimen =
      *std::ranges::find(sensor::specimens(), entry.name, &sensor::Specimen::name);
  const auto read = [&](std::string_view name, double& value) {
    if (file.has(name)) value = one_number(file, std::string(name));
  };
  for (sensor::Stage& stage : specimen.stages) {
    for (const sensor::Parameter& parameter : stage.info().parameters)
      read(parameter.name, stage[parameter.name]);
  }
  Raster& input = specimen.input;
  if (entry.number_name == "radius")
    input.beam_side = sensor::beam_side_of(one_number(file, "radius"));
  read("hfov", input.fan.across);
  read("v_min", input.fan.lowest);
  read("v_max", input.fan.highest);
  input = raster_of(input, x, file);
  return specimen;
}

}  // namespace

Evaluation evaluate_stages(const KernelEntry& entry, const NpzReader& file, unsigned seed,
                           const ComputeOptions& options) {
  Array x = file.numbers_or_bytes("x");
  const sensor::Specimen specimen = specimen_for(entry, x, file);
  const Raster& input = specimen.input;
  if (x.precision() != input.precision()) x = x.converted_to(input.precision());
  const Raster output = sensor::rasters_of(input, specimen.stages).back();
  const bool has_batch = x.shape().size() == 4;
  const size_t frames = has_batch ? x.shape()[0] : 1;
  std::vector<size_t> shape = output.shape();
  if (shape.size() == 2 && x.shape().size() > 2) shape.push_back(1);
  if (has_batch) shape.insert(shape.begin(), frames);

  Evaluation result{.config = options.config(options.device_for_one_job(x.size())),
                    .count = frames * output.pixels()};
  result.config.output = output.precision();
  const Array& out = result.outputs["out"] = Array(shape, output.precision());
  const Stream stream(result.config.device);
  sensor::ChainRunner runner(result.config, stream);
  for (unsigned frame = 0; frame < frames; ++frame) {
    const auto launches =
        runner.run(sensor::Picture::uploaded(stream, input, x.data() + frame * input.bytes()),
                   specimen.stages, true, {.seed = seed, .frame = frame});
    stream.copy(out.data() + frame * output.bytes(), launches.back().output.data(), output.bytes());
  }
  stream.synchronize();
  return result;
}

}  // namespace kinescope
