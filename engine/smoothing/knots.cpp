#include "engine/smoothing/knots.hpp"

#include <numeric>

#include "engine/motion/course.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/motion/instant.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope::smoothing {
namespace {

/// At the usual weights, this makes a log lose what is quicker than about 3 Hz.
constexpr double seconds_a_span = 0.2;

/// For each leg. Zero for one that is left as it is.
std::vector<double> spans_of(const Workspace& workspace, const TimedMove& timed) {
  if (timed.log) return {std::max(timed.duration() / seconds_a_span, 1e-3)};
  const std::vector<JointRecord> joints = joints_to_smooth(workspace);
  std::vector<double> spans;
  for (const Stretch& stretch : stretches_of(poses_of(workspace.move))) {
    const bool travels = std::ranges::any_of(joints, [&](const JointRecord& joint) {
      return joint.dodges && std::ranges::any_of(stretch.poses, [&](const auto& pose) {
               return std::abs(pose[joint.q_index] - stretch.poses[0][joint.q_index]) > 1e-9;
             });
    });
    spans.push_back(travels && stretch.route == Route::joint ? stretch.poses.size() - 1 : 0);
  }
  return spans;
}

void add_knot(std::span<const double> q, const KnotRecord& record, Knots& knots) {
  for (auto* rows : {&knots.q, &knots.reference}) rows->insert(rows->end(), q.begin(), q.end());
  knots.records.push_back(record);
}

void lay_leg(const Path& path, double spans, size_t gaps, Knots& knots) {
  const size_t first = knots.count() - 1;
  for (size_t i = 1; i <= gaps; ++i)
    add_knot(path.position_at(1.0 * i / gaps), {i < gaps ? spans / gaps : 0}, knots);
  const std::vector<double>& passes = path.passes();
  for (size_t i = 0; i < passes.size(); ++i) {
    const size_t knot = first + std::lround(passes[i] * gaps);
    if (knots.records[knot].spacing == 0) continue;
    // Waypoints within a radian share a pull, so that the tool strays alike however many there are.
    const std::vector<double> q = path.position_at(passes[i]);
    const auto gap_to = [&](double s) { return knots.distance(q, path.position_at(s)); };
    const double gap = std::midpoint(gap_to(i > 0 ? passes[i - 1] : 0),
                                     gap_to(i + 1 < passes.size() ? passes[i + 1] : 1));
    knots.records[knot].anchoring = std::clamp(gap, 0.01, 1.0);
    std::ranges::copy(q, &knots.reference[knot * knots.positions]);
  }
}

/// Noise can put a log's end just past a stop that the joint rests on.
std::vector<double> within_stops(const Knots& knots, std::vector<double> q) {
  for (const JointRecord& joint : knots.joints) {
    const double legal = std::clamp(q[joint.q_index], joint.lower, joint.upper);
    if (std::abs(legal - q[joint.q_index]) < std::min(0.02 * (joint.upper - joint.lower), 0.02))
      q[joint.q_index] = legal;
  }
  return q;
}

/// Each knot has the mean of the rows around it, so that every row's noise is averaged away.
void lay_log(const Workspace& workspace, const TimedMove& timed, size_t gaps, Knots& knots) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<Coordinate> moving = position_coordinates(tree, workspace.moving_joints());
  const double gap = timed.duration() / gaps;
  const size_t samples = timed.log->time.size() / gaps + 1;
  const double spacing = knots.spans / gaps;
  std::vector<double> times(samples), rows(samples * knots.positions);
  std::vector<double> unused(samples * tree.velocity_count);
  for (size_t i = 1; i <= gaps; ++i) {
    const std::vector<double> logged =
        i < gaps ? configuration_at(timed, tree, i * gap) : within_stops(knots, timed.goal);
    std::vector<double> q = timed.start;
    for (const Coordinate& coordinate : moving) q[coordinate.index] = logged[coordinate.index];
    dynamics::align_quaternions(tree, knots.row(i - 1), q);
    if (i == gaps) return add_knot(q, {}, knots);
    for (size_t k = 0; k < samples; ++k) times[k] = (i - 0.5 + (k + 0.5) / samples) * gap;
    timed.sample(tree, times, {rows, unused, unused, samples});
    for (const JointRecord& joint : knots.joints) {
      double sum = 0;
      for (size_t k = 0; k < samples; ++k) sum += rows[k * knots.positions + joint.q_index];
      q[joint.q_index] = sum / samples;
    }
    add_knot(q, {spacing, spacing}, knots);
  }
}

}  // namespace

