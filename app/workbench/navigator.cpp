#include "app/workbench/navigator.hpp"

#include "app/workbench/follower.hpp"
#include "app/workbench/tool_trail.hpp"
#include "engine/motion/instant.hpp"
#include "engine/planning/planning_demos.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

namespace {

/// The playhead's place for a pose that is wrong. What the robot touches there is then red.
std::optional<double> end_at_fault(const Navigator::Attempt* attempt) {
  using enum planning::Outcome;
  const planning::Outcome outcome = attempt != nullptr ? attempt->plan.outcome : solved;
  if (outcome == goal_collides || outcome == goal_out_of_reach) return 1;
  return outcome == start_collides ? std::optional(0.0) : std::nullopt;
}

}  // namespace

Workspace planning_problem_of(Workspace workspace) {
  workspace.move.waypoints.clear();
  workspace.move.route = Route::joint;
  workspace.log.reset();
  workspace.simulation = {};
  workspace.sensors.clear();
  workspace.control = {};
  workspace.smoothing = {};
  return workspace;
}

ComputeOptions planning_compute_of(const Workbench& bench) {
  ComputeOptions compute = bench.options().compute;
  if (!bench.fallback_reason().empty()) compute.device = Device::cpu;
  return compute;
}

struct Navigator::Run {
  Question question;
  bool is_recorded = false;
  double began = profiler::now();
  bool is_abandoned = false;
  std::atomic<bool> is_cancelled = false;
};

/// The kernels and roadmaps that one job leaves to the next.
struct Navigator::Worker {
  using Conditions = std::pair<std::optional<Device>, int>;

  static Conditions conditions_of(const Workbench& bench) {
    return {planning_compute_of(bench).device,
            bench.device() == Device::cuda ? selected_gpu().index : 0};
  }

  explicit Worker(const Workbench& bench)
      : conditions(conditions_of(bench)), compute_(planning_compute_of(bench)) {}

  const Conditions conditions;

  Attempt attempt(const Run& run) {
    const Workspace& problem = run.question.first;
    Attempt made{problem};
    try {
      if (!planning_) planning_.emplace(problem, compute_);
      made.plan = planning_->plan(problem, {run.is_recorded, &run.is_cancelled});
      if (made.plan.is_solved()) made.quality = planning_->quality_of(problem, made.plan);
      trace(made, run.is_recorded);
    } catch (const Error& error) {
      made.plan = {.why = error.what()};
    }
    return made;
  }

 private:
  void trace(Attempt& made, bool is_recorded) {
    const Workspace& problem = made.problem;
    if (!tool_ || tool_setup_ != problem.setup) tool_.emplace(problem);
    tool_setup_ = problem.setup;
    const Tree& tree = problem.robot->tree;
    Path::Points poses;
    if (const std::optional<TimedMove>& timed = made.plan.timed) {
      for (const double time : even_times(0, timed->duration(), 129))
        poses.push_back(configuration_at(*timed, tree, time));
    }
    made.trail = trail_through(poses.empty() ? made.plan.path : poses, *tool_);
    if (is_recorded)
      made.search.emplace(std::exchange(made.plan.strokes, {}), tree.position_count, *tool_);
  }

  ComputeOptions compute_;
  std::optional<planning::Planning> planning_;
  std::optional<ToolTrail> tool_;
  Setup tool_setup_;
};

void Navigator::follow(double seconds, bool is_dragging) {
  const bool is_shown = bench_.topic == Topic::planning;
  if (!is_shown || bench_.workspace.planning.planner != PlannerKind::mppi) follower_.stop();
  if (!is_shown) {
    wants_playing_ = was_playing_ = false;
    return abandon();
  }
  follow_robot();
  take_answer(is_dragging);
  is_live() ? abandon() : ask();

  Workspace shown = bench_.workspace;
  shown.move = shown_move();
  shown.log.reset();
  bench_.preview().update(shown);
  if (shown.planning.planner == PlannerKind::mppi) follower_.follow(seconds);
  if (attempt_ && attempt_->search) replay.advance(seconds, *attempt_->search);
  if (search() != nullptr && replay.is_playing) bench_.is_animated = true;
  follow_playback(is_dragging);
}

void Navigator::follow_robot() {
  const Workspace& workspace = bench_.workspace;
  if (std::exchange(robot_, workspace.robot) == workspace.robot) return;
  abandon();
  worker_.reset();
  attempt_.reset();
  ++requests_;
  const bool is_demo = poses_planning_problem(workspace) && bench_.document.path().empty() &&
                       !bench_.document.is_unsaved();
  if (!is_demo) return;
  replans = wants_playing_ = true;
  bench_.playback.seek(0);
  replay.rewind();
  if (workspace.planning.planner == PlannerKind::mppi) follower_.start();
}

void Navigator::take_answer(bool is_dragging) {
  if (!run_ || errand_.is_busy()) return;
  const std::shared_ptr<Run> run = std::exchange(run_, nullptr);
  if (run->is_abandoned || !errand_.answers(run->question)) return;
  attempt_ = *errand_.answer();
  // After a search has failed, the robot must not seem to have arrived.
  const std::optional<double> end = end_at_fault(attempt_.get());
  if (end || (!attempt_->plan.is_solved() && !is_dragging)) bench_.playback.seek(end.value_or(0));
}

