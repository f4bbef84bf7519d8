#pragma once

#include "app/workbench/study.hpp"
#include "engine/studies/configuration_slice.hpp"
#include "engine/studies/proximity.hpp"

namespace kinescope {

/// Collisions at the playhead, and what the Collision tab's controls do. It draws nothing.
class Inspector {
 public:
  explicit Inspector(Workbench& bench) : bench_(bench) {}

  bool shows_spheres = true;

  /// Takes up edits and the playhead. It costs little if neither has changed.
  void follow();
  // These two are null while a simulation is shown, and until spheres have been fitted.
  const SharedSituation& situation() const { return situation_; }
  Proximity* proximity() const { return proximity_.get(); }
  /// Null until it is ready, and outside the Collision tab.
  const std::shared_ptr<ConfigurationSlice>& slice() const { return slice_; }
  /// Why there will be no situation.
  std::string_view problem() const;

  /// Starts a job if it is out of date, and meanwhile gives the last.
  const std::optional<ClearanceCurve>& clearance_curve();
  /// The workspace gets the count once its spheres have been fitted.
  void fit_spheres(std::optional<int> count);
  /// Stops or starts checking two of the situation's parts.
  void toggle_pair(size_t a, size_t b);

  /// The joints that a slice can span.
  std::vector<Dial> slice_dials() const;
  std::array<int, 2> slice_axes{0, 1};  ///< Places among those.

 private:
  bool can_move() const { return bench_.robot().tree.position_count > 0; }
  void follow_robot();
  void follow_situation();

  Workbench& bench_;
  std::shared_ptr<const Robot> robot_;
  Study<Proximity> proximity_study_;
  Study<ConfigurationSlice> slice_study_;
  std::shared_ptr<Proximity> proximity_;
  std::shared_ptr<ConfigurationSlice> slice_;
  SharedSituation situation_;
  /// A preview's revision, and which of its scenes.
  std::pair<std::uint64_t, const Scene*> followed_;
  std::tuple<Scene, std::optional<int>> world_made_for_;
  Setup setup_;
  Errand<std::uint64_t, ClearanceCurve> curve_;
  std::shared_ptr<Checker> curve_checker_;               ///< Only the errand's worker uses it.
  std::shared_ptr<int> fits_ = std::make_shared<int>();  ///< Only the last request counts.
};

}  // namespace kinescope