double Knots::distance(std::span<const double> from, std::span<const double> to) const {
  double squares = 0;
  for (size_t k = 0; k < positions; ++k) squares += std::pow(scales[k] * (to[k] - from[k]), 2);
  return std::sqrt(squares);
}

std::vector<JointRecord> joints_to_smooth(const Workspace& workspace) {
  const Tree& tree = workspace.robot->tree;
  const std::vector<Limits> limits = workspace.limits();
  const std::vector<int> gripper = gripper_joints(workspace);
  std::vector<JointRecord> joints;
  for (const int link : workspace.moving_joints()) {
    const Joint& joint = tree.links[link].joint;
    const bool is_given = !workspace.log || std::ranges::count(workspace.log->joints, link) > 0;
    if (joint.velocity_count() != 1 || !is_given) continue;
    // So long as the tool keeps its pose, an arm's spare joints may take a smoother way.
    const bool is_spare = !workspace.log && carries(tree, link, workspace.setup.tool);
    joints.push_back({joint.q_index, joint.v_index, limits[joint.v_index].lower,
                      limits[joint.v_index].upper, is_spare ? 0.2 : 1,
                      std::ranges::count(gripper, link) == 0});
  }
  if (joints.empty()) {
    throw Error("There is nothing to smooth: no hinge or slider of {} moves in this group{}.",
                workspace.robot->name, workspace.log ? " and log" : "");
  }
  return joints;
}

size_t fewest_knots(const Workspace& workspace, const TimedMove& timed) {
  const std::vector<double> spans = spans_of(workspace, timed);
  return 1 + std::clamp(std::ceil(knots_a_span * std::reduce(spans.begin(), spans.end())),
                        knots_a_span, 1e15);
}

Knots lay_knots(const Workspace& workspace, const TimedMove& timed, size_t count) {
  const std::vector<double> spans = spans_of(workspace, timed);
  Knots knots{.positions = timed.start.size(),
              .joints = joints_to_smooth(workspace),
              .spans = std::reduce(spans.begin(), spans.end())};
  knots.scales.assign(knots.positions, 1);
  for (const JointRecord& joint : knots.joints) {
    if (!joint.dodges)
      knots.scales[joint.q_index] = std::clamp(0.25 / (joint.upper - joint.lower), 1.0, 100.0);
  }
  add_knot(timed.log ? within_stops(knots, timed.start) : timed.start, {}, knots);
  if (timed.log) {
    lay_log(workspace, timed, count - 1, knots);
    knots.legs.emplace_back(0, count - 1, &timed.stages[0].scene).end.q = knots.point(count - 1);
  }
  const std::vector<Waypoint> poses = poses_of(workspace.move);
  for (size_t i = 0, pose = 0; i < timed.legs.size(); ++i) {
    do ++pose;
    while (!stops_at(poses, pose));
    const size_t first = knots.count() - 1;
    const size_t gaps = spans[i] > 0 ? std::ceil((count - 1) * spans[i] / knots.spans) : 1;
    lay_leg(timed.legs[i].leg->path, spans[i], gaps, knots);
    knots.legs.push_back({first, first + gaps, &timed.scene_at(timed.legs[i].begin), poses[pose]});
  }
  // A stop that is out of range cannot be helped, and the way to it must not be bent for that.
  for (JointRecord& joint : knots.joints) {
    for (size_t knot = 0; knot < knots.count(); ++knot) {
      if (knots.records[knot].spacing > 0) continue;
      joint.lower = std::min(joint.lower, knots.row(knot)[joint.q_index]);
      joint.upper = std::max(joint.upper, knots.row(knot)[joint.q_index]);
    }
  }
  return knots;
}

void begin_from(const Knots& coarse, const Tree& tree, Knots& fine) {
  for (size_t i = 0; i < fine.legs.size(); ++i) {
    Path::Points points;
    for (size_t knot = coarse.legs[i].first; knot <= coarse.legs[i].last; ++knot)
      points.push_back(coarse.point(knot));
    const Path path = Path::along(tree, std::move(points));
    const KnotLeg& leg = fine.legs[i];
    for (size_t knot = leg.first + 1; knot < leg.last; ++knot) {
      const auto q = path.position_at(1.0 * (knot - leg.first) / (leg.last - leg.first));
      for (const JointRecord& joint : fine.joints)
        fine.q[knot * fine.positions + joint.q_index] = q[joint.q_index];
    }
  }
}

}  // namespace kinescope::smoothing
