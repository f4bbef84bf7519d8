#pragma once

#include <map>

#include "kernels/planning/mppi.hpp"

namespace kinescope::planning {

/// Sorts a world into what MPPI's rollouts keep clear of, with the robot's spheres for its shapes.
/// It learns which obstacles move, and how fast, from one frame's world to the next.
class HazardWatch {
 public:
  /// `seconds` have passed since the last call. Returns whether the hazards have changed.
  bool follow(const std::shared_ptr<const World>& world, double seconds);
  const Hazards& hazards() const { return hazards_; }

 private:
  struct Mover {
    glm::dvec3 velocity{0};
    double seconds_still = 0;
  };

  void track(const World& world, double seconds);
  Part swept(Part obstacle) const;

  std::shared_ptr<const World> world_;
  std::map<std::string, Mover> movers_;
  Hazards hazards_;
};

}  // namespace kinescope::planning
