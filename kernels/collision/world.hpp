#pragma once

#include "kernels/collision/solid.hpp"

namespace kinescope {

struct Ball {
  glm::dvec3 centre{0};
  double radius = 0;

  bool operator==(const Ball&) const = default;
};

/// A link's shapes, an object that a link holds, or an obstacle.
struct Part {
  std::string name;
  int link = -1;              ///< Whose frame its shapes are in. An obstacle's are in the world's.
  std::vector<Solid> solids;  ///< One or more.
  /// They cover the solids. An obstacle has none.
  std::vector<Ball> balls{};
  double excess = 0;  ///< The furthest that a ball reaches beyond the solids.

  bool operator==(const Part&) const = default;
};

/// What the collision kernels check. Their `pair` outputs are places in `parts`.
struct World {
  std::vector<Part> parts;  ///< Those that the robot carries, and then the obstacles.
  size_t carried = 0;
  std::vector<bool> checked{};  ///< A row for each carried part, with a column for every part.

  bool checks(size_t a, size_t b) const {
    const auto [low, high] = std::minmax(a, b);
    return low < carried && checked[low * parts.size() + high];
  }
  /// One of the two must be carried.
  void set_checked(size_t a, size_t b, bool is_checked) {
    const auto [low, high] = std::minmax(a, b);
    checked.resize(carried * parts.size());
    checked[low * parts.size() + high] = is_checked;
  }
};

/// The clearance when there is no pair to check.
inline constexpr double open_space = 1000;

}  // namespace kinescope
