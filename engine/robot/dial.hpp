#pragma once

#include <random>

#include "engine/robot/coordinates.hpp"

namespace kinescope {

/// One degree of freedom as a person sets it. A quaternion is three: roll, pitch and yaw.
struct Dial {
  Coordinate coordinate;  ///< Of v.
  int link = 0;
  /// The joint's limits, or a handy range where it has none.
  double low = 0;
  double high = 0;

  double read(const Tree& tree, std::span<const double> q) const;
  void write(const Tree& tree, std::span<double> q, double value) const;
};

/// `joints` are links with independent joints.
std::vector<Dial> dials_of(const Tree& tree, std::span<const Limits> all_limits,
                           std::span<const int> joints);

/// With each dial drawn from the middle of its range. A floating base stays where it is.
std::vector<double> randomised(const Tree& tree, std::span<const Dial> dials, std::vector<double> q,
                               std::mt19937& random);

}  // namespace kinescope
