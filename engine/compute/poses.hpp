#pragma once

#include "engine/io/npz.hpp"

namespace kinescope {

/// Throws Error unless each of an array's 4×4 matrices is a rigid transform, to three decimals.
void check_poses(const NpzReader& file, const std::string& name, const Array& poses);

}  // namespace kinescope
