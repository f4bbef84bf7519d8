#pragma once

#include <glm/vec3.hpp>

#include "app/workbench/workbench.hpp"
#include "engine/control/optimal_control.hpp"

namespace kinescope {

/// What the Control tab's controls do. It draws nothing.
class Optimiser {
 public:
  using Trail = std::vector<glm::dvec3>;

  /// An optimisation, as far as it has come.
  struct Sighting {
    ControlResult result;
    /// The tool's ways after 1, 2, 4, 8 iterations and so on, and then after the latest.
    std::vector<Trail> trails;
  };

  explicit Optimiser(Workbench& bench) : bench_(bench) {}
  ~Optimiser() { stop(); }
  Optimiser(const Optimiser&) = delete;
  Optimiser& operator=(const Optimiser&) = delete;

  bool keeps_duration = false;  ///< Even if it is the default, and the move needs longer.

  /// Call it in each frame of the tab. It starts again whenever the problem changes.
  void follow();
  /// Until `restart`, edits then start nothing.
  void stop();
  void restart();
  bool is_running() const { return !run_.expired(); }
  bool is_stopped() const { return is_stopped_; }

  /// The latest. Null if there is none for this robot.
  const Sighting* sighting() const;
  /// Whether that is the end of an optimisation of the workspace as it is now.
  bool is_finished() const;

  /// Makes the result the workspace's log, which later results then replace.
  void play();
  bool is_playing() const { return played_ && bench_.workspace.log == played_; }
  void export_to(const std::filesystem::path& path, const ExportOptions& options);

 private:
  struct Run;
  /// The workspace, less what the result does not depend on.
  using Question = std::pair<Workspace, bool>;

  Question question() const;
  void start();

  Workbench& bench_;
  std::optional<Question> asked_;
  std::shared_ptr<Run> latest_;
  std::weak_ptr<void> run_;  ///< The job owns it.
  std::shared_ptr<const Sighting> sighting_;
  std::shared_ptr<const Log> played_;
  bool is_due_ = false;  ///< Whether to start as soon as the worker is free.
  bool is_stopped_ = false;
  bool wants_playing_ = false;
};

}  // namespace kinescope
