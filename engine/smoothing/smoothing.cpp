#include "engine/smoothing/smoothing.hpp"

#include "engine/motion/move_timer.hpp"
#include "engine/smoothing/descent.hpp"
#include "engine/smoothing/waypoint_fit.hpp"
#include "kernels/linalg/sparse_solver.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::smoothing {
namespace {

using linalg::SparseSolver;

void check_settings(const SmoothingSetup& setup) {
  if (!(setup.margin >= 0 && setup.margin <= widest_margin))
    throw Error("The margin is from 0 to {:g} m, not {:g}.", widest_margin, setup.margin);
  for (const auto& [name, weight, meaning] : factor_kinds) {
    if (!(setup.weights.*weight >= 0 && setup.weights.*weight <= largest_weight)) {
      throw Error("The weight of {} is from 0 to {:g}, not {:g}.", name, largest_weight,
                  setup.weights.*weight);
    }
  }
}

/// Memory grows as the square of the joints.
void check_size(size_t knots, size_t asked, size_t joints) {
  const size_t most = std::min(most_knots, (size_t{1} << 24) / (joints * joints));
  if (knots <= most) return;
  throw Error("A path of {} joints has up to {} knots, and this one {} {}. {}", joints, most,
              knots > asked ? "needs" : "has", knots,
              knots > asked ? "Smooth a part of it, or a smaller group." : "Ask for fewer.");
}

/// The CPU finishes a small path before the CUDA driver has started.
Device device_for(SparseSolver solver, size_t unknowns, std::optional<Device> wanted) {
  constexpr size_t worth_starting_cuda = 250'000;
  const bool wants_gpu = linalg::needs_gpu(solver) || unknowns >= worth_starting_cuda;
  return wanted || wants_gpu ? choose_device(wanted) : Device::cpu;
}

SparseSolver solver_for(SparseSolver asked, size_t unknowns, Device device) {
  constexpr size_t worth_a_gpu = 5000;
  if (asked != SparseSolver::automatic) return asked;
  const bool suits_gpu = device == Device::cuda && unknowns >= worth_a_gpu &&
                         linalg::why_unavailable(SparseSolver::cg_csr, device).empty();
  return suits_gpu ? SparseSolver::cg_csr : SparseSolver::eigen;
}

/// Many knots begin from the answer for fewer. That spares most of their iterations, and settles
/// the long, gentle bends that are lost in their own equations' rounding.
std::vector<size_t> knot_counts(size_t finest, size_t fewest) {
  std::vector<size_t> counts{finest};
  const size_t coarsest = std::max<size_t>(fewest, 128);
  while (counts.front() >= 4 * coarsest)
    counts.insert(counts.begin(), std::max(counts.front() / 32, coarsest));
  return counts;
}

/// A log's own joints are exported, if a group has just those.
std::optional<int> group_of(const Workspace& workspace) {
  const std::vector<Group>& groups = workspace.robot->groups;
  if (!workspace.log || workspace.move.group) return workspace.move.group;
  const auto found = std::ranges::find(groups, workspace.log->joints, &Group::joints);
  return found != groups.end() ? std::optional<int>(found - groups.begin()) : std::nullopt;
}

/// A move that collides may only need to follow the knots more closely.
void make_move(const Workspace& given, const Knots& knots, MoveTimer& timer, Smoothing& result) {
  const double close = std::clamp(given.log ? noise_left(knots) : 0, 4e-3, 0.04);
  const double too_far = std::max(close, 0.02);
  Move& move = result.workspace.move;
  result.workspace.log.reset();
  move.group = group_of(given);
  if (given.log) move.duration.reset();
  for (const double tolerance : {close, close / 4}) {
    auto [poses, error] = fit_waypoints(given, knots, tolerance);
    if (error > too_far || poses.size() > most_waypoints + 2) {
      throw Error(
          "The smoothed path bends or stops more often than a move's {} waypoints can follow. "
          "Smooth a part of it, or raise the weight of smoothness.",
          most_waypoints);
    }
    set_poses(move, std::move(poses));
    result.fit_error = error;
    result.after = timer.time(result.workspace);
    if (!result.after.impact) break;
  }
  if (!given.log) return;
  if (result.before.duration() > result.after.duration()) {
    move.duration = result.before.duration();
    result.after = timer.time(result.workspace);
  } else if (result.after.duration() > 1.001 * result.before.duration()) {
    result.notes.push_back(
        formatted("The log took {:.4g} s, and within the limits this needs {:.4g} s.{}",
                  result.before.duration(), result.after.duration(),
                  move.method != Pacing::optimal ? " The optimal method is quicker." : ""));
  }
}

void note_what_was_left(const Workspace& given, Smoothing& result) {
  const Tree& tree = given.robot->tree;
  for (const int link : given.moving_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() > 1) {
      result.notes.push_back(
          formatted("{} is no hinge or slider, and keeps its own path.", joint.name));
    }
  }
  if (!given.log &&
      std::ranges::count(poses_of(given.move), Route::cartesian, &Waypoint::route) > 0)
    result.notes.emplace_back("Cartesian lines are left as they are.");
  if (result.after.impact) {
    result.notes.emplace_back(
        "Smoothing looks only nearby for a clear way. A waypoint on the side to pass may help, or "
        "a wider margin, or more weight on clearance.");
  }
  if (const size_t failed = result.descent.failed_solves; failed > 0) {
    result.notes.push_back(
        formatted("{} of the linear systems {}, and were tried again with more damping.", failed,
                  linalg::is_iterative(result.descent.solver) ? "did not converge"
                                                              : "could not be factorised"));
  }
}

}  // namespace

std::string Smoothing::why_unconverged() const {
  if (descent.is_converged) return "";
  return formatted("Smoothing did not converge in {} iteration{}.", descent.solves,
                   descent.solves == 1 ? "" : "s");
}

Smoothing smooth(const Workspace& workspace, const ComputeOptions& compute,
                 const Listener& listener) {
  const double start = profiler::now();
  const SmoothingSetup& setup = workspace.smoothing;
  check_settings(setup);
  const size_t joints = joints_to_smooth(workspace).size();
  MoveTimer timer(workspace, compute.config(Device::cpu));
  Smoothing result{workspace, timer.time(workspace)};
  if (const auto& dead_end = result.before.dead_end)
    throw Error("{} Move that pose, or reach it in joint space.", dead_end->text);
  const size_t fewest = fewest_knots(workspace, result.before);
  const size_t finest = std::max(setup.knots, fewest);
  check_size(finest, setup.knots, joints);

  result.device = device_for(setup.solver, finest * joints, compute.device);
  if (const std::string why = linalg::why_unavailable(setup.solver, result.device); !why.empty())
    throw Error("{}", why);
  KernelConfig config = compute.config(result.device);
  config.precision = Precision::f64;
  config.fast_math = false;
  config.live_parameters = true;

  Knots knots;
  for (const size_t count : knot_counts(finest, fewest)) {
    const Knots coarse = std::exchange(knots, lay_knots(workspace, result.before, count));
    if (coarse.count() > 0) begin_from(coarse, workspace.robot->tree, knots);
    config.batch = count;
    result.descent.solver = solver_for(setup.solver, count * joints, result.device);
    descend(workspace, config, knots, result.descent, listener);
  }
  make_move(workspace, knots, timer, result);
  note_what_was_left(workspace, result);
  result.seconds = profiler::now() - start;
  return result;
}

}  // namespace kinescope::smoothing
