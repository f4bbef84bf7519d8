#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/errand.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/identification/identification.hpp"

namespace kinescope {

/// What the Identify tab's controls do. It draws nothing.
class Identifier {
 public:
  /// What was found, or why nothing was.
  struct Outcome {
    std::optional<Identification> found;
    std::string problem;
    Series measured, before, after;  ///< Views of its traces.
  };

  explicit Identifier(Workbench& bench);

  IdentifyOptions options;
  bool lists_all = false;  ///< Every parameter, in place of the base parameters.
  size_t plotted = 0;      ///< Among the joints that were fitted.
  ui::FileDialog log_dialog;
  ui::FileDialog urdf_dialog;

  /// Call it every frame. It identifies afresh when the log, the setup or the options have changed,
  /// unless that was by applying what it found.
  void follow();
  /// Null unless there is one for the workspace as it is.
  const Outcome* outcome() const;
  const Identification* found() const;
  /// The share that is done, while it works.
  std::optional<double> progress() const;
  void stop() { progress_->is_stopped = true; }
  void try_again() { errand_.forget(); }

  /// Puts a simulated log in the workspace.
  void open_example();
  /// An example follows, as its robot differs in only what is sought.
  void seek_payload(bool only);

  bool is_applied() const { return found() != nullptr && found()->setup == bench_.workspace.setup; }
  void apply();
  void write_urdf(const std::filesystem::path& path);

 private:
  struct Question {
    std::shared_ptr<const RobotSource> robot;
    std::shared_ptr<const Log> log;
    Setup setup;
    IdentifyOptions options;

    bool operator==(const Question&) const = default;
  };
  struct Progress {
    std::atomic<double> share = 0;
    std::atomic<bool> is_stopped = false;
  };

  Question question() const;

  Workbench& bench_;
  Errand<Question, std::shared_ptr<const Outcome>> errand_;
  Question asked_;
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  /// A job shares it, and fills it.
  std::shared_ptr<std::weak_ptr<const Log>> example_ = std::make_shared<std::weak_ptr<const Log>>();
};

}  // namespace kinescope
