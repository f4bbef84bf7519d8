#pragma once

#include "kernels/rays/sweep.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope::sensor {

using rays::Sweep;

#include "kernels/sensor/settings.cuh"

Gather gather_of(StageKind kind);

/// All that a launch's code depends on.
struct Recipe {
  struct Format {
    Precision precision;
    int channels;
    bool is_planar;

    bool operator==(const Format&) const = default;
  };

  Format from;
  Format to;
  Gather gather = Gather::pixel;
  int side = 1;    ///< Of the blocks or beams that it reduces.
  int radius = 0;  ///< Of its blur.
  std::vector<StageKind> per_pixel{};

  bool operator==(const Recipe&) const = default;
};

/// Stages that share a launch. Only the first may gather, and a blur is alone.
class Pass {
 public:
  /// `place` is the first stage's in its chain. Those that are off are passed over.
  Pass(const Raster& input, std::span<const Stage> stages, size_t place = 0,
       const NoiseKey& key = {});

  const Raster& output() const { return output_; }
  const Recipe& recipe() const { return recipe_; }
  /// That of the registry's kernel that is most like it, whose stored tunings it can use.
  const std::string& name() const { return name_; }
  Signature signature(std::string name) const;
  /// For an output of that many pixels, in rows of `samples`.
  Settings settings(const Arguments& arguments) const;
  void next_frame() { ++settings_.frame; }

 private:
  Raster input_;
  Raster output_;
  Recipe recipe_;
  Settings settings_;
  std::string name_;
};

}  // namespace kinescope::sensor
