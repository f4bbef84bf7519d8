#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/simulation/scenario.hpp"
#include "engine/simulation/torque_file.hpp"

namespace kinescope {

struct RolloutRequest {
  double duration = 1;
  /// Steps from one row to the next. Unless it is given, one robot has a row for each step, and an
  /// ensemble only as many as keep the file small.
  std::optional<size_t> substeps{};
  /// Its torques are for Drive::torques, and its wrenches for any. Its robots are one, or the
  /// count.
  std::optional<TorqueSequence> torques{};
  std::vector<double> starts{};            ///< A row for each robot, in place of the scenario's.
  std::vector<double> start_velocities{};  ///< A row for each robot, or one for all, or none.
  unsigned seed = 0;
  /// Told of the share that is done, about every second or sooner. It may throw, to stop the run.
  std::function<void(double)> report_progress{};
};

struct RolloutReport {
  Device device = Device::cpu;
  Precision precision = Precision::f64;
  double step = 0;  ///< Shortened, if need be, so that whole steps fill the duration.
  size_t steps = 0;
  size_t rows = 0;
  size_t diverged = 0;
  double stepping_seconds = 0;
  std::vector<std::string> violations{};  ///< By the first robot.
  std::vector<std::string> warnings{};    ///< Of what the format had to change.
};

/// Simulates, and writes a trajectory's file. Throws Error, and writes nothing, if the
/// first robot diverges, unless each has its own sequence. Others that do are held where they were,
/// and flagged.
RolloutReport export_rollouts(const std::filesystem::path& path, Scenario scenario,
                              const RolloutRequest& request, const ComputeOptions& options);

}  // namespace kinescope
