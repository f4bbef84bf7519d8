#pragma once

#include "engine/io/npz.hpp"
#include "kernels/field/field.hpp"

namespace kinescope {

/// With the file's gains, `goal` (3) and point `obstacles` (M, 3), if it has them. Throws Error.
Field with_file_inputs(Field field, const NpzReader& file);

}  // namespace kinescope
