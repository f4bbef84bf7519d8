#pragma once

#include <mutex>

#include "engine/robot/link_solids.hpp"
#include "engine/scene/scene.hpp"
#include "kernels/collision/world.hpp"

namespace kinescope {

inline constexpr int most_spheres = 2000;

/// A robot's shapes for collision checks. Each answer is worked out when it is first asked for, and
/// kept. Any thread may ask. `robot` is always the one that owns it.
class RobotShapes {
 public:
  /// One for each link that has shapes. A link of spheres keeps its own. The others share about
  /// `sphere_count` fitted ones, with at least one each.
  const std::vector<Part>& parts(const Robot& robot, std::optional<int> sphere_count = {});
  /// Whether `parts` would answer at once.
  bool has_parts(std::optional<int> sphere_count);
  /// The pairs of links that are not checked unless a scene says so, each with the reason.
  const std::map<NamePair, std::string>& skipped_pairs(const Robot& robot);
  /// A sentence for each link that lacks a shape that it should have.
  const std::vector<std::string>& problems(const Robot& robot);
  /// The legal pose nearest the robot's home at which no checked pair touches, if one is found.
  const std::vector<double>& free_home(const Robot& robot);

 private:
  const std::vector<LinkSolids>& solids(const Robot& robot);
  void choose_pairs(const Robot& robot);

  std::recursive_mutex reading_;
  std::vector<LinkSolids> solids_;
  std::vector<std::string> problems_;
  std::optional<std::map<NamePair, std::string>> skipped_;
  std::vector<double> home_;
  /// Apart from the other, so that one fit does not hold up those who want another.
  std::mutex fits_turn_;
  std::map<std::optional<int>, std::vector<Part>> fits_;
};

}  // namespace kinescope