void Navigator::ask() {
  const Question question{planning_problem_of(bench_.workspace), requests_};
  if (run_) {
    // A quick one is finished all the same, so that the path keeps up with a drag.
    constexpr double patience = 0.15;
    if (run_->question != question && *seconds_planning() > patience) abandon();
    return;
  }
  if (bench_.is_changing_device() || bench_.dials().empty()) return;
  const bool is_answered = attempt_ && attempt_->problem == question.first;
  if (!std::exchange(wants_plan_, false) && (!replans || is_answered)) return;
  errand_.ask(bench_.jobs, "Planning", question, [&] {
    if (!worker_ || worker_->conditions != Worker::conditions_of(bench_))
      worker_ = std::make_shared<Worker>(bench_);
    run_ = std::make_shared<Run>(question, replay.is_shown);
    return [worker = worker_, run = run_] {
      return std::make_shared<const Attempt>(worker->attempt(*run));
    };
  });
}

/// Its problem is then asked again, if an undo brings that back.
void Navigator::abandon() {
  if (!run_ || std::exchange(run_->is_abandoned, true)) return;
  run_->is_cancelled = true;
  ++requests_;
}

/// With no plan between its ends, a move serves only to show the robot at those.
Move Navigator::shown_move() const {
  const Workspace& workspace = bench_.workspace;
  const bool has_pose_goal = workspace.planning.pose_goal.has_value();
  Move ends = workspace.move;
  ends.waypoints.clear();
  ends.route = Route::joint;
  if (has_pose_goal)
    ends.goal = attempt_ && !attempt_->plan.path.empty() ? attempt_->plan.path.back() : ends.start;
  if (!attempt_ || !attempt_->plan.is_solved()) return ends;
  const Move& asked = attempt_->problem.move;
  const bool joins_them = asked.group == ends.group && asked.start == ends.start &&
                          (has_pose_goal || (asked.goal == ends.goal &&
                                             !attempt_->problem.planning.pose_goal.has_value()));
  return joins_them ? *attempt_->plan.move : ends;
}

void Navigator::follow_playback(bool is_dragging) {
  Playback& playback = bench_.playback;
  const bool is_replaying = search() != nullptr && replay.progress < 1;
  if (!is_valid()) {
    wants_playing_ |= was_playing_ || playback.playing();
    const double progress = playback.progress();
    const bool is_on_a_path = is_previewed() || progress == 0 || progress == 1;
    playback.seek(is_on_a_path ? progress : end_at_fault(attempt_.get()).value_or(0));
  } else if (wants_playing_ && !is_dragging && !is_replaying && !run_) {
    wants_playing_ = false;
    if (!playback.playing()) playback.toggle();
  }
  was_playing_ = playback.playing();
}

void Navigator::plan() {
  abandon();
  follower_.stop();
  ++requests_;
  wants_plan_ = wants_playing_ = true;
  bench_.playback.seek(0);
  if (replay.is_shown) replay.rewind();
}

void Navigator::cancel() {
  if (run_) run_->is_cancelled = true;
}

void Navigator::replay_search() {
  replay.rewind();
  if (search() == nullptr || is_stale()) return plan();
  wants_playing_ = true;
  bench_.playback.seek(0);
}

void Navigator::keep() {
  if (!is_valid()) return;
  bench_.workspace = planning::with_plan(bench_.workspace, attempt_->plan);
  // It may have brought its own goal and timing, which must not make it stale.
  auto kept = std::make_shared<Attempt>(*attempt_);
  kept->problem = planning_problem_of(bench_.workspace);
  attempt_ = std::move(kept);
  ++requests_;
}

const Navigator::Attempt* Navigator::attempt() const {
  return robot_ == bench_.workspace.robot ? attempt_.get() : nullptr;
}

const SearchDrawing* Navigator::search() const {
  const bool is_drawn = replay.is_shown && !is_live() && attempt() != nullptr && attempt_->search &&
                        !attempt_->search->lines.empty();
  return is_drawn ? &*attempt_->search : nullptr;
}

bool Navigator::is_stale() const {
  return attempt() != nullptr && attempt_->problem != planning_problem_of(bench_.workspace);
}

bool Navigator::is_previewed() const {
  return attempt() != nullptr && attempt_->plan.is_solved() &&
         attempt_->plan.move == bench_.preview().workspace().move;
}

bool Navigator::is_valid() const { return is_previewed() && !is_live() && !is_stale(); }

std::string_view Navigator::objection() const {
  if (bench_.topic != Topic::planning || is_valid()) return "";
  if (is_live()) return "The live controller has the robot";
  if (attempt() == nullptr) return "There is no plan yet";
  return attempt_->plan.is_solved() ? "The plan is stale" : "No plan was found";
}

std::optional<double> Navigator::seconds_planning() const {
  return run_ ? std::optional(profiler::now() - run_->began) : std::nullopt;
}

bool Navigator::is_live() const { return follower_.is_live(); }

}  // namespace kinescope
