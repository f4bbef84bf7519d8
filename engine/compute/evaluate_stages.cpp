#include "engine/compute/evaluate.hpp"
#include "engine/compute/inputs.hpp"
#include "engine/compute/specimen.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

Evaluation evaluate_stages(const KernelEntry& entry, const NpzReader& file, unsigned seed,
                           const ComputeOptions& options) {
  Array x = file.numbers_or_bytes("x");
  const auto given = [&](std::string_view name) {
    return file.has(name) ? std::optional(one_number(file, std::string(name))) : std::nullopt;
  };
  const sensor::Specimen specimen = specimen_for(entry, x.shape(), given, file.path());
  const sensor::Raster& input = specimen.input;
  const bool is_image = input.content == sensor::Content::image;
  if (is_image != (x.precision() == Precision::u8) || x.is_complex) {
    throw Error("{}: 'x' must be of {}.", file.path().string(), is_image ? "uint8" : "real floats");
  }
  if (x.precision() != input.precision()) x = x.converted_to(input.precision());
  const sensor::Raster output = sensor::rasters_of(input, specimen.stages).back();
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
