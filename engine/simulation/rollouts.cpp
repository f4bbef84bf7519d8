#include "engine/simulation/rollouts.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/files.hpp"
#include "engine/motion/timed_move.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/simulation/ensemble.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope {
namespace {

constexpr double most_steps = 1e9;
constexpr double most_numbers = 5e8;
constexpr double usual_numbers = 2e7;

size_t divided_up(size_t a, size_t b) { return (a + b - 1) / b; }

/// Each robot's rows, one robot after another.
class RolloutLog {
 public:
  RolloutLog(const Tree& tree, size_t robots, size_t rows)
      : robots_(robots),
        rows_(rows),
        q_(robots * rows * tree.position_count),
        v_(robots * rows * tree.velocity_count),
        a_(v_.size()),
        tau_(v_.size()),
        diverged_(robots) {}

  void add(double time, const Observation& seen) {
    for (const auto& [from, to] :
         {std::pair{&seen.q, &q_}, {&seen.v, &v_}, {&seen.a, &a_}, {&seen.tau, &tau_}}) {
      const std::vector<double> values = from->to_doubles();
      const size_t width = from->shape()[1];
      for (size_t robot = 0; robot < robots_; ++robot) {
        std::copy_n(&values[robot * width], width, &(*to)[(robot * rows_ + times_.size()) * width]);
      }
    }
    times_.push_back(time);
    diverged_ = seen.diverged.to_doubles();
  }

  Trajectory trajectory() const { return {times_, q_, v_, a_, tau_}; }
  const std::vector<double>& diverged() const { return diverged_; }

 private:
  size_t robots_;
  size_t rows_;
  std::vector<double> times_, q_, v_, a_, tau_, diverged_;
};

std::vector<std::string> find_violations(const Scenario& scenario, const Trajectory& log,
                                         const RolloutRequest& request) {
  const Tree& tree = scenario.tree;
  const std::vector<Limits> all_limits = scenario.workspace.limits();
  std::vector<std::string> violations;
  for (const int& link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() != 1) continue;
    const Limits& limits = all_limits[joint.v_index];
    const auto check = [&](Quantity quantity, const char* whose, double low, double high,
                           size_t rows, const auto& value_at) {
      const auto excess = [&](double x) { return std::max(x - high, low - x); };
      double worst = value_at(0);
      for (size_t row = 1; row < rows; ++row)
        worst = std::ranges::max(worst, value_at(row), {}, excess);
      // A stop gives a little.
      if (excess(worst) <= (quantity == Quantity::position ? 0.01 : 1e-6 * high)) return;
      violations.push_back(formatted("{}: {}{} reaches {:.5g} {}, past its limit of {:.5g}.",
                                     joint.name, whose, to_string(quantity), worst,
                                     unit_of(quantity, !joint.is_hinge()),
                                     worst > high ? high : low));
    };
    const auto rate = [&](std::span<const double> rows) {
      return [&, rows](size_t row) { return rows[row * tree.velocity_count + joint.v_index]; };
    };
    const size_t rows = log.time.size();
    check(Quantity::position, "", limits.lower, limits.upper, rows,
          [&](size_t row) { return log.q[row * tree.position_count + joint.q_index]; });
    check(Quantity::velocity, "", -limits.velocity, limits.velocity, rows, rate(log.v));
    check(Quantity::torque, "", -limits.effort, limits.effort, rows, rate(log.tau));
    const SimulationSetup& setup = scenario.workspace.simulation;
    if (!request.torques || !setup.has_limits || !setup.saturates) continue;
    const std::vector<TorqueSequence::Rows>& given = request.torques->tau;
    if (given.empty()) continue;
    const size_t robots = given[0].size() / tree.velocity_count;
    check(Quantity::torque, "before the motor clips it, the file's ", -limits.effort, limits.effort,
          given.size() * robots,
          [&](size_t row) { return rate(given[row / robots])(row % robots); });
  }
  return violations;
}

/// Steps an ensemble, with new torques and wrenches whenever a sequence has them.
class Stepper {
 public:
  Stepper(Ensemble& ensemble, const std::optional<TorqueSequence>& torques)
      : ensemble_(ensemble), torques_(torques) {}

