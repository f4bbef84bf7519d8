#pragma once

#include "engine/robot/robot.hpp"
#include "engine/scene/scene.hpp"
#include "kernels/rays/model.hpp"

namespace kinescope {

/// Makes a robot and a scene into things that rays can meet, and keeps the models that it made for
/// the last ones.
class ThingMaker {
 public:
  /// `link_poses` are as `link_poses_at` gives them. Labels are as in `Content::labels`.
  std::vector<rays::Thing> things_of(const std::shared_ptr<const Robot>& robot, const Scene& scene,
                                     std::span<const double> link_poses);

 private:
  /// By mesh, and by the radius of a cloud's points in its own units.
  using Models =
      std::map<std::pair<std::shared_ptr<const Mesh>, double>, std::shared_ptr<const rays::Model>>;

  std::shared_ptr<const Robot> robot_;
  std::vector<rays::Thing> link_things_;  ///< Each in its link's frame.
  Models models_;
};

}  // namespace kinescope
