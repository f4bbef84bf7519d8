#pragma once

#include <cmath>

#include "engine/compute/compute_options.hpp"
#include "engine/motion/export_options.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// How an optimisation stands, or how it ended.
struct ControlResult {
  std::shared_ptr<const Log> log;  ///< The cheapest guess's curve. Null if none is finite.
  std::vector<double> costs;       ///< The least after each iteration.
  double duration = 0;
  Device device = Device::cpu;
  double iterating_seconds = 0;

  // These are set at the end.
  double cost = NAN;  ///< The result's, which a later try may have failed to better.
  bool is_converged = false;
  double position_miss = 0;  ///< The furthest that a joint, or else the tool, ends from the goal.
  double final_speed = 0;
  std::string failure;                  ///< Why it is not solved, with the cure. Empty if it is.
  std::vector<std::string> violations;  ///< Of the limits in force, and any collision.
  std::vector<std::string> notes;
};

struct ControlRequest {
  ComputeOptions compute{};
  unsigned seed = 0;
  /// Hears of each iteration, and returns whether to go on.
  std::function<bool(const ControlResult&)> watch{};
};

/// The cheapest torques from rest at the move's start to rest at its goal. Throws Error on a
/// problem that cannot be posed.
ControlResult optimise_control(const Workspace& workspace, const ControlRequest& request);

/// Writes a result as a log is written, and returns warnings. Throws Error, and writes nothing, if
/// it is not solved, or if it is unsafe and that is not overridden.
std::vector<std::string> export_control(const std::filesystem::path& path, Workspace workspace,
                                        const ControlResult& result, const ExportOptions& options,
                                        const ComputeOptions& compute);

}  // namespace kinescope
