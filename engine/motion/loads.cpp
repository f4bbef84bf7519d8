#include "engine/motion/loads.hpp"

#include <algorithm>
#include <numeric>

#include "engine/identification/unknowns.hpp"

namespace kinescope {
namespace {

/// A move that is timed by a torque limit stays just under it.
constexpr double saturated_share = 0.999;
constexpr size_t curve_points = 256;

/// Rows of each cause's torques, with the payload's for one kilogram.
using Terms = std::array<std::vector<double>, causes.size()>;

std::vector<double> minus(std::vector<double> from, const std::vector<double>& taken) {
  std::ranges::transform(from, taken, from.begin(), std::minus());
  return from;
}

Terms terms_of(Workspace workspace, MotionKernels& kernels, std::span<const double> q,
               std::span<const double> v, std::span<const double> a) {
  const std::vector<double> zeros(v.size());
  workspace.setup.payload = 1;
  kernels.apply_setup(workspace);
  const std::vector<double> loaded = kernels.torques(q, v, a);
  workspace.setup.payload = 0;
  kernels.apply_setup(workspace);
  const std::vector<double> bare = kernels.torques(q, v, a);
  const std::vector<double> coasting = kernels.torques(q, v, zeros);
  const std::vector<double> resting = kernels.torques(q, zeros, zeros);

  std::vector<double> directions(v.size());
  // Rounding leaves a joint at rest with a trace of speed.
  std::ranges::transform(v, directions.begin(), [](double speed) {
    return std::abs(speed) < 1e-9 ? 0 : std::copysign(1.0, speed);
  });
  std::vector<double> friction = zeros;
  identification::add_losses(kernels.tree(), v, directions, friction);
  std::vector<double> wrench = zeros;
  kernels.add_wrench(q, wrench);
  return {minus(resting, wrench),
          minus(loaded, bare),
          minus(bare, coasting),
          minus(coasting, resting),
          friction,
          wrench};
}

/// `load` has the payload's part for one kilogram.
void take_in(JointLoads& joint, Load load, double payload, bool begins_stretch) {
  double& carried = load.parts[static_cast<size_t>(Cause::payload)];
  const double per_kilogram = std::exchange(carried, 0);
  if (const double bare = load.total(); std::abs(bare) > joint.limit) {
    joint.most_payload = 0;
  } else if (std::abs(per_kilogram) > 1e-6) {
    const double room = joint.limit - (per_kilogram < 0 ? -bare : bare);
    joint.most_payload = std::min(joint.most_payload, room / std::abs(per_kilogram));
  }
  carried = payload * per_kilogram;

  const double size = std::abs(load.total());
  if (joint.curve.empty() || size > std::abs(joint.peak.total())) joint.peak = load;
  if (!joint.saturation && size >= saturated_share * joint.limit) joint.saturation = load;
  if (begins_stretch) joint.curve.push_back(load);
  if (size > std::abs(joint.curve.back().total())) joint.curve.back() = load;
}

std::vector<JointLoads> motors_of(const Workspace& workspace) {
  const Robot& robot = *workspace.robot;
  if (!robot.has_inertia) throw Error("Torques are unknown: {} has no inertias.", robot.name);
  const std::vector<Limits> limits = workspace.limits();
  std::vector<JointLoads> joints;
  for (const int link : robot.tree.independent_joints()) {
    if (robot.tree.links[link].joint.type == JointType::floating) continue;
    for (const Coordinate& coordinate : velocity_coordinates(robot.tree, std::array{link}))
      joints.push_back({link, coordinate, limits[coordinate.index].effort});
  }
  if (joints.empty()) throw Error("{} has no motors.", robot.name);
  return joints;
}

/// A move is sampled as a log is, so that one way serves both.
std::shared_ptr<const Log> rows_of(const Workspace& workspace, const TimedMove& timed) {
  if (timed.log) return timed.log;
  const Tree& tree = workspace.robot->tree;
  const size_t count = 1 + 2048 * (1 + workspace.move.waypoints.size() / 8);
  auto rows = std::make_shared<Log>();
  rows->time = even_times(0, timed.duration(), count);
  rows->q.resize(count * tree.position_count);
  rows->v = rows->a = std::vector<double>(count * tree.velocity_count);
  timed.sample(tree, rows->time, {rows->q, rows->v, rows->a, count});
  return rows;
}

std::string_view phrase_for(Cause cause) {
  return std::array{"the robot's own weight",          "the payload", "accelerating the robot",
                    "Coriolis and centrifugal forces", "friction",    "the wrench on the tool"}
      [static_cast<size_t>(cause)];
}

}  // namespace

double Load::total() const { return std::accumulate(parts.begin(), parts.end(), 0.0); }

Cause Load::chief_cause() const {
  return std::ranges::max(causes, {}, [&](Cause cause) { return (*this)[cause] * total(); });
}

std::vector<JointLoads> loads_of(const Workspace& workspace, const TimedMove& timed, int threads) {
  constexpr size_t batch = 8192;
  std::vector<JointLoads> joints = motors_of(workspace);
  MotionKernels kernels(workspace, {.threads = threads, .batch = batch});
  const std::shared_ptr<const Log> rows = rows_of(workspace, timed);
  const size_t count = rows->time.size();
  const size_t stretch = std::max<size_t>(count / curve_points, 1);
  const size_t width = kernels.tree().velocity_count;
  for (size_t first = 0; first < count; first += batch) {
    const size_t taken = std::min(batch, count - first);
    const auto part = [&](const std::vector<double>& all) {
      const size_t columns = all.size() / count;
      return std::span(all).subspan(first * columns, taken * columns);
    };
    const Terms terms = terms_of(workspace, kernels, part(rows->q), part(rows->v), part(rows->a));
    for (size_t row = 0; row < taken; ++row) {
      for (JointLoads& joint : joints) {
        Load load{rows->time[first + row] - rows->time[0]};
        for (size_t k = 0; k < terms.size(); ++k)
          load.parts[k] = terms[k][row * width + joint.coordinate.index];
        take_in(joint, load, workspace.setup.payload, (first + row) % stretch == 0);
      }
    }
  }
  std::ranges::stable_sort(joints, {}, [](const JointLoads& joint) {
    return std::tuple(joint.limit == unlimited,
                      joint.saturation ? joint.saturation->time : unlimited, -joint.share());
  });
  return joints;
}

std::string verdict_of(std::span<const JointLoads> joints) {
  const JointLoads& first = joints.front();
  if (first.limit == unlimited) return "No joint has a torque limit, so none can saturate.";
  const Load& crux = first.crux();
  const std::string_view why = phrase_for(crux.chief_cause());
  if (first.saturation) {
    return formatted(
        "{} saturates first, at {:.2f} s, chiefly from {}. It peaks at {:.0f}% of its limit.",
        first.coordinate.name, crux.time, why, 100 * first.share());
  }
  std::string text = formatted(
      "No joint saturates. {} comes nearest, with {:.0f}% of its limit at {:.2f} s, chiefly from "
      "{}.",
      first.coordinate.name, 100 * first.share(), crux.time, why);
  const JointLoads& weakest = *std::ranges::min_element(joints, {}, &JointLoads::most_payload);
  if (weakest.most_payload < unlimited) {
    text += formatted(" With more payload, {} saturates first, at {:.3g} kg.",
                      weakest.coordinate.name, weakest.most_payload);
  }
  return text;
}

}  // namespace kinescope
