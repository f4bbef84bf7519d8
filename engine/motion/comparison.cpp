#include "engine/motion/comparison.hpp"

#include <algorithm>

namespace kinescope {

MethodTrial::MethodTrial(Workspace workspace, Pacing pacing, MoveTimer& timer)
    : method(pacing), samples_(timer.kernels().stream()) {
  workspace.move.method = method;
  workspace.move.duration.reset();
  timed = timer.time(workspace);
  const Tree& tree = workspace.robot->tree;
  times_ = even_times(0, timed.duration(), 1025);
  timed.sample(tree, times_, samples_.resize(tree, times_.size()));
  timer.kernels().find_torques(samples_);
  curves_ = curves_of(times_, samples_);

  std::vector<int> motors = workspace.moving_joints();
  std::erase_if(motors,
                [&](int link) { return tree.links[link].joint.type == JointType::floating; });
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, motors);
  is_length = std::ranges::all_of(coordinates, &Coordinate::is_length);
  for (const Coordinate& coordinate : coordinates) {
    if (coordinate.is_length != is_length) continue;
    const int k = coordinate.index;
    peak_torque = std::max(peak_torque, timed.peak(k, Quantity::torque));
    const bool steps = method != Pacing::quintic && timed.peak(k, Quantity::acceleration) > 0;
    peak_jerk = std::max(peak_jerk, steps ? unlimited : timed.peak(k, Quantity::jerk));
  }
}

}  // namespace kinescope
