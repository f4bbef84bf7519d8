#pragma once

#include "engine/studies/situation.hpp"

namespace kinescope {

/// The field's force on each velocity coordinate, at one configuration. It uses the CPU.
class JointPull {
 public:
  JointPull(const Workspace& workspace, KernelConfig config)
      : field_("joint-field", workspace, in_f64(std::move(config))),
        pull_(workspace.robot->tree.velocity_count) {}

  const std::vector<double>& at(const SharedSituation& situation, const std::vector<double>& q) {
    const bool has_moved = std::exchange(q_, q) != q;
    if (!field_.follow(situation) && !has_moved) return pull_;
    double potential = 0;
    field_.queue(q.data(), {&potential, pull_.data()}, 1);
    for (double& gradient : pull_) gradient = 0 - gradient;
    return pull_;
  }

 private:
  static KernelConfig in_f64(KernelConfig config) {
    config.precision = Precision::f64;
    return config;
  }

  SituatedKernel field_;
  std::vector<double> q_;
  std::vector<double> pull_;
};

}  // namespace kinescope
