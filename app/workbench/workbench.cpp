#include "app/workbench/workbench.hpp"

#include "engine/io/files.hpp"
#include "engine/motion/export.hpp"
#include "engine/robot/limits_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

bool is_limits_file(const fs::path& path) {
  return extension_of(path) == ".yaml" || extension_of(path) == ".yml";
}

Workspace with_limits(Workspace workspace, const fs::path& path) {
  auto robot = std::make_shared<Robot>(*workspace.robot);
  apply_limits_file(path, *robot);
  workspace.robot = std::move(robot);
  return workspace;
}

}  // namespace

Workbench::Workbench(const Workspace& first, WorkbenchOptions options)
    : workspace(first),
      recent(options.state_folder.empty() ? "" : options.state_folder / "recent"),
      random(options.seed),
      options_(std::move(options)),
      history_(first) {
  if (options_.compute.device == Device::cuda) choose_device(Device::cuda);
  adopt(cpu_preview(first));
  if (first.move.start != first.move.goal) playback.toggle();
  tell_of_warnings();
}

std::shared_ptr<Preview> Workbench::cpu_preview(const Workspace& of) const {
  return std::make_shared<Preview>(of, options_.compute.config(Device::cpu));
}

void Workbench::adopt(std::shared_ptr<Preview> preview) {
  preview_ = std::move(preview);
  workspace = preview_->workspace();
  dials_ = dials_of(robot(), workspace.moving_joints());
  selected.reset();
  start_gpu();
}

/// The CPU serves the view until the GPU's kernels are ready.
void Workbench::start_gpu() {
  if (options_.compute.device == Device::cpu) {
    fallback_reason_ = "It was chosen with --device cpu.";
  }
  if (!fallback_reason_.empty()) return;
  jobs.start("Preparing the GPU",
             [this, of = workspace, config = options_.compute.config(Device::cuda)] {
               std::shared_ptr<Preview> ready;
               std::string problem = cuda_info().problem;
               try {
                 if (problem.empty()) ready = std::make_shared<Preview>(of, config);
               } catch (const Error& error) {
                 problem = error.what();
               }
               return [this, ready, problem] {
                 fallback_reason_ = problem;
                 if (ready && ready->workspace().robot == workspace.robot) preview_ = ready;
               };
             });
}

void Workbench::tell_of_warnings() {
  if (const size_t count = robot().warnings.size(); count > 0) {
    messages.tell(std::format("{} has {} warning{}, listed in the Robot tab.", robot().name, count,
                              count > 1 ? "s" : ""));
  }
}

void Workbench::advance(double seconds) {
  messages.advance(seconds);
  jobs.poll(messages);
  refresh();
  playback.advance(seconds, timed().line.duration);
}

void Workbench::refresh() {
  if (workspace == preview_->workspace()) return;
  if (workspace.robot != preview_->workspace().robot) return adopt(cpu_preview(workspace));
  try {
    preview_->update(workspace);
  } catch (const Error& error) {
    // After a fault, CUDA is unusable until the program restarts.
    if (preview_->stream().device() == Device::cpu) throw;
    messages.report(std::format("Kernels now run on the CPU. {}", error.what()));
    fallback_reason_ = error.what();
    preview_ = cpu_preview(workspace);
  }
  dials_ = dials_of(robot(), workspace.moving_joints());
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

void Workbench::open(const std::string& path_or_name) {
  const fs::path path = path_or_name;
  const auto work = [this, path, request = ++opens_, before = workspace,
                     load = LoadOptions{.package_paths = options_.package_paths},
                     config = options_.compute.config(Device::cpu)] {
    const auto loaded = std::make_shared<Preview>(
        is_limits_file(path) ? with_limits(before, path) : Workspace(load_robot(path, load)),
        config);
    return [this, path, request, loaded] {
      if (request != opens_) return;
      commit();
      adopt(loaded);
      if (is_limits_file(path)) {
        return messages.tell(std::format("Limits now come from {}.", path.filename().string()));
      }
      remember(path);
      playback.seek(1);
      messages.shown.clear();
      tell_of_warnings();
    };
  };
  jobs.start(std::format("Opening {}", path.filename().string()), work);
}

void Workbench::remember(const fs::path& path_or_name) {
  recent.add(fs::is_regular_file(path_or_name) ? robot().path : path_or_name);
}

void Workbench::export_to(const fs::path& path, bool ignore_limits) {
  const auto work = [this, path, ignore_limits, of = workspace,
                     config = options_.compute.config(preview_->stream().device())] {
    MotionKernels kernels(of, config);
    Survey survey(kernels.stream());
    const TimedMove move = time_move(of, kernels, survey);
    export_trajectory(path, of, move, kernels, ignore_limits);
    return [this, path, move] {
      messages.tell(std::format("Wrote {}: {} samples over {:.4g} s.", path.string(), move.samples,
                                move.line.duration));
    };
  };
  jobs.start(std::format("Writing {}", path.filename().string()), work);
}

}  // namespace kinescope
