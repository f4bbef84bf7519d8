#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/motion/export_options.hpp"
#include "engine/motion/timed_move.hpp"

namespace kinescope {

/// Whether its format has a message that a controller would carry out.
bool holds_joint_trajectory(const std::filesystem::path& path);

/// Whether that export has a workspace's sensors in it. They see the robot's visuals.
bool records_sensors(const std::filesystem::path& path, const ExportOptions& options);

/// The times to write of a motion that has `samples` of its own. They end exactly at the range's
/// end, so at a given rate the last gap may differ. Throws Error on a bad rate or range.
std::vector<double> export_times(double duration, size_t samples, const ExportOptions& options);

struct ExportReport {
  TimedMove timed;
  size_t samples = 0;
  double duration = 0;                ///< Of what was written.
  std::vector<std::string> warnings;  ///< Beyond the violations.
  size_t sensor_frames = 0;
  Device device = Device::cpu;  ///< The sensors', if there are any.
};

/// Writes the workspace's log, or else its move, in the format of the path's extension. Throws
/// Error, and writes nothing, if a move breaks a limit and that is not overridden. `tell` hears of
/// the timed motion before that. `report_progress` is as a Recording's.
ExportReport export_motion(const std::filesystem::path& path, const Workspace& workspace,
                           const ExportOptions& options, const ComputeOptions& compute,
                           const std::function<void(const TimedMove&)>& tell = {},
                           const std::function<void(double)>& report_progress = {});

class MotionKernels;
/// The same for a move that is already timed, with kernels that may serve many.
ExportReport export_timed(const std::filesystem::path& path, const Workspace& workspace,
                          TimedMove timed, MotionKernels& kernels, const ExportOptions& options,
                          const ComputeOptions& compute);

}  // namespace kinescope
