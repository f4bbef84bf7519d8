#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// What a coordinate of q keeps to. One whose ends meet is held, and so are those of a joint that
/// has several.
struct ServoLimits {
  double lower = 0, upper = 0;  ///< Finite.
  double velocity = 1, acceleration = 1;
  double effort = std::numeric_limits<double>::infinity();
};

/// A robot, and the goal that its servo steers for.
struct ServoTask {
  Tree tree;
  std::vector<ServoLimits> limits;
  std::vector<double> goal;
};

/// One step of a robot whose servo heads straight for a setpoint, as fast as its limits and its
/// rigid-body dynamics allow. MPPI's rollouts and the robot that it drives take the same steps.
class Servo {
 public:
  Servo(const Tree& tree, KernelConfig config);
  static CompileRequest cuda_source(const Tree& tree, KernelConfig config);

  struct Law {
    double seconds;  ///< Of a step.
    double lag;      ///< In which it would reach the speed that it wants. No less than a step.
    bool brakes = false;
  };
  /// It takes no recompile.
  void set(const ServoTask& task, const Law& law);

  /// What a step's `measures` are.
  enum Measure {
    distance,  ///< From the goal, in joint space.
    detour,    ///< The setpoint's.
    speed,
    strain,  ///< The largest share of an acceleration limit.
    breach,  ///< How far past a position limit, plus the share by which a torque is past its own.
    measure_count
  };

  /// Rows of the kernel's precision. All but `measures` are as wide as q.
  struct Rows {
    const void *q, *v;
    const void* offset;  ///< Of the setpoint from the goal.
    void *next_q, *next_v, *measures;
  };
  void step(const Rows& rows, size_t count, const Stream& stream);

 private:
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace kinescope
