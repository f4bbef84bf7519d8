#pragma once

#include "engine/motion/scatter.hpp"

namespace kinescope {

/// A batch of splines that stray at random from the move, between the same ends in the same time.
class Fan final : public Scatter {
 public:
  static constexpr size_t trails = 256;
  static constexpr size_t samples = 48;

  Fan(const Workspace& workspace, const KernelConfig& config);
  void follow(const Preview& preview) override;

  /// The root mean square over time of all motors' torques, or with no inertias of their
  /// accelerations.
  const std::vector<double>& costs() const { return costs_; }

  double spread = 0.15;  ///< About how far each hinge strays, in radians.

 private:
  void upload_waypoints(const Preview& preview);
  void find_costs(const Preview& preview);

  std::unique_ptr<Kernel> spline_;
  std::unique_ptr<Kernel> dynamics_;
  Mirror waypoints_, durations_, v_, a_, tau_;
  std::vector<double> costs_;
  std::pair<std::uint64_t, double> followed_;  ///< A preview's revision, and the spread.
};

}  // namespace kinescope
