#pragma once

#include <cstdint>

#include "engine/formats/cdr.hpp"
#include "engine/formats/outgoing.hpp"

namespace kinescope::formats {

/// From `origin`, to the nearest.
std::int64_t nanoseconds_at(long double time, double origin);

/// Each sample's time from `origin`, in whole nanoseconds that strictly rise. Throws Error if a
/// ROS message cannot hold them.
std::vector<std::int64_t> ros_times(Outgoing& out, double origin);

/// The trajectory_msgs/JointTrajectory that joint_trajectory_controller accepts for a motion.
class JointTrajectory {
 public:
  /// Warns of what it has to change or leave out.
  explicit JointTrajectory(Outgoing& out);

  /// None if every joint has several coordinates.
  const std::vector<std::string>& names() const { return names_; }
  size_t point_count() const { return times_.size(); }
  std::int64_t time_from_start(size_t point) const { return times_[point]; }
  /// How many numbers each point has. There may be no efforts.
  size_t width(Field field) const { return indices_[field].size(); }
  double value(Field field, size_t point, size_t joint) const {
    const bool is_stop = field == velocity && point + 1 == point_count();
    return is_stop ? 0 : out_.row(field, point)[indices_[field][joint]];
  }

 private:
  bool is_finite(Field field) const;

  const Outgoing& out_;
  std::vector<std::string> names_;
  std::vector<std::int64_t> times_;
  std::array<std::vector<int>, 4> indices_;  ///< By field, into the robot's row.
};

}  // namespace kinescope::formats
