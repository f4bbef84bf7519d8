#pragma once

#include <functional>
#include <span>

#include "kernels/planning/quest.hpp"
#include "kernels/runtime/kernel_config.hpp"

namespace kinescope {

struct FinderOptions {
  bool shortens = true;
  /// Points a radian, in place of a check of every point.
  std::optional<double> resolution{};
  bool keeps_trees = false;
  bool gives_up = false;  ///< When its first trees are full, which most quests never see.
};

/// A path of straight lines in joint space.
struct FoundPath {
  struct Branch {
    std::vector<double> from, to;
    int tree;  ///< 0 grows from the start, and 1 from the goals.
  };

  bool is_found = false;
  /// If none was found, they go from the start as near to a goal as the search came.
  JointPath points{};
  size_t checks = 0;  ///< Each of a vector register's, or a warp's, configurations.
  /// These three are a whole batch's, on a GPU.
  double preparing_seconds = 0, searching_seconds = 0, shortening_seconds = 0;
  std::vector<Branch> branches{};  ///< In the order that they grew.
};

/// RRT-Connect with shortcuts, for one robot. Use it from one thread at a time.
class PathFinder {
 public:
  /// It is asked at least every few milliseconds whether to give up.
  using IsOver = std::function<bool()>;

  /// Does all the compiling.
  PathFinder(const Tree& tree, const KernelConfig& config);
  ~PathFinder();

  /// A GPU works on all of them at once, and the CPU on one in each thread.
  std::vector<FoundPath> find(std::span<const Quest> quests, const FinderOptions& options,
                              const IsOver& is_over);
  /// Takes shortcuts on a path that is already free.
  JointPath shorten(
      const Quest& quest, const JointPath& points, const IsOver& is_over = [] { return false; });

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kinescope
