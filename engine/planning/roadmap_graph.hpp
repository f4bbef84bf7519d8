#pragma once

#include <set>

#include "kernels/planning/roadmap_builder.hpp"

namespace kinescope::planning {

/// Milestones, arranged for searching. No query changes it.
class RoadmapGraph {
 public:
  /// The later milestone first.
  using Edge = std::array<int, 2>;

  /// Points are kept within that quest's box.
  RoadmapGraph(Milestones milestones, const Quest& quest);

  size_t size() const { return firsts_.size() - 1; }
  const std::vector<Edge>& edges() const { return milestones_.edges; }
  std::vector<double> point(int milestone) const;

  /// Up to `count` of the largest connected part, nearest first.
  std::vector<int> nearest(std::span<const double> q, size_t count) const;
  /// The shortest that has none of those edges, by A*. Empty if there is none.
  std::vector<int> route(int from, int to, const std::set<Edge>& struck) const;

 private:
  float distance(int from, const float* to) const;
  const float* row(int milestone) const {
    return milestones_.rows.data() + milestone * lower_.size();
  }
  std::span<const int> neighbours(int milestone) const;
  void find_mainland();

  Milestones milestones_;
  std::vector<double> lower_, upper_;
  std::vector<int> firsts_;  ///< Where each milestone's neighbours begin.
  std::vector<int> neighbours_;
  std::vector<int> mainland_;
};

}  // namespace kinescope::planning
