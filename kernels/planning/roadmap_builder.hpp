#pragma once

#include "kernels/planning/path_finder.hpp"
#include "kernels/runtime/compile.hpp"

namespace kinescope {

/// Free configurations, and lines between near ones. The lines have been probed, not proved.
struct Milestones {
  std::vector<float> rows;
  std::vector<std::array<int, 2>> edges;  ///< The later milestone first, and in the order of that.
};

/// Builds one robot's roadmaps on one device. Use it from one thread at a time.
class RoadmapBuilder {
 public:
  /// Does all the compiling.
  RoadmapBuilder(const Quest& quest, KernelConfig config);
  ~RoadmapBuilder();

  /// It depends only on the quest's world, mounting and box. It has fewer milestones than `count`
  /// where almost nothing is free. None if it is given up.
  std::optional<Milestones> build(const Quest& quest, size_t count,
                                  const PathFinder::IsOver& is_over);

  static CompileRequest cuda_source();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace kinescope
