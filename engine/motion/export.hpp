#pragma once

#include "engine/motion/timed_move.hpp"

namespace kinescope {

/// Samples the move and writes its moving joints, as CSV or .npz by the path's extension. Throws
/// Error, and writes nothing, if it breaks a limit and that is not overridden.
void export_trajectory(const std::filesystem::path& path, const Workspace& workspace,
                       const TimedMove& timed, MotionKernels& kernels, bool ignore_limits);

}  // namespace kinescope
