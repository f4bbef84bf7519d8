#include "app/workbench/workbench.hpp"

#include "engine/io/text.hpp"
#include "engine/motion/export.hpp"
#include "engine/robot/summary.hpp"
#include "engine/simulation/rollouts.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_fault.hpp"

namespace kinescope {

namespace fs = std::filesystem;

Workbench::Workbench(const Workspace& first, WorkbenchOptions options)
    : workspace(first),
      recent(options.state_folder.empty() ? "" : options.state_folder / "recent"),
      random(options.seed),
      options_(std::move(options)),
      history_(first) {
  if (first.simulation.drive == Drive::torques)
    throw Error("Only `kinescope simulate` takes torques from a file.");
  if (first.move.samples) check_sample_count(*first.move.samples);
  if (options_.compute.device == Device::cuda) choose_device(Device::cuda);
  take_gpu_fault();
  lab.experiment.precision = options_.compute.precision.value_or(Precision::f32);
  lab.experiment.fast_math = options_.compute.fast_math;
  adopt(cpu_preview(first));
  if (first.move.start != first.move.goal) playback.toggle();
  tell_of_warnings();
}

std::shared_ptr<Preview> Workbench::cpu_preview(const Workspace& of) const {
  return std::make_shared<Preview>(of, scene_config(Device::cpu));
}

KernelConfig Workbench::scene_config(Device device) const {
  KernelConfig config = options_.compute.config(device);
  config.stored_tuning = [chosen = scene_tunings_, stored = config.stored_tuning](
                             const KernelEntry& entry, const Subject& subject,
                             const KernelConfig& wanted) {
    const auto found = chosen.find({wanted.device, entry.name});
    return found != chosen.end() ? found->second : stored(entry, subject, wanted);
  };
  return config;
}

void Workbench::adopt(std::shared_ptr<Preview> preview) {
  preview_ = std::move(preview);
  workspace = preview_->workspace();
  dials_ = dials_of(robot().tree, workspace.limits(), workspace.moving_joints());
  selected.reset();
  selected_object.reset();
  simulator.pull.reset();
  start_gpu();
}

/// The CPU serves the view until the GPU's kernels are ready.
void Workbench::start_gpu() {
  if (options_.compute.device == Device::cpu) {
    fallback_reason_ = "The CPU was chosen.";
  }
  if (!fallback_reason_.empty()) return;
  is_changing_device_ = true;
  prepare_scene(Device::cuda);
}

void Workbench::prepare_scene(Device device) {
  const auto work = [this, request = ++preparations_, of = workspace,
                     config = scene_config(device)] {
    std::shared_ptr<Preview> ready;
    std::string problem = config.device == Device::cuda ? cuda_info().problem : "";
    try {
      if (problem.empty()) ready = std::make_shared<Preview>(of, config);
    } catch (const Error& error) {
      problem = error.what();
    }
    return [this, request, ready, problem] {
      if (request != preparations_) return;
      if (!problem.empty() && !leave_failed_gpu(true)) fallback_reason_ = problem;
      if (ready && ready->workspace().robot == workspace.robot) preview_ = ready;
      if (std::exchange(is_changing_device_, false)) lab.reset();
    };
  };
  jobs.start(device == Device::cuda ? "Preparing the GPU" : "Preparing kernels", work);
}

void Workbench::use_gpu(std::optional<int> index) {
  options_.compute.device = index ? Device::cuda : Device::cpu;
  fallback_reason_.clear();
  preview_ = cpu_preview(workspace);
  lab.reset();
  simulator.release();
  if (index) select_gpu(*index);
  start_gpu();
}

bool Workbench::leave_failed_gpu(bool needs_memory) {
  const std::optional<GpuFault> fault = take_gpu_fault();
  if (!fault || (fault->is_lack_of_memory && !needs_memory)) return false;
  if (options_.compute.device == Device::cpu) return true;  // A job that began before.
  ++preparations_;
  is_changing_device_ = false;
  lab.cancel();
  use_gpu(std::nullopt);
  // A compiler's log may be pages long.
  fallback_reason_ = join(split(std::string_view(fault->text).substr(0, 300), "\n"), {}, " ");
  std::erase_if(messages.shown, [&](const Message& told) { return told.text == fault->text; });
  messages.report("Kernels now run on the CPU, and your work is as it was. " + fallback_reason_);
  return true;
}

std::optional<Tuning> Workbench::scene_tuning(const std::string& kernel) const {
  const auto found = scene_tunings_.find({device(), kernel});
  return found != scene_tunings_.end() ? std::optional(found->second) : std::nullopt;
}

void Workbench::tune_scene(const std::string& kernel, const std::optional<Tuning>& tuning) {
  if (is_changing_device_ || !preview_->kernels().tuning_of(kernel)) return;
  scene_tunings_.erase({device(), kernel});
  if (tuning) scene_tunings_[{device(), kernel}] = *tuning;
  prepare_scene(device());
}

void Workbench::tell_of_warnings() {
  if (!robot().problems.empty())
    messages.tell(formatted("The Problems tab lists what is wrong with {}.", robot().name));
}

void Workbench::advance(double seconds) {
  wants_refreshing = wants_frames = is_animated = false;
  messages.advance(seconds);
  jobs.poll(messages);
  leave_failed_gpu(false);
  refresh();
  if (!simulator.is_shown) playback.advance(seconds, timed().duration());
  simulator.advance(seconds);
  document.follow();
}

void Workbench::refresh() {
  const Workspace& shown = preview_->workspace();
  if (workspace.robot != shown.robot) return adopt(cpu_preview(workspace));
  // In the Plan tab it is the navigator that chooses the preview's move.
  std::optional<Workspace> planned;
  if (topic == Topic::planning && workspace.move.group == shown.move.group) {
    planned.emplace(workspace).move = shown.move;
    planned->log.reset();
  }
  const Workspace& wanted = planned ? *planned : workspace;
  if (wanted == shown) return;
  try {
    preview_->update(wanted);
  } catch (const Error& error) {
    if (device() == Device::cpu) throw;
    if (!leave_failed_gpu(true)) {
      use_gpu(std::nullopt);
      fallback_reason_ = error.what();
      messages.report("Kernels now run on the CPU. " + fallback_reason_);
    }
  }
  dials_ = dials_of(robot().tree, workspace.limits(), workspace.moving_joints());
}

std::vector<double> Workbench::shown_link_poses() {
  refresh();
  if (const Instant* now = simulator.now())
    return link_poses_at(now->moment->scenario->tree, now->moment->first.q);
  return link_poses_at(preview_->kernels().tree(), shown_configuration());
}

Placement Workbench::held_still_in(std::optional<int> link, const Placement& in_world) {
  if (!link) return in_world;
  playback.seek(playback.progress());
  return inverse(placement_in(shown_link_poses(), *link)) * in_world;
}

void Workbench::commit() {
  history_.record(workspace);
  document.follow();
}

void Workbench::undo() {
  commit();
  workspace = history_.undo();
  refresh();
}

void Workbench::redo() {
  workspace = history_.redo();
  refresh();
}

void Workbench::play_simulation() {
  wants_simulation = true;
  simulator.overlays.side_by_side = robot().tree.floats();
  simulator.reset();
  simulator.play(true);
}

void Workbench::export_rollouts_to(const fs::path& path, double duration) {
  ComputeOptions compute = options_.compute;
  if (compute.precision == Precision::f16) compute.precision = Precision::f32;
  const auto report_progress = watched_by(
      rollouts_, formatted("The export was stopped, so {} was not written.", path.string()));
  const RolloutRequest request{
      .duration = duration, .seed = options_.seed, .report_progress = report_progress};
  jobs.start(
      "Simulating rollouts", [this, path, request, compute, of = workspace, timed = timed()] {
        return [this, path,
                report =
                    export_rollouts(path, {of, timed, find_footing(*of.robot)}, request, compute)] {
          messages.tell(formatted("Wrote {}, with {} samples.", path.string(), report.rows));
          for (const std::string& warning : report.warnings) messages.report(warning);
          if (report.diverged > 0)
            messages.report(formatted("{} robots diverged. 'diverged' flags them in the file.",
                                      report.diverged));
          if (!report.violations.empty())
            messages.tell(report.violations[0] +
                          (report.violations.size() > 1 ? " It breaks other limits too." : ""));
        };
      });
}

std::function<void(double)> Workbench::watched_by(std::weak_ptr<Progress>& watcher,
                                                  std::string why_stopped) {
  const auto progress = std::make_shared<Progress>();
  watcher = progress;
  return [progress, why = std::move(why_stopped)](double share) {
    if (progress->is_cancelled) throw Error("{}", why);
    progress->share = share;
  };
}

std::optional<double> Workbench::share_of(const std::weak_ptr<Progress>& watcher) {
  const auto progress = watcher.lock();
  return progress ? std::optional(progress->share.load()) : std::nullopt;
}

void Workbench::cancel(const std::weak_ptr<Progress>& watcher) {
  if (const auto progress = watcher.lock()) progress->is_cancelled = true;
}

void Workbench::write(const fs::path& path, std::function<void(const fs::path&)> writer) {
  write_with_notes(path, [writer = std::move(writer)](const fs::path& to) {
    writer(to);
    return std::vector<std::string>();
  });
}

void Workbench::write_with_notes(const fs::path& path,
                                 std::function<std::vector<std::string>(const fs::path&)> writer) {
  jobs.start(formatted("Writing {}", path.filename().string()),
             [this, path, writer = std::move(writer)] {
               return [this, path, notes = writer(path)] {
                 messages.tell(formatted("Wrote {}.", path.string()));
                 for (const std::string& note : notes) messages.report(note);
               };
             });
}

void Workbench::export_to(const fs::path& path, const ExportOptions& options) {
  refresh();
  ComputeOptions compute = options_.compute;
  compute.device = device();
  std::function<void(double)> report_progress;
  if (records_sensors(path, options) && !workspace.sensors.empty())
    report_progress = watched_by(recording_, "the export was stopped");
  const auto work = [this, path, options, of = preview_->workspace(), compute, report_progress] {
    return [this, path, report = export_motion(path, of, options, compute, {}, report_progress)] {
      messages.tell(formatted("Wrote {}, with {} samples.", path.string(), report.samples));
      for (const std::string& warning : report.warnings) messages.report(warning);
    };
  };
  jobs.start(formatted("Writing {}", path.filename().string()), work);
}

}  // namespace kinescope
