#pragma once

#include "kernels/optimiser/curve.hpp"
#include "kernels/optimiser/stepper.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/runtime/typed_buffer.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope::optimiser {

/// What curves are weighed by, besides their surroundings.
struct Objective {
  std::vector<Bounds> bounds;  ///< Of each position coordinate.
  TimeScaling scaling = TimeScaling::quintic;
  Weights weights{};  ///< Of means over the samples.
  int sample_count = 64;
  double longest_step = 1;
};

struct Guess {
  Curve curve;
  double cost = 0;
};

/// Improves many curves at once, for one robot on one device. An iteration is one launch of
/// `collision-cost` and one of the step, and the host has no part in it.
class Descent {
 public:
  /// Does the compiling.
  Descent(const Tree& tree, std::shared_ptr<const World> world, KernelConfig config);
  ~Descent();

  /// Another mounting or world. `margin` is the gap under which spheres are pushed apart.
  void follow(const Tree& tree, std::shared_ptr<const World> world, double margin);
  /// Adds a penalty for poses in which gravity takes nearly all of these torques, which are by
  /// velocity coordinate. With none it takes that away. It may compile.
  void mind_loads(const Tree& tree, std::span<const double> efforts);

  /// The curves must have the same number of terms.
  void begin(const Objective& objective, std::span<const Guess> guesses);
  /// Waits for them.
  void iterate(int iterations);
  /// As they are now. It takes one iteration to find their costs.
  std::vector<Guess> guesses() const;

 private:
  template <class Value>
  TypedBuffer<Value> buffer() const {
    return {own_memory(config_.device), stream_};
  }

  KernelConfig config_;
  Stream stream_;
  size_t freedoms_;
  std::unique_ptr<Kernel> collision_cost_, penalty_;
  /// With no heavy loads, and only hinges and sliders, `collision-cost` gives all that is needed.
  bool needs_penalty_ = false;
  std::unique_ptr<Stepper> stepper_;

  Batch batch_{};
  TypedBuffer<Bounds> bounds_ = buffer<Bounds>();
  TypedBuffer<Standing> standings_ = buffer<Standing>();
  TypedBuffer<float> tables_ = buffer<float>(), terms_ = buffer<float>(), room_ = buffer<float>();
  TypedBuffer<float> q_ = buffer<float>();
  /// Each has a row of values, and then one of slopes for each coordinate.
  TypedBuffer<float> of_collisions_ = buffer<float>(), of_all_ = buffer<float>();
};

}  // namespace kinescope::optimiser
