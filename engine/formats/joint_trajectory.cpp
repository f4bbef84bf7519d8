#include "engine/formats/joint_trajectory.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

/// A controller takes the first point's time to get there from where the robot is, so a first time
/// is kept. One longer than this is a logger's clock.
constexpr double longest_lead_in = 60;

}  // namespace

std::int64_t nanoseconds_at(long double time, double origin) {
  return std::llrint((time - origin) * nanoseconds_in_a_second);
}

std::vector<std::int64_t> ros_times(Outgoing& out, double origin) {
  if (out.time.back() - origin >= INT32_MAX) {
    throw Error("{}: a ROS message cannot hold a time of {:g} s. Give times in seconds.",
                out.path.string(), out.time.back() - origin);
  }
  std::vector<std::int64_t> times;
  times.reserve(out.time.size());
  bool is_stretched = false;
  for (const double time : out.time) {
    const std::int64_t nearest = nanoseconds_at(time, origin);
    times.push_back(times.empty() ? nearest : std::max(nearest, times.back() + 1));
    is_stretched |= times.back() > nearest;
  }
  const std::string warning = "ROS counts whole nanoseconds, so closer samples are set 1 ns apart.";
  if (is_stretched && std::ranges::count(out.warnings, warning) == 0)
    out.warnings.push_back(warning);
  return times;
}

JointTrajectory::JointTrajectory(Outgoing& out) : out_(out) {
  const double first = out.time.front();
  times_ = ros_times(out, first >= 0 && first <= longest_lead_in ? 0 : first);

  double last_speed = 0;
  for (const int link : out.joints) {
    const Joint& joint = out.tree().links[link].joint;
    if (joint.velocity_count() > 1) {
      out.warnings.push_back(formatted(
          "A JointTrajectory holds only hinges and sliders, so it leaves out {}.", joint.name));
      continue;
    }
    names_.push_back(joint.name);
    for (const Field field : fields)
      indices_[field].push_back(field == position ? joint.q_index : joint.v_index);
    last_speed =
        std::max(last_speed, std::abs(out.row(velocity, point_count() - 1)[joint.v_index]));
  }
  // The controller's own threshold.
  if (last_speed > FLT_EPSILON) {
    out.warnings.push_back(formatted(
        "The motion ends at a joint speed of {:.3g}. The JointTrajectory's last velocity is set to "
        "zero, as its controller demands, so it stops abruptly.",
        last_speed));
  }

  if (!out.with_efforts) indices_[effort].clear();
  if (!is_finite(effort)) {
    out.warnings.emplace_back("Some efforts are unknown, so the JointTrajectory has none.");
    indices_[effort].clear();
  }
  for (const Field field : {position, velocity, acceleration}) {
    if (is_finite(field)) continue;
    throw Error("{} was not written, as some {} are not finite. Check the motion's times.",
                out.path.string(), field_names[field].point);
  }
}

bool JointTrajectory::is_finite(Field field) const {
  for (size_t point = 0; point < point_count(); ++point) {
    for (size_t joint = 0; joint < width(field); ++joint) {
      if (!std::isfinite(value(field, point, joint))) return false;
    }
  }
  return true;
}

}  // namespace kinescope::formats
