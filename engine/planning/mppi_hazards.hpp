#pragma once

#include <map>

#include "engine/collision/checker.hpp"
#include "kernels/planning/mppi.hpp"

namespace kinescope::planning {

/// Sorts a world into what MPPI's rollouts keep clear of, with the robot's spheres for its shapes.
/// From frame to frame it learns which obstacles move and how fast, and where spheres mislead.
class HazardWatch {
 public:
  /// `seconds` have passed since the last call. Returns whether the hazards have changed.
  bool follow(const std::shared_ptr<const World>& world, double seconds);
  /// Fitted spheres reach beyond their links. Two links whose spheres overlap where the robot is
  /// are left to the walls from then on. Returns whether there are more such.
  bool excuse_overlaps(const Tree& tree, std::span<const double> q);
  const Hazards& hazards() const { return hazards_; }

  /// It is forgotten after that long, or for newer ones.
  void add_wall(Wall wall, double seconds);
  std::span<const Wall> walls() const { return walls_; }
  void forget();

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
  std::shared_ptr<const World> itself_;  ///< Before any pair was excused.
  Checker spheres_;
  std::vector<Wall> walls_;
  std::vector<double> wall_seconds_;  ///< That each has left.
};

}  // namespace kinescope::planning
