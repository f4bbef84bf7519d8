#include "app/workbench/smoother.hpp"

#include "app/workbench/tool_trail.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

Smoother::Trace trace_of(const TimedMove& timed, const Workspace& workspace) {
  constexpr size_t count = 513;
  const Tree tree = workspace.tree();
  Smoother::Trace trace{std::vector<double>(count * tree.position_count), {}};
  std::vector<double> unused(count * tree.velocity_count);
  timed.sample(tree, even_times(0, timed.duration(), count), {trace.q, unused, unused, count});
  trace.tool = ToolTrail(workspace).along(trace.q);
  return trace;
}

}  // namespace

void Smoother::follow() {
  const Workspace& workspace = bench_.workspace;
  if (const auto run = run_.lock(); run && asked_ != workspace) run->is_stale = true;
  if (const auto& answer = errand_.answer(); answer && *answer) {
    shown_ = *answer;
  } else if (answer) {
    errand_.forget();  // It was given up, and is wanted even if that edit has been undone.
  }
  if (is_applied()) return;
  errand_.ask(bench_.jobs, "Smoothing", workspace, [&] {
    const auto run = std::make_shared<Run>();
    run_ = run;
    asked_ = workspace;
    applied_.reset();
    return [run, workspace, compute = bench_.options().compute] {
      // A quick one is finished all the same, so that the path keeps up with a drag.
      const double patient_until = profiler::now() + 0.3;
      const auto outcome = std::make_shared<Outcome>();
      try {
        outcome->result = smoothing::smooth(workspace, compute, [&](size_t done) {
          run->iterations = done;
          if (run->is_stopped || (run->is_stale && profiler::now() > patient_until))
            throw Error("Smoothing was stopped.");
        });
        outcome->before = trace_of(outcome->result->before, workspace);
        outcome->after = trace_of(outcome->result->after, workspace);
      } catch (const Error& error) {
        *outcome = {.problem = error.what()};
      }
      return std::shared_ptr<const Outcome>(outcome->result || !run->is_stale ? outcome : nullptr);
    };
  });
}

void Smoother::stop() {
  if (const auto run = run_.lock()) run->is_stopped = true;
}

void Smoother::start_again() {
  applied_.reset();
  errand_.forget();
}

void Smoother::apply() {
  if (!can_apply()) return;
  applied_ = bench_.workspace = shown_->result->workspace;
}

const Smoother::Outcome* Smoother::outcome() const {
  const bool is_for_another =
      shown_ && shown_->result && shown_->result->workspace.robot != bench_.workspace.robot;
  return is_for_another ? nullptr : shown_.get();
}

bool Smoother::can_apply() const {
  return errand_.answers(bench_.workspace) && *errand_.answer() == shown_ && shown_ &&
         shown_->result && !is_applied();
}

bool Smoother::is_applied() const { return applied_ == bench_.workspace; }

std::optional<size_t> Smoother::progress() const {
  if (!errand_.is_busy()) return std::nullopt;
  const auto run = run_.lock();
  return run ? run->iterations.load() : 0;
}

}  // namespace kinescope
