#include "app/workbench/optimiser.hpp"

#include <bit>
#include <mutex>

#include "engine/control/control_demos.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// What a worker and the window share.
struct Optimiser::Run {
  std::atomic<bool> is_cancelled = false;

  void work(const Workspace& workspace, ControlRequest request) {
    Sighting seen;
    try {
      const Tree tree = workspace.tree();
      const auto tool =
          find_kernel("position").prepare({tree, workspace.setup.tool}, {.threads = 1});
      request.watch = [&](const ControlResult& result) {
        seen.result = result;
        if (result.log) add_trail(*tool, seen);
        publish(seen);
        return !is_cancelled;
      };
      seen.result = optimise_control(workspace, request);
    } catch (const Error& error) {
      seen = {{.failure = error.what()}};
    }
    publish(seen);
  }

  /// Null unless there is news.
  std::shared_ptr<const Sighting> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, nullptr);
  }

 private:
  static void add_trail(Kernel& tool, Sighting& seen) {
    const Log& log = *seen.result.log;
    if (seen.trails.empty() || std::has_single_bit(seen.result.costs.size() - 1))
      seen.trails.emplace_back(log.time.size());
    tool.run({std::array<const void*, 1>{log.q.data()},
              std::array<void*, 1>{seen.trails.back().data()}, log.time.size()});
  }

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
  return {std::move(posed), keeps_duration};
}

void Optimiser::follow() {
  const Workspace& workspace = bench_.workspace;
  if (!asked_ || asked_->first.robot != workspace.robot) {
    if (latest_) latest_->is_cancelled = true;
    latest_.reset();
    sighting_.reset();
    keeps_duration = false;
    restart();
    wants_playing_ =
        poses_control_problem(workspace) && bench_.document.path().empty() && !workspace.log;
  }
  if (const auto news = latest_ ? latest_->take() : nullptr) sighting_ = news;

  if (!is_stopped_ && (is_due_ || asked_ != question())) {
    is_due_ = true;
    if (latest_) latest_->is_cancelled = true;
    if (!is_running()) start();
  }
  const bool is_outdated = is_playing() && sighting_ && played_ != sighting_->result.log;
  if (is_finished() && sighting_->result.log && (wants_playing_ || is_outdated)) play();
}

void Optimiser::start() {
  asked_ = question();
  is_due_ = false;
  latest_ = std::make_shared<Run>();
  const auto token = std::make_shared<bool>();
  run_ = token;
  ControlRequest request{bench_.options().compute, bench_.options().seed, keeps_duration};
  if (!bench_.fallback_reason().empty()) request.compute.device = Device::cpu;
  bench_.jobs.start("Optimising", [token, run = latest_, of = asked_->first, request] {
    run->work(of, request);
    return [token] {};
  });
}

void Optimiser::stop() {
  is_stopped_ = true;
  if (latest_) latest_->is_cancelled = true;
}

void Optimiser::restart() {
  is_stopped_ = false;
  is_due_ = true;
}

const Optimiser::Sighting* Optimiser::sighting() const {
  return asked_ && asked_->first.robot == bench_.workspace.robot ? sighting_.get() : nullptr;
}

bool Optimiser::is_finished() const {
  return sighting_ && !is_due_ && !is_running() && asked_ == question();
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
