#include "engine/motion/move_timer.hpp"

#include <algorithm>
#include <cmath>

#include "engine/motion/ground_rules.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

KernelConfig on_cpu(KernelConfig config) {
  config.device = Device::cpu;
  config.batch = 1024;
  return config;
}

void check_settings(const Move& move) {
  if (!(move.speed >= 1e-6 && move.speed <= 1)) {
    throw Error("A speed of {:g} is not possible: it is a fraction above 0, and at most 1.",
                move.speed);
  }
  if (move.duration && !(*move.duration >= least_duration && *move.duration <= most_duration)) {
    throw Error("A duration of {:g} s is not possible: it is from {:g} to {:g} s.", *move.duration,
                least_duration, most_duration);
  }
  if (move.waypoints.size() > most_waypoints)
    throw Error("A move has up to {} waypoints, not {}.", most_waypoints, move.waypoints.size());
}

/// A duration that is asked for slows or hurries every leg alike, and leaves the pauses.
void schedule(const std::vector<double>& pauses, std::optional<double> duration, TimedMove& timed) {
  double moving = 0;
  double resting = 0;
  for (size_t i = 0; i < timed.legs.size(); ++i) {
    moving += timed.legs[i].leg->shortest_duration;
    resting += pauses[i];
  }
  timed.shortest_duration = moving + resting;
  if (duration && resting > 0 && *duration - resting < 1e-3) {
    timed.violations.push_back({.quantity = Quantity::velocity,
                                .text = formatted("The pauses take {:g} s, which leaves no time "
                                                  "to move in a duration of {:g} s.",
                                                  resting, *duration)});
    duration.reset();
  }
  const double stretch = duration ? (*duration - resting) / moving : 1;
  timed.arrivals = {0};
  for (size_t i = 0; i < timed.legs.size(); ++i) {
    auto& [leg, begin, end] = timed.legs[i];
    begin = timed.arrivals.back() + pauses[i];
    end = duration && i + 1 == timed.legs.size() ? *duration
                                                 : begin + stretch * leg->shortest_duration;
    for (const double s : leg->path.passes())
      timed.arrivals.push_back(std::lerp(begin, end, leg->pace.share_at(s)));
    timed.arrivals.push_back(end);
  }
}

void check_limits(const Workspace& workspace, const MotionKernels& kernels, TimedMove& timed) {
  const Tree& tree = workspace.robot->tree;
  for (const TimedLeg& one : timed.legs) {
    for (const Violation& stray : one.leg->strays) {
      if (std::ranges::count(timed.violations, stray.coordinate, &Violation::coordinate) == 0)
        timed.violations.push_back(stray);
    }
  }
  const std::vector<Limits> given = workspace.limits();
  for (const Coordinate& coordinate : velocity_coordinates(tree, tree.independent_joints())) {
    const int k = coordinate.index;
    for (const Quantity quantity :
         {Quantity::velocity, Quantity::acceleration, Quantity::jerk, Quantity::torque}) {
      const double limit = timed.limits[k].*limit_on(quantity);
      const double peak = limit < unlimited ? timed.peak(k, quantity) : 0;
      if (!exceeds(peak, limit)) continue;
      const bool is_static =
          quantity == Quantity::torque && std::ranges::any_of(timed.legs, [&](const TimedLeg& one) {
            return !one.leg->survey.duration_for_torque(k, limit);
          });
      const bool is_default = given[k].*limit_on(quantity) == unlimited;
      timed.violations.push_back(over_limit(coordinate, quantity, peak, limit,
                                            is_static    ? resting_remark(kernels)
                                            : is_default ? " (a default, as none is given)"
                                                         : ""));
    }
  }
}

}  // namespace

MoveTimer::MoveTimer(const Workspace& workspace, KernelConfig config)
    : kernels_(workspace, on_cpu(std::move(config))) {}

Reach& MoveTimer::reach(const Workspace& workspace) {
  if (!reach_)
    reach_.emplace(kernels_.tree(), workspace.limits(), workspace.moving_joints(),
                   workspace.setup.tool);
  return *reach_;
}

const MoveTimer::Known& MoveTimer::leg_of(const Workspace& workspace, const Stretch& stretch,
                                          Pacing method) {
  Known& known = known_[{stretch, method}];
  if (known.leg) return known;
  const profiler::Range range(profiler::Domain::work, "time a leg");
  const std::vector<Limits>& limits = std::get<2>(conditions_);
  const Tree& tree = kernels_.tree();
  const auto path = [&] {
    if (stretch.route == Route::joint) return Path::through(tree, limits, stretch.poses);
    auto [knots, obstruction] = reach(workspace).track_line(stretch.poses[0], stretch.poses[1]);
    if (obstruction) {
      known.dead_end = {.place = obstruction->place,
                        .text = formatted("{}, {:.0f}% of the way along", obstruction->cause,
                                          100 * obstruction->share)};
    }
    knots.resize(std::max<size_t>(knots.size(), 2), knots.front());
    return Path::along(tree, std::move(knots));
  };
  known.leg = std::make_shared<Leg>(path(), method, limits, kernels_);
  return known;
}

TimedMove MoveTimer::time(const Workspace& workspace) {
  const Move& move = workspace.move;
  check_settings(move);
  kernels_.apply_setup(workspace);
  if (replay_ && replay_->log() != workspace.log) replay_.reset();
  if (workspace.log) {
    TimedMove replayed =
        (replay_ ? *replay_ : replay_.emplace(workspace.log)).check(workspace, kernels_);
    replayed.stages = {{0, workspace.scene}};
    return replayed;
  }
  auto [poses, limits, notes] = GroundRules(workspace, kernels_);
  const std::vector<Stretch> stretches = stretches_of(poses);

  const std::tuple now(workspace.setup, move.group, limits);
  const auto before = std::exchange(conditions_, now);
  if (before != now) known_.clear();
  if (std::get<Setup>(before) != workspace.setup || std::get<1>(before) != move.group)
    reach_.reset();
  std::erase_if(known_, [&](const auto& entry) {
    return std::ranges::count(stretches, entry.first.first) == 0;
  });

  TimedMove timed{.start = poses.front().q,
                  .goal = poses.back().q,
                  .stages = {{0, workspace.scene}},
                  .limits = std::move(limits),
                  .notes = std::move(notes)};
  std::vector<double> pauses;
  for (size_t pose = 0; const Stretch& stretch : stretches) {
    const auto& [leg, dead_end] = leg_of(workspace, stretch, move.method);
    timed.legs.push_back({leg});
    pauses.push_back(poses[pose].pause.value_or(0));
    pose += stretch.poses.size() - 1;
    if (!dead_end) continue;
    timed.dead_end = {pose, dead_end->place,
                      formatted("The line to {} {}.", pose_name(move, pose), dead_end->text)};
    timed.violations.push_back({.text = timed.dead_end->text});
    break;
  }
  schedule(pauses, timed.dead_end ? std::nullopt : move.duration, timed);
  if (timed.dead_end) timed.arrivals.pop_back();
  timed.bottleneck = std::ranges::max(timed.legs, {}, [](const TimedLeg& one) {
                       return one.leg->shortest_duration;
                     }).leg->bottleneck;
  constexpr double samples_a_second = 100;
  timed.samples = move.samples.value_or(
      1 + std::clamp(std::ceil(timed.duration() * samples_a_second - 1e-6), 1.0, 1e15));

  check_limits(workspace, kernels_, timed);
  collisions_.check(workspace, poses, timed);
  return timed;
}

}  // namespace kinescope
