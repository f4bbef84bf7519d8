#pragma once

#include <list>

#include "kernels/runtime/kernel.hpp"
#include "kernels/sensor/raster.hpp"
#include "kernels/sensor/stage.hpp"

namespace kinescope::sensor {

inline constexpr size_t most_stages = 32;

/// What enters each stage, then what leaves the last. One that is off changes nothing. Throws
/// Error, naming the first stage that is on and cannot take its input or has a bad value.
std::vector<Raster> rasters_of(const Raster& input, std::span<const Stage> stages);

/// With a stage's place in its chain and a pixel's in its picture, all that noise depends on.
struct NoiseKey {
  unsigned seed = 0;
  unsigned sensor = 0;
  unsigned frame = 0;
};

/// One launch of a chain: the stages from `first` to `last` that are on.
struct Launch {
  size_t first = 0;
  size_t last = 0;
  Picture output{};
  double seconds = 0;  ///< By the device's clock.
};

class PassKernel;

/// Runs chains of stages on one stream, and keeps the kernels that they have needed lately.
class ChainRunner {
 public:
  ChainRunner(KernelConfig config, Stream stream);
  ~ChainRunner();

  /// Returns when the work is done, having compiled if it had to. Fusing changes no result.
  std::vector<Launch> run(const Picture& input, std::span<const Stage> stages, bool is_fused,
                          const NoiseKey& key);

 private:
  KernelConfig config_;
  Stream stream_;
  std::list<PassKernel> recent_;
};

}  // namespace kinescope::sensor
