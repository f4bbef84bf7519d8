#pragma once

#include "app/workbench/document.hpp"
#include "app/workbench/jobs.hpp"
#include "app/workbench/lab.hpp"
#include "app/workbench/opening.hpp"
#include "app/workbench/playback.hpp"
#include "app/workbench/simulator.hpp"
#include "engine/compute/compute_options.hpp"
#include "engine/io/recent_files.hpp"
#include "engine/motion/export_options.hpp"
#include "engine/motion/history.hpp"
#include "engine/motion/preview.hpp"
#include "engine/robot/dial.hpp"
#include "engine/simulation/demos.hpp"

namespace kinescope {

struct Photo;

struct WorkbenchOptions {
  ComputeOptions compute{};
  std::vector<std::filesystem::path> package_paths{};
  std::filesystem::path state_folder{};  ///< Empty remembers nothing between runs.
  unsigned seed = 0;
};

/// A xacro file that cannot be read until the user gives one more argument.
struct ArgumentRequest {
  std::filesystem::path file;
  std::string name;
  std::function<void(const std::string& value)> answer;
};

/// What the side panel is about, which decides what the view adds to the move.
enum class Topic {
  move,
  scene,
  collision,
  field,
  sensors,
  control,
  smoothing,
  identification,
  planning
};

/// The state that panels share, and what their controls do. It draws nothing.
class Workbench {
 public:
  Workbench(const Workspace& first, WorkbenchOptions options);

  Workspace workspace;  ///< Panels edit it in place, and `refresh` takes the edits up.
  Playback playback;
  std::optional<int> selected;                 ///< A link.
  std::optional<std::string> selected_object;  ///< Undoing may have removed it.
  size_t selected_sensor = 0;                  ///< The same goes for that.
  std::shared_ptr<const Photo> photo;          ///< It stands in for what the selected camera sees.
  Topic topic = Topic::move;
  bool degrees = true;
  std::optional<Viewpoint> camera;  ///< The 3D view's, as of its last frame.
  bool wants_camera = false;        ///< Whether the 3D view is to take that up instead.
  bool wants_framing = false;       ///< Whether it is to fit the selection, or else all.
  bool wants_to_quit = false;
  bool is_animated = false;       ///< Set in each frame after which the picture goes on changing.
  bool wants_frames = false;      ///< Set in each frame that does a part of some longer work.
  bool wants_refreshing = false;  ///< A panel sets it in each frame that shows live figures.
  std::optional<ArgumentRequest> argument_request;
  Messages messages;
  Jobs jobs;
  RecentFiles recent;
  std::mt19937 random;
  Lab lab{*this};
  Simulator simulator{*this};
  bool wants_simulation = false;  ///< Whether its tab is to come forward.
  bool wants_move = false;        ///< The same for the move's.
  bool wants_scene = false;       ///< And for the scene's.
  bool wants_sensors = false;     ///< And for the sensors'.
  bool wants_control = false;     ///< And for optimal control's.
  bool wants_plan = false;        ///< And for planning's.
  bool is_presenting = false;     ///< Whether the panels are hidden.

  View view() const {
    return {degrees, (simulator.is_shown && !wants_move) || wants_simulation, camera};
  }
  const Robot& robot() const { return *workspace.robot; }
  Preview& preview() const { return *preview_; }
  const TimedMove& timed() const { return preview_->timed(); }
  /// The move's at the playhead.
  const Scene& shown_scene() const {
    return timed().scene_at(playback.progress() * timed().duration());
  }
  std::vector<double> shown_configuration() const {
    return preview_->configuration_at(playback.progress());
  }
  /// At the playhead or of the simulated robot, once any edit has been taken up.
  std::vector<double> shown_link_poses();
  /// A place in the world, in the frame of a link if there is one. It pauses, so that the link
  /// keeps still under the mouse.
  Placement held_still_in(std::optional<int> link, const Placement& in_world);
  /// Of the joints that move.
  const std::vector<Dial>& dials() const { return dials_; }
  const WorkbenchOptions& options() const { return options_; }
  Device device() const { return preview_->stream().device(); }
  bool is_changing_device() const { return is_changing_device_; }
  /// Why kernels run on the CPU. Empty if they do not, or if that is not yet known.
  const std::string& fallback_reason() const { return fallback_reason_; }

