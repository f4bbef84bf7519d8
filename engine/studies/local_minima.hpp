#pragma once

#include "engine/studies/descent.hpp"

namespace kinescope {

/// Finds the places, away from its goal, where a field traps what follows it. It uses the CPU, and
/// is work for a worker.
class MinimumFinder {
 public:
  MinimumFinder(const Workspace& workspace, const KernelConfig& config);

  /// Those that probes reach from all over the region. One with a small basin may be missed.
  std::vector<glm::dvec3> find(const SharedSituation& situation, const Bounds& region);

 private:
  bool is_lowest_within(const glm::vec4& point, double radius) const;

  SituatedKernel field_;
  Descent probes_;
};

}  // namespace kinescope
