#include "tests/support/pictures.hpp"

#include <random>

#include "engine/compute/compute_options.hpp"

namespace kinescope::test {

Plain random_picture(const sensor::Raster& raster) {
  Plain picture(raster);
  std::mt19937 random(raster.pixels());
  for (double& number : picture.numbers)
    number = raster.content == sensor::Content::image ? random() % 256 : random() % 65536 / 65536.0;
  return picture;
}

sensor::Stage stage(std::string_view name,
                    std::initializer_list<std::pair<const char*, double>> values) {
  sensor::Stage made(sensor::find_stage(name).kind);
  for (const auto& [parameter, value] : values) made[parameter] = value;
  return made;
}

std::vector<sensor::Launch> launches_of(const KernelConfig& config, const Plain& input,
                                        const std::vector<sensor::Stage>& stages, bool is_fused,
                                        const sensor::NoiseKey& key) {
  const Stream stream(config.device);
  const Array numbers =
      Array(input.raster.shape(), input.numbers).converted_to(input.raster.precision());
  return sensor::ChainRunner(config, stream)
      .run(sensor::Picture::uploaded(stream, input.raster, numbers.data()), stages, is_fused, key);
}

Plain through(Device device, const Plain& input, const std::vector<sensor::Stage>& stages,
              const sensor::NoiseKey& key) {
  return Plain(
      launches_of(ComputeOptions().config(device), input, stages, true, key).back().output);
}

double largest_difference(const Plain& a, const Plain& b) {
  double largest = a.raster.shape() == b.raster.shape() ? 0 : HUGE_VAL;
  for (size_t i = 0; i < a.numbers.size() && largest < HUGE_VAL; ++i) {
    const double difference = std::abs(a.numbers[i] - b.numbers[i]);
    largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
  }
  return largest;
}

}  // namespace kinescope::test
