#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/robot/limits.hpp"

namespace kinescope {

/// Inverse kinematics of one frame, on the CPU in f64. Use it from one thread at a time.
/// For a chain of under six joints the position comes first, and alone decides what is reached.
class Reach {
 public:
  /// `joints` are the links that may move. A floating base never does.
  Reach(const Tree& tree, const std::vector<Limits>& limits, std::vector<int> joints, int frame);
  Reach(Reach&&) noexcept;
  Reach& operator=(Reach&&) noexcept;
  ~Reach();

  /// Within the limits. If the target is not reached, it is the closest that was found.
  struct Solution {
    std::vector<double> q;
    bool is_reached = false;  ///< To 0.1 mm and 1 mrad.
  };
  /// For a drag: it moves on from q, and never to another posture.
  Solution follow(const Placement& target, std::vector<double> q);
  /// From many seeds, the nearest to q.
  Solution solve(const Placement& target, std::vector<double> q);

  struct Obstruction {
    double share = 0;  ///< Of the line, at the last knot.
    glm::dvec3 place{0};
    std::string cause;  ///< Reads after "The line ".
  };
  struct Track {
    std::vector<std::vector<double>> knots;
    std::optional<Obstruction> obstruction;
  };
  /// Configurations that are evenly spaced along the frame's straight line, and smooth: a cubic
  /// spline through them stays within 0.01 mm of it. The first is `from`. Unless the line is
  /// obstructed there are 33 to 513, and the last is `to`, its quaternions with the nearer sign.
  Track track_line(const std::vector<double>& from, const std::vector<double>& to);

 private:
  struct Solvers;
  std::unique_ptr<Solvers> solvers_;
};

}  // namespace kinescope
