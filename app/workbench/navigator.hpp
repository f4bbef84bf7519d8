#pragma once

#include "app/workbench/errand.hpp"
#include "app/workbench/racer.hpp"
#include "app/workbench/search_replay.hpp"

namespace kinescope {

class Follower;

/// The workspace less all that a plan does not depend on.
Workspace planning_problem_of(Workspace workspace);
/// The workbench's, unless the window has found that there is no GPU to use.
ComputeOptions planning_compute_of(const Workbench& bench);

/// What the Plan tab's controls do. It draws nothing.
///
/// A plan is a result and no edit. It stands in for the move in the preview while the tab is in
/// front, and enters the workspace, and so undo and saved files, only when it is kept.
class Navigator {
 public:
  struct Attempt {
    Workspace problem;
    planning::Plan plan{};  ///< Without its strokes. A refused problem has only a `why`.
    planning::Quality quality{};
    Trail trail{};  ///< Along the plan, or along the best attempt.
    std::optional<SearchDrawing> search{};
  };

  Navigator(Workbench& bench, Follower& follower)
      : racer(bench), bench_(bench), follower_(follower) {}
  ~Navigator() { cancel(); }
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;

  bool replans = true;  ///< After every edit.
  SearchReplay replay;
  Racer racer;

  /// Call it once in each frame, whatever the tab, after the view's edits.
  void follow(double seconds, bool is_dragging);
  /// Plans afresh, and plays the result.
  void plan();
  void cancel();
  /// Replays the search from its beginning. If it was not recorded, it is run again.
  void replay_search();
  /// Makes a valid plan the workspace's move.
  void keep();

  /// The latest for this robot, which may be from before an edit. Null if there is none.
  const Attempt* attempt() const;
  /// That one's, while it is to be drawn.
  const SearchDrawing* search() const;
  bool is_stale() const;
  /// Whether the preview holds that one's plan, stale or not.
  bool is_previewed() const;
  /// Whether the preview holds a solved plan for the workspace as it is now.
  bool is_valid() const;
  bool is_kept() const { return is_valid() && bench_.workspace.move == *attempt_->plan.move; }
  /// Why the preview may not be played or exported. Empty if it may, as it may in other tabs.
  std::string_view objection() const;
  /// How long the worker has been at it, while it is.
  std::optional<double> seconds_planning() const;
  /// Whether MPPI's live controller has the robot.
  bool is_live() const;

 private:
  struct Worker;
  struct Run;
  /// A problem, and a count of the requests to plan afresh.
  using Question = std::pair<Workspace, size_t>;

  void follow_robot();
  void take_answer(bool is_dragging);
  void ask();
  void abandon();
  Move shown_move() const;
  void follow_playback(bool is_dragging);

  Workbench& bench_;
  Follower& follower_;
  std::shared_ptr<const Robot> robot_;
  std::shared_ptr<Worker> worker_;
  Errand<Question, std::shared_ptr<const Attempt>> errand_{Jobs::Manner::quiet};
  std::shared_ptr<Run> run_;  ///< Until its answer has been taken.
  std::shared_ptr<const Attempt> attempt_;
  size_t requests_ = 0;
  bool wants_plan_ = false;
  bool wants_playing_ = false;  ///< As soon as there is a valid plan.
  bool was_playing_ = false;
};

}  // namespace kinescope
