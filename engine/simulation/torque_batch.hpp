#pragma once

#include "engine/simulation/torque_file.hpp"

namespace kinescope {

/// Whether it is an .npz whose `q`, `tau` or `wrench` has an axis of robots before that of times.
bool holds_torque_batch(const std::filesystem::path& path);

/// Throws Error.
TorqueSequence read_torque_batch(const std::filesystem::path& path, const Robot& robot);

}  // namespace kinescope