  /// Whether there is more to show even if the user does nothing.
  bool is_changing() const {
    return (simulator.is_shown ? simulator.is_changing() : playback.playing()) || jobs.busy() ||
           wants_frames || is_animated;
  }
  /// Lets time pass: finishes jobs, and moves the playhead.
  void advance(double seconds);
  /// Recomputes the preview if the workspace has changed.
  void refresh();
  /// Ends an undo step.
  void commit();

  const History& history() const { return history_; }
  void undo();
  void redo();

  /// Moves the kernels to a GPU, or with none to the CPU. No job may be running.
  void use_gpu(std::optional<int> index);
  /// Moves them to the CPU if the GPU has failed, or if `needs_memory` and it has run out of that.
  /// False if neither has happened since the last call.
  bool leave_failed_gpu(bool needs_memory);
  /// Gives the scene's copy of a kernel that tuning, or with none its stored or default one.
  void tune_scene(const std::string& kernel, const std::optional<Tuning>& tuning);

  std::optional<Tuning> scene_tuning(const std::string& kernel) const;

  /// Loads a file or a gallery robot on a worker. A failure changes nothing. Unsaved changes are
  /// asked about before they are replaced. `then` runs once it is open.
  void open(const std::string& path_or_name, std::optional<FileKind> kind = {},
            std::function<void()> then = {});
  bool is_opening() const { return !opening_.expired(); }
  /// Goes on with the same work, on a robot that has been read again. It is an undo step.
  void carry_on_with(const WorkspaceFile& file, std::shared_ptr<Preview> preview);
  /// For previews that a worker makes.
  KernelConfig scene_config(Device device) const;
  /// Takes up the name and the view that the workspace came with.
  void begin(const WorkspaceFile& file);
  /// Once the user has dealt with unsaved changes.
  void quit();
  void open_demo(const Demo& demo);
  /// Brings the simulation forward, and plays it from its start.
  void play_simulation();
  /// Puts the open robot on the recent list, as it was asked for.
  void remember_robot();
  /// Has `writer` make a file on a worker, and tells the user how that went.
  void write(const std::filesystem::path& path,
             std::function<void(const std::filesystem::path&)> writer);
  /// The same for a writer that returns notes on what the file could not hold.
  void write_with_notes(
      const std::filesystem::path& path,
      std::function<std::vector<std::string>(const std::filesystem::path&)> writer);
  void export_to(const std::filesystem::path& path, const ExportOptions& options);
  /// The share of an export with sensors that is done, while one runs.
  std::optional<double> recording_progress() const { return share_of(recording_); }
  void cancel_recording() { cancel(recording_); }
  /// Simulates the workspace afresh for that long, and writes it.
  void export_rollouts_to(const std::filesystem::path& path, double duration);
  /// The share of that which is done, while it runs.
  std::optional<double> rollouts_progress() const { return share_of(rollouts_); }
  void cancel_rollouts() { cancel(rollouts_); }

 private:
  std::shared_ptr<Preview> cpu_preview(const Workspace& of) const;
  void adopt(std::shared_ptr<Preview> preview);
  void open_with(const LoadOptions& load, const std::filesystem::path& path,
                 std::optional<FileKind> kind, std::function<void()> then);
  void start_gpu();
  void prepare_scene(Device device);
  void tell_of_warnings();
  void replace_with(const WorkspaceFile& file, std::shared_ptr<Preview> preview);
  void add_from(const std::filesystem::path& path, FileKind kind, const Workspace& before,
                std::shared_ptr<Preview> preview);

  struct Progress {
    std::atomic<double> share = 0;
    std::atomic<bool> is_cancelled = false;
  };
  /// What a job tells of its progress, and which stops it by throwing. It owns what `watcher` sees.
  static std::function<void(double)> watched_by(std::weak_ptr<Progress>& watcher,
                                                std::string why_stopped);
  static std::optional<double> share_of(const std::weak_ptr<Progress>& watcher);
  static void cancel(const std::weak_ptr<Progress>& watcher);

  WorkbenchOptions options_;
  std::weak_ptr<Progress> rollouts_, recording_;
  History history_;
  std::shared_ptr<Preview> preview_;
  std::vector<Dial> dials_;
  std::string fallback_reason_;
  bool is_changing_device_ = false;
  std::map<std::pair<Device, std::string>, Tuning> scene_tunings_;
  // Of each, only the last request counts.
  int opens_ = 0;
  int preparations_ = 0;
  std::weak_ptr<void> opening_;  ///< The job owns it.

 public:
  Document document{*this};  ///< Last, as it reads the options.
};

}  // namespace kinescope
