#pragma once

#include <glm/vec4.hpp>

#include "engine/robot/summary.hpp"
#include "engine/studies/situation.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope {

/// A potential above this is inside an obstacle, or as good as.
inline constexpr double potential_inside = 1e7;

/// Particles that go down a potential field at one speed, and slow down where their way turns back.
/// Each lives a few seconds, and is then born again at its own place in a region.
class Descent {
 public:
  /// The configuration must be for f32.
  Descent(size_t count, const KernelConfig& config, Stream stream);

  size_t count() const { return count_; }
  /// All are born at the next step that takes any time.
  void restart();
  /// `field` is `potential-field`, on the same stream. `points` get where each particle was before
  /// the step, and its potential there.
  void queue_step(const SituatedKernel& field, const Bounds& region, double stride, double seconds,
                  glm::vec4* points);

 private:
  struct State {
    TypedBuffer<float> positions;
    TypedBuffer<float> memories;
  };

  TypedBuffer<float> floats(size_t each) const;

  size_t count_;
  Stream stream_;
  std::unique_ptr<Kernel> step_;
  TypedBuffer<float> births_;
  TypedBuffer<float> potentials_;
  TypedBuffer<float> gradients_;
  State now_;
  State next_;
};

}  // namespace kinescope
