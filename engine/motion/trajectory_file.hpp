#pragma once

#include <filesystem>

#include "kernels/dynamics/tree.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope {

/// A robot's motion, with a row of each quantity for each time.
struct Trajectory {
  std::span<const double> time, q, v, a, tau;
};

/// Throws Error unless its extension is a trajectory's, and its folder exists.
void check_trajectory_path(const std::filesystem::path& path);

/// Writes the joints of those links. An .npz can also hold several robots' rows, one robot after
/// another, and further arrays.
void write_trajectory(const std::filesystem::path& path, const Tree& tree,
                      const std::vector<int>& joints, const Trajectory& trajectory,
                      NamedArrays further = {});

}  // namespace kinescope
