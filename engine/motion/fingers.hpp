#pragma once

#include "engine/collision/checker.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// The gripper's joints, if there are any. Its functions change only those in a configuration.
class Fingers {
 public:
  explicit Fingers(const Workspace& workspace);

  bool empty() const { return joints_.empty(); }
  /// Whether they move that link.
  bool has(int link) const { return std::ranges::count(links_, link) > 0; }
  bool are_nearer_shut(const std::vector<double>& q) const;

  std::vector<double> as_in(const std::vector<double>& other, std::vector<double> q) const;
  std::vector<double> opened(std::vector<double> q) const { return as_in(open_, std::move(q)); }
  /// Shut, or touching the first obstacle in the checker's world, with a grasp of that.
  Waypoint closed(const std::vector<double>& q, Checker& checker) const;

 private:
  int tool_;
  std::vector<int> joints_;  ///< Places in q.
  std::vector<int> links_;
  std::vector<double> open_, shut_;
};

}  // namespace kinescope
