#pragma once

#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"

// From the joints that a file's arrays have on their last axis, to the whole robot's.

namespace kinescope {

/// The links of the file's `joint_names`, or `unnamed` if it has none. Throws Error.
std::vector<int> joints_in(const NpzReader& file, const Tree& tree, std::vector<int> unnamed);

/// The robot's independent joints that are not among those.
std::vector<int> joints_besides(const Tree& tree, std::span<const int> joints);

/// Puts each of `columns` in its place in a row like `rest`, which gives those that it lacks.
Array with_all_columns(Array array, const std::vector<Coordinate>& columns,
                       std::span<const double> rest);

}  // namespace kinescope
