#pragma once

#include "engine/collision/checker.hpp"
#include "engine/motion/motion_kernels.hpp"
#include "engine/planning/mppi_hazards.hpp"

namespace kinescope::planning {

inline constexpr MppiSizes least_mppi_sizes{16, 8};
inline constexpr MppiSizes most_mppi_sizes{65'536, 200};

/// The user's, or those that suit the device. Throws Error if they are out of range.
MppiSizes mppi_sizes(const PlanningSetup& setup, Device device);

/// Drives one robot towards a goal by MPPI. It takes no step unless it has checked, on the true
/// shapes, a way from there to rest. Use it from one thread at a time.
class MppiController {
 public:
  /// Does all the compiling.
  MppiController(const Workspace& workspace, const KernelConfig& config);

  /// Puts the robot at rest there, and forgets all else. It then moves in ticks of that length, or
  /// with none, in its rollouts' own steps.
  void reset(const std::vector<double>& q, unsigned seed, std::optional<double> tick = {});
  /// Call it after that, and after any change. The workspace gives the setup, group and speed.
  void follow(const Workspace& workspace, std::shared_ptr<const World> world,
              std::vector<double> goal);

  struct Frame {
    Mppi::Outlook outlook;
    std::vector<double> way;  ///< A row of q after each tick.
    bool is_vetoed = false;   ///< Whether the plan was unsafe, so that the robot did not follow it.
    double sampling_seconds = 0;
  };
  /// Plans, and moves on by some ticks. None if it was over first, and then nothing has moved.
  std::optional<Frame> advance(
      MppiSizes sizes, size_t ticks, size_t shown = 0,
      const Mppi::IsOver& is_over = [] { return false; });

  const std::vector<double>& q() const { return now_.q; }
  /// By the coordinates of q.
  const std::vector<double>& v() const { return now_.v; }
  /// With the goal as near to the given one as the joints that are driven can come.
  const ServoTask& task() const { return task_; }
  bool is_goal_free() const { return is_goal_free_; }
  /// From the goal, in joint space.
  double distance() const;
  /// Of the true shapes.
  Nearest nearest();
  /// How long a rollout lasts, and each of its steps.
  double seconds_ahead(size_t horizon) const { return horizon * step_seconds(horizon); }
  double step_seconds(size_t horizon) const;
  /// It follows the world, less any pairs that touch.
  Checker& checker() { return checker_; }

 private:
  struct State {
    std::vector<double> q, v;
    std::array<double, Servo::measure_count> measures{};
  };
  /// A state after each tick.
  using Course = std::vector<State>;

  double tick_seconds(size_t horizon) const { return tick_ ? *tick_ : step_seconds(horizon); }
  size_t ticks_a_step(size_t horizon) const;
  Servo::Law law(size_t horizon) const;
  State stepped(const State& from, std::span<const float> offset = {});
  /// Follows a plan for some ticks, and then brakes to rest. None unless all of that is safe.
  std::optional<Course> safe_course(std::span<const float> plan, size_t horizon, size_t ticks);

  Mppi mppi_;
  Servo plant_;  ///< On the CPU, in f64.
  MotionKernels kernels_;
  Checker checker_;
  HazardWatch hazards_;

  ServoTask task_;
  std::vector<double> spreads_;
  std::shared_ptr<const World> world_;
  bool is_goal_free_ = true;
  bool is_aimed_ = false;
  double move_seconds_ = 1;  ///< That a wide move takes.

  State now_;
  Course escape_;                             ///< Checked, and ending at rest.
  std::optional<std::vector<double>> touch_;  ///< Where the last course that was refused collides.
  std::optional<double> tick_;
  std::optional<size_t> passed_;  ///< Steps, since the last plan was made.
  size_t phase_ = 0;              ///< Ticks into the step that is under way.
  unsigned seed_ = 0, frames_ = 0;
};

}  // namespace kinescope::planning
