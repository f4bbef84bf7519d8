#pragma once

#include <atomic>
#include <chrono>

#include "engine/motion/workspace.hpp"
#include "kernels/planning/quest.hpp"

namespace kinescope::planning {

/// A workspace's problem as planners take it. Its start and its goals are free, and within limits.
struct Query {
  Workspace workspace;
  Quest quest;
  bool is_recorded = false;     ///< Whether its plan is to have strokes.
  bool ignores_limits = false;  ///< See `PlanOptions`.
};

/// Measures a search, and says when it must end.
class Watch {
 public:
  explicit Watch(double time_limit, const std::atomic<bool>* cancel = nullptr)
      : time_limit_(time_limit), cancel_(cancel) {}

  double seconds() const { return std::chrono::duration<double>(Clock::now() - begin_).count(); }
  bool is_cancelled() const { return cancel_ != nullptr && *cancel_; }
  bool is_over() const { return is_cancelled() || seconds() >= time_limit_; }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point begin_ = Clock::now();
  double time_limit_;
  const std::atomic<bool>* cancel_;
};

}  // namespace kinescope::planning
