#pragma once

#include <random>

#include "engine/robot/robot.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope::test {

/// A robot's link, placed by the `pose` kernel, which is tested against Pinocchio.
class Frame {
 public:
  Frame(const std::string& robot_name, std::string_view link_name, unsigned seed = 5);

  /// 4×4 matrices for rows of q.
  std::vector<double> matrices(const std::vector<double>& q) const;
  Placement at(const std::vector<double>& q) const;
  /// The home, with each hinge and slider uniform within its limits, or else within ±3.
  std::vector<double> random_configuration();
  bool is_within_limits(std::span<const double> q) const;

  Robot robot;
  int link;

 private:
  std::unique_ptr<Kernel> kernel_;
  std::mt19937 random_;
};

Placement placement_of(std::span<const double> matrix);
double distance_between(const Placement& a, const Placement& b);
double angle_between(const Placement& a, const Placement& b);
/// The largest difference of any coordinate.
double largest_gap(std::span<const double> a, std::span<const double> b);

}  // namespace kinescope::test
