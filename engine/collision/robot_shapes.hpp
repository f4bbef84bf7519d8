#pragma once

#include <mutex>

#include "engine/collision/usual_pairs.hpp"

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
  const UsualPairs& usual_pairs(const Robot& robot);
  /// A sentence for each link that lacks a shape that it should have.
  const std::vector<std::string>& problems(const Robot& robot);

  /// And for each whose visuals stand in for a collision shape that cannot be read.
  const std::vector<std::string>& substitutions(const Robot& robot);

  const std::vector<LinkSolids>& solids(const Robot& robot);

 private:
  std::once_flag reading_;
  std::vector<LinkSolids> solids_;
  std::vector<std::string> problems_;
  std::vector<std::string> substitutions_;
  std::once_flag choosing_;
  UsualPairs usual_pairs_;
  std::mutex
      fits_turn_;  ///< It is not held during a fit, which would hold up those who want another.
  std::map<std::optional<int>, std::vector<Part>> fits_;
};

}  // namespace kinescope
