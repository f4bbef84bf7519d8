#include "app/workbench/optimiser.hpp"

#include <bit>
#include <mutex>

#include "app/workbench/tool_trail.hpp"
#include "engine/control/control_demos.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

/// What a worker and the window share.
struct Optimiser::Run {
  explicit Run(Question asked) : question(std::move(asked)) {}

  const Question question;
  std::atomic<bool> is_cancelled = false;

  std::shared_ptr<const Sighting> work(ControlRequest request) {
    Sighting seen;
    try {
      ToolTrail tool(question.workspace);
      request.watch = [&](const ControlResult& result) {
        seen.result = result;
        if (result.log) {
          if (seen.trails.empty() || std::has_single_bit(result.costs.size() - 1))
            seen.trails.emplace_back();
          seen.trails.back() = tool.along(result.log->q);
        }
        publish(seen);
        return !is_cancelled;
      };
      seen.result = optimise_control(question.workspace, request);
      if (seen.result.log) seen.trails.back() = tool.along(seen.result.log->q);
    } catch (const Error& error) {
      seen = {{.failure = error.what()}};
    }
    return std::make_shared<const Sighting>(std::move(seen));
  }

  /// Null unless there is news.
  std::shared_ptr<const Sighting> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, nullptr);
  }

 private:
  void publish(const Sighting& seen) {
    auto copy = std::make_shared<const Sighting>(seen);
    const std::scoped_lock lock(mutex_);
    news_ = std::move(copy);
  }

  std::mutex mutex_;
  std::shared_ptr<const Sighting> news_;
};

Optimiser::Question Optimiser::question() const {
  Workspace posed = bench_.workspace;
  posed.log.reset();
  posed.simulation = {};
  posed.field = {};
  posed.sensors.clear();
  posed.smoothing = {};
  posed.planning = {};
  return {std::move(posed), restarts_};
}

void Optimiser::follow() {
  const Workspace& workspace = bench_.workspace;
  if (std::exchange(robot_, workspace.robot) != workspace.robot) {
    restart();
    run_.reset();
    sighting_.reset();
    wants_playing_ =
        poses_control_problem(workspace) && bench_.document.path().empty() && !workspace.log;
  }
  if (const auto news = run_ ? run_->take() : nullptr) sighting_ = news;
  if (errand_.answers(question())) sighting_ = *errand_.answer();

  if (!is_stopped_) {
    // A run that is given up is wanted again, even if that edit is undone.
    if (run_ && is_running() && run_->question != question()) restart();
    errand_.ask(bench_.jobs, "Optimising", question(), [&] {
      run_ = std::make_shared<Run>(question());
      ControlRequest request{bench_.options().compute, bench_.options().seed};
      if (!bench_.fallback_reason().empty()) request.compute.device = Device::cpu;
      return [run = run_, request] { return run->work(request); };
    });
  }
  const bool is_outdated = is_playing() && sighting_ && played_ != sighting_->result.log;
  if (is_finished() && sighting_->result.log && (wants_playing_ || is_outdated)) play();
}

void Optimiser::cancel() {
  if (run_) run_->is_cancelled = true;
}

void Optimiser::stop() {
  cancel();
  is_stopped_ = true;
}

void Optimiser::restart() {
  cancel();
  is_stopped_ = false;
  ++restarts_;
}

const Optimiser::Sighting* Optimiser::sighting() const {
  return robot_ == bench_.workspace.robot ? sighting_.get() : nullptr;
}

bool Optimiser::is_finished() const {
  return errand_.answers(question()) && sighting_ == *errand_.answer();
}

void Optimiser::play() {
  wants_playing_ = false;
  const bool is_new = !is_playing();
  bench_.workspace.log = played_ = sighting_->result.log;
  if (!is_new) return;
  bench_.playback.seek(0);
  bench_.playback.toggle();
}

void Optimiser::export_to(const std::filesystem::path& path, const ExportOptions& options) {
  bench_.write_with_notes(
      path, [of = bench_.workspace, seen = sighting_, options, compute = bench_.options().compute](
                const auto& to) { return export_control(to, of, seen->result, options, compute); });
}

}  // namespace kinescope
