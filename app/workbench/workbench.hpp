#pragma once

#include "app/workbench/jobs.hpp"
#include "app/workbench/lab.hpp"
#include "app/workbench/playback.hpp"
#include "app/workbench/simulator.hpp"
#include "engine/compute/compute_options.hpp"
#include "engine/io/recent_files.hpp"
#include "engine/motion/history.hpp"
#include "engine/motion/preview.hpp"
#include "engine/robot/dial.hpp"
#include "engine/simulation/demos.hpp"

namespace kinescope {

struct WorkbenchOptions {
  ComputeOptions compute{};
  std::vector<std::filesystem::path> package_paths{};
  std::filesystem::path state_folder{};  ///< Empty remembers nothing between runs.
  unsigned seed = 0;
};

/// The state that panels share, and what their controls do. It draws nothing.
class Workbench {
 public:
  Workbench(const Workspace& first, WorkbenchOptions options);

  Workspace workspace;  ///< Panels edit it in place, and `refresh` takes the edits up.
  Playback playback;
  std::optional<int> selected;  ///< A link.
  bool degrees = true;
  bool wants_to_quit = false;
  bool wants_refreshing = false;  ///< A panel sets it in each frame that shows live figures.
  Messages messages;
  Jobs jobs;
  RecentFiles recent;
  std::mt19937 random;
  Lab lab{*this};
  Simulator simulator{*this};
  bool wants_simulation = false;  ///< Whether its tab is to come forward.

  const Robot& robot() const { return *workspace.robot; }
  Preview& preview() const { return *preview_; }
  const TimedMove& timed() const { return preview_->timed(); }
  /// Of the joints that move.
  const std::vector<Dial>& dials() const { return dials_; }
  const WorkbenchOptions& options() const { return options_; }
  Device device() const { return preview_->stream().device(); }
  bool is_changing_device() const { return is_changing_device_; }
  /// Why kernels run on the CPU. Empty if they do not, or if that is not yet known.
  const std::string& fallback_reason() const { return fallback_reason_; }

  /// Whether there is more to show even if the user does nothing.
  bool is_changing() const {
    return (simulator.is_shown ? simulator.is_changing() : playback.playing()) || jobs.busy();
  }
  /// Lets time pass: finishes jobs, and moves the playhead.
  void advance(double seconds);
  /// Recomputes the preview if the workspace has changed.
  void refresh();
  /// Ends an undo step.
  void commit() { history_.record(workspace); }

  const History& history() const { return history_; }
  void undo();
  void redo();

  /// Moves the kernels to a GPU, or with none to the CPU. No job may be running.
  void use_gpu(std::optional<int> index);
  /// Gives the scene's copy of a kernel that tuning, or with none its stored or default one.
  void tune_scene(const std::string& kernel, const std::optional<Tuning>& tuning);

  std::optional<Tuning> scene_tuning(const std::string& kernel) const;

  /// Loads a URDF, a gallery robot or a limits file on a worker. A failure changes nothing.
  void open(const std::string& path_or_name);
  void open_demo(const Demo& demo);
  /// Brings the simulation forward, and plays it from its start.
  void play_simulation();
  /// Puts the open robot on the recent list, as it was asked for.
  void remember(const std::filesystem::path& path_or_name);
  /// Has `writer` make a file on a worker, and tells the user how that went.
  void write(const std::filesystem::path& path,
             std::function<void(const std::filesystem::path&)> writer);
  void export_to(const std::filesystem::path& path, bool ignore_limits);
  /// Simulates the workspace afresh for that long, and writes it.
  void export_rollouts_to(const std::filesystem::path& path, double duration);
  /// The share of that which is done, while it runs.
  std::optional<double> rollouts_progress() const;
  void cancel_rollouts();

 private:
  std::shared_ptr<Preview> cpu_preview(const Workspace& of) const;
  void adopt(std::shared_ptr<Preview> preview);
  KernelConfig scene_config(Device device) const;
  void start_gpu();
  void prepare_scene(Device device);
  void tell_of_warnings();

  struct Progress {
    std::atomic<double> share = 0;
    std::atomic<bool> is_cancelled = false;
  };

  WorkbenchOptions options_;
  std::weak_ptr<Progress> rollouts_;  ///< The job owns it.
  History history_;
  std::shared_ptr<Preview> preview_;
  std::vector<Dial> dials_;
  std::string fallback_reason_;
  bool is_changing_device_ = false;
  std::map<std::pair<Device, std::string>, Tuning> scene_tunings_;
  // Of each, only the last request counts.
  int opens_ = 0;
  int preparations_ = 0;
};

}  // namespace kinescope
