#pragma once

#include "engine/collision/checker.hpp"
#include "engine/planning/plan.hpp"
#include "engine/planning/query.hpp"
#include "engine/reach/refiner.hpp"

namespace kinescope::planning {

struct Posed {
  Query query;
  /// Where the robot is. If it touches something or is past a limit, the quest begins a little way
  /// from there.
  std::vector<double> start{};
  std::optional<Plan> failure{};  ///< If one of its ends is wrong.
  std::vector<std::string> notes{};
  std::vector<int> joints{};  ///< The group's, less those that must keep a contact as it is.
};

/// Turns one robot's workspaces into queries.
class Poser {
 public:
  /// Throws Error on settings that are out of range.
  Posed pose(const Workspace& workspace, bool ignores_limits = false);

 private:
  /// Gives what is nearest at the start, of the pairs that are left.
  Nearest excuse_still_contacts(Posed& posed);
  void settle_start(Posed& posed);
  void settle_joint_goal(Posed& posed);
  void settle_pose_goal(Posed& posed);

  Checker checker_;
  std::optional<Refiner> refiner_;
  std::tuple<Setup, std::optional<int>, int, glm::dvec3, bool> refiner_is_for_;
};

}  // namespace kinescope::planning