  /// `report` is told of the steps so far.
  void advance_to(size_t last, const std::function<void(size_t)>& report) {
    // A launch is kept to a fraction of a second, and to steps that f32 can count.
    const size_t work = ensemble_.stream().device() == Device::cuda ? 2'000'000'000 : 50'000'000;
    const size_t most = std::clamp<size_t>(
        work / ensemble_.count() / ensemble_.scenario().tree.velocity_count, 1, 10'000);
    for (size_t change = feed(); step_ < last; change = feed()) {
      const size_t steps = std::min(std::min(last, change) - step_, most);
      ensemble_.advance(steps);
      ensemble_.stream().synchronize();
      report(step_ += steps);
    }
  }

 private:
  /// Returns the step at which the torques next change.
  size_t feed() {
    if (!torques_) return SIZE_MAX;
    const auto first_step = [&](size_t row) -> size_t {
      if (row == torques_->times.size()) return SIZE_MAX;
      return std::min(std::round(torques_->times[row] / ensemble_.scenario().controls.step),
                      2 * most_steps);
    };
    const size_t before = next_row_;
    while (first_step(next_row_) <= step_) ++next_row_;
    if (next_row_ > before) {
      if (!torques_->tau.empty()) ensemble_.set_torques(torques_->tau[next_row_ - 1]);
      if (!torques_->wrench.empty()) ensemble_.set_wrenches(torques_->wrench[next_row_ - 1]);
    }
    return first_step(next_row_);
  }

  Ensemble& ensemble_;
  const std::optional<TorqueSequence>& torques_;
  size_t step_ = 0;
  size_t next_row_ = 0;
};

KernelConfig config_for(const Scenario& scenario, size_t steps, const ComputeOptions& options) {
  if (options.precision == Precision::f16)
    throw Error("A simulation needs --precision f32 or f64.");
  // Few robots run no faster on a GPU however long they run.
  constexpr double operations_a_joint = 300;
  const size_t robots = scenario.workspace.simulation.count;
  return options.config(options.device_for_one_job(
      robots < 256 ? 0 : operations_a_joint * scenario.tree.velocity_count * robots * steps));
}

}  // namespace

RolloutReport export_rollouts(const std::filesystem::path& path, Scenario scenario,
                              const RolloutRequest& request, const ComputeOptions& options) {
  check_trajectory_path(path);
  const Tree& tree = scenario.tree;
  const size_t robots = scenario.workspace.simulation.count;
  if (robots > 1 && extension_of(path) != ".npz")
    throw Error("{}: only an .npz holds more than one robot.", path.string());
  if (!(request.duration >= least_duration &&
        request.duration / scenario.controls.step <= most_steps)) {
    throw Error("A duration of {:g} s is not possible: it is from {:g} s to {:g} steps.",
                request.duration, least_duration, most_steps);
  }
  const size_t steps = std::max(std::ceil(request.duration / scenario.controls.step - 1e-6), 1.0);
  scenario.controls.step = request.duration / steps;

  const double numbers_a_row = 1.0 * robots * (tree.position_count + 3 * tree.velocity_count);
  const size_t substeps =
      request.substeps.value_or(divided_up(steps, std::max(usual_numbers / numbers_a_row, 1.0)));
  const size_t rows = divided_up(steps, substeps) + 1;
  if (rows * numbers_a_row > most_numbers) {
    throw Error(
        "{} rows for {} robots would take {:.1f} GB, and {:.0f} GB is the most. Raise --substeps.",
        rows, robots, 8e-9 * rows * numbers_a_row, 8e-9 * most_numbers);
  }

  const std::optional<TorqueSequence>& torques = request.torques;
  Ensemble ensemble(scenario, config_for(scenario, steps, options), request.seed,
                    torques && !torques->wrench.empty());
  if (!request.starts.empty()) ensemble.set_starts(request.starts);
  if (!request.start_velocities.empty()) ensemble.set_velocities(request.start_velocities);
  RolloutReport report{ensemble.config().device, ensemble.config().precision,
                       scenario.controls.step, steps, rows};
  Stepper stepper(ensemble, torques);
  RolloutLog log(tree, robots, rows);
  for (size_t row = 0; row < rows; ++row) {
    const size_t step = std::min(row * substeps, steps);
    const double began = profiler::now();
    stepper.advance_to(step, [&](size_t done) {
      if (request.report_progress) request.report_progress(1.0 * done / steps);
    });
    report.stepping_seconds += profiler::now() - began;
    const double time = step == steps ? request.duration : request.duration * step / steps;
    log.add(time, ensemble.observe(robots));
    if (log.diverged()[0] > 0 && !(torques && torques->robots > 1)) {
      throw Error(
          "The simulation diverged by {:.4g} s, so {} was not written. Try a time step (--dt) "
          "under {:g} s, or milder settings.",
          time, path.string(), report.step);
    }
  }

  report.diverged = std::ranges::count(log.diverged(), 1);
  report.violations = find_violations(scenario, log.trajectory(), request);
  NamedArrays further;
  if (robots > 1) {
    further["diverged"] = Array({robots}, log.diverged());
    further["payload"] = Array({robots}, ensemble.payloads());
    further["gain"] = Array({robots}, ensemble.gains());
  }
  report.warnings = write_trajectory(path, scenario.workspace, scenario.workspace.moving_joints(),
                                     log.trajectory(), false, std::move(further));
  return report;
}

}  // namespace kinescope
