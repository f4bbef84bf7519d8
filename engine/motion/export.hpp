#pragma once

#include "engine/motion/export_options.hpp"
#include "engine/motion/timed_move.hpp"

namespace kinescope {

/// Whether its format has a message that a controller would carry out.
bool holds_joint_trajectory(const std::filesystem::path& path);

/// The times to write of a motion that has `samples` of its own. They end exactly at the range's
/// end, so at a given rate the last gap may differ. Throws Error on a bad rate or range.
std::vector<double> export_times(double duration, size_t samples, const ExportOptions& options);

struct ExportReport {
  TimedMove timed;
  size_t samples = 0;
  double duration = 0;                ///< Of what was written.
  std::vector<std::string> warnings;  ///< Beyond the violations.
};

/// Writes the workspace's log, or else its move, in the format of the path's extension. Throws
/// Error, and writes nothing, if a move breaks a limit and that is not overridden. `tell` hears of
/// the timed motion before that.
ExportReport export_motion(const std::filesystem::path& path, const Workspace& workspace,
                           const ExportOptions& options, const KernelConfig& config,
                           const std::function<void(const TimedMove&)>& tell = {});

}  // namespace kinescope
