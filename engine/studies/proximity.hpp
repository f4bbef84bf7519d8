#pragma once

#include "engine/collision/checker.hpp"
#include "engine/motion/timed_move.hpp"
#include "engine/studies/situation.hpp"

namespace kinescope {

/// What touches, and what comes nearest, at one configuration. It keeps its last answers.
class Proximity {
 public:
  /// Fits spheres and prepares kernels, which is work for a worker. It always uses the CPU.
  Proximity(const Workspace& workspace, const KernelConfig& config);

  void follow(const SharedSituation& situation, const std::vector<double>& q);
  const std::vector<PartPair>& contacts();
  const Nearest& nearest();
  /// The parts of those contacts, in alphabetical order.
  std::vector<std::string> touching();

 private:
  Checker checker_;
  SharedSituation situation_;
  std::vector<double> q_;
  std::optional<std::vector<PartPair>> contacts_;
  std::optional<Nearest> nearest_;
};

/// Samples of a move's clearance, between which it may be less.
struct ClearanceCurve {
  std::vector<double> times;
  std::vector<double> clearances;  ///< Not a number where nothing is checked.
};

ClearanceCurve clearance_along(const Workspace& workspace, const TimedMove& timed,
                               Checker& checker);

}  // namespace kinescope
