#pragma once

#include "app/workbench/errand.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/smoothing/smoothing.hpp"

namespace kinescope {

/// What the Smooth tab's controls do. It draws nothing.
class Smoother {
 public:
  /// A motion at even times, for drawing.
  struct Trace {
    std::vector<double> q;
    std::vector<glm::dvec3> tool;
  };

  struct Outcome {
    std::optional<smoothing::Smoothing> result{};
    Trace before{}, after{};
    std::string problem{};  ///< Why there is no result.
  };

  explicit Smoother(Workbench& bench) : bench_(bench) {}
  ~Smoother() { stop(); }

  /// Call it in each frame that shows the tab. A worker smooths the workspace after each change.
  void follow();
  void stop();
  /// After a stop or a failure, or for a move that has just been applied.
  void start_again();
  /// Puts the smoothed move in place of the move or the log.
  void apply();

  /// The latest for this robot, which may be from before an edit. Null if there is none.
  const Outcome* outcome() const;
  /// Whether there is a result, and it is for the workspace as it is.
  bool can_apply() const;
  bool is_applied() const;
  bool is_current() const { return can_apply() || is_applied(); }
  /// How many iterations are done, while a worker runs.
  std::optional<size_t> progress() const;

 private:
  struct Run {
    std::atomic<size_t> iterations = 0;
    std::atomic<bool> is_stopped = false;
    std::atomic<bool> is_stale = false;
  };

  Workbench& bench_;
  Errand<Workspace, std::shared_ptr<const Outcome>> errand_;
  std::shared_ptr<const Outcome> shown_;
  std::optional<Workspace> asked_, applied_;
  std::weak_ptr<Run> run_;
};

}  // namespace kinescope
