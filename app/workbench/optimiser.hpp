#pragma once

#include <glm/vec3.hpp>

#include "app/workbench/errand.hpp"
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

  /// Call it in each frame of the tab. It starts again whenever the problem changes.
  void follow();
  /// Until `restart`, edits then start nothing.
  void stop();
  void restart();
  bool is_running() const { return errand_.is_busy(); }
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
  struct Question {
    Workspace workspace;  ///< Less what the result does not depend on.
    size_t restarts;

    bool operator==(const Question&) const = default;
  };

  Question question() const;
  void cancel();

  Workbench& bench_;
  Errand<Question, std::shared_ptr<const Sighting>> errand_;
  std::shared_ptr<const Robot> robot_;  ///< The one that the run and the sighting are for.
  std::shared_ptr<Run> run_;
  std::shared_ptr<const Sighting> sighting_;
  std::shared_ptr<const Log> played_;
  size_t restarts_ = 0;
  bool is_stopped_ = false;
  bool wants_playing_ = false;
};

}  // namespace kinescope
