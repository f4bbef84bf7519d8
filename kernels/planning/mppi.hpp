#pragma once

#include "kernels/collision/world.hpp"
#include "kernels/planning/servo.hpp"

namespace kinescope {

/// What rollouts keep clear of. Each is a world of the same robot, or null if it has no pairs.
struct Hazards {
  std::shared_ptr<const World> itself, obstacles;
  /// Where moving obstacles are about to be. The robot gives these a wide berth, even at its goal.
  std::shared_ptr<const World> threats;
  bool is_goal_free = true;
};

/// Where true shapes have been found to touch, though the rollouts did not see it.
struct Wall {
  std::vector<double> q;
  std::vector<double> slopes;  ///< Of the clearance, by each velocity coordinate.
};

struct MppiSizes {
  size_t rollouts = 0;
  size_t horizon = 0;  ///< In steps.

  bool operator==(const MppiSizes&) const = default;
};

/// Model-predictive path integral control of one robot, in f32. Use it from one thread at a time.
class Mppi {
 public:
  /// Does all the compiling.
  Mppi(const Tree& tree, KernelConfig config);
  ~Mppi();
  static std::vector<CompileRequest> cuda_sources(const Tree& tree, KernelConfig config);

  /// Call it before the first frame, and after any change. `spreads` are the standard deviations of
  /// each coordinate's widest noise.
  void aim(const ServoTask& task, std::vector<double> spreads, const Hazards& hazards);

  struct Frame {
    MppiSizes sizes;
    std::span<const double> q, v;  ///< Both as wide as q.
    std::span<const Wall> walls;
    Servo::Law law;
    double first_seconds;  ///< What is left of the step that is under way.
    /// Steps since the last frame. With none, or with another horizon, its plan is forgotten.
    std::optional<size_t> passed;
    unsigned seed, number;
    size_t shown;  ///< How many rollouts to bring back.
  };

  /// Configurations are those after each step.
  struct Outlook {
    std::vector<float> plan;  ///< The setpoint's offset from the goal, in each step.
    std::vector<float> way;   ///< Where that leads.
    float cost = 0;
    std::vector<float> rollouts;  ///< By step, then by rollout.
    std::vector<float> costs;
  };

  using IsOver = std::function<bool()>;
  /// Improves the last plan. It asks every few milliseconds whether to give up, and then gives
  /// none.
  std::optional<Outlook> improve(const Frame& frame, const IsOver& is_over);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kinescope
