#include "engine/planning/mppi_controller.hpp"

#include "engine/motion/gripper.hpp"
#include "engine/motion/ground_rules.hpp"
#include "kernels/planning/quest.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::planning {
namespace {

constexpr double at_rest = 1e-9;

/// Hinges and sliders of the group are driven. One that is past a stop may get no worse.
std::vector<ServoLimits> servo_limits(const Workspace& workspace, const std::vector<Limits>& limits,
                                      const std::vector<double>& q) {
  constexpr double no_stop = 1e6;
  const Tree& tree = workspace.robot->tree;
  const std::vector<int> moving = workspace.moving_joints();
  std::vector<ServoLimits> all(q.size());
  for (size_t i = 0; i < q.size(); ++i) all[i] = {q[i], q[i]};
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() > 1) continue;
    const Limits& given = limits[joint.v_index];
    ServoLimits& own = all[joint.q_index];
    own = {own.lower, own.upper, given.velocity, given.acceleration, given.effort};
    if (std::ranges::count(moving, link) == 0) continue;
    own.lower = std::min(own.lower, std::max(given.lower, -no_stop));
    own.upper = std::max(own.upper, std::min(given.upper, no_stop));
  }
  return all;
}

/// A gripper gets no noise, as it may be holding something.
std::vector<double> spreads_of(const Workspace& workspace, const std::vector<ServoLimits>& all) {
  std::vector<double> spreads(all.size());
  for (size_t i = 0; i < all.size(); ++i)
    spreads[i] = std::min((all[i].upper - all[i].lower) / 3, 1.5);
  for (const int link : gripper_joints(workspace))
    spreads[workspace.robot->tree.links[link].joint.q_index] = 0;
  return spreads;
}

/// That the slowest joint takes from rest to rest, over half its range or 2 radians.
double move_seconds(const std::vector<ServoLimits>& all) {
  double most = 1;
  for (const auto& [lower, upper, velocity, acceleration, effort] : all) {
    const double way = std::min((upper - lower) / 2, 2.0);
    const double peak = std::min(std::sqrt(way * acceleration), velocity);
    if (way > 0) most = std::max(most, way / peak + peak / acceleration);
  }
  return most;
}

}  // namespace

MppiSizes mppi_sizes(const PlanningSetup& setup, Device device) {
  const MppiSizes usual = device == Device::cuda ? MppiSizes{8192, 50} : MppiSizes{256, 32};
  const MppiSizes sizes{setup.rollouts.value_or(usual.rollouts),
                        setup.horizon.value_or(usual.horizon)};
  const auto check = [&](size_t MppiSizes::* size, const char* what) {
    if (sizes.*size >= least_mppi_sizes.*size && sizes.*size <= most_mppi_sizes.*size) return;
    throw Error("MPPI takes from {} to {} {}, not {}.", least_mppi_sizes.*size,
                most_mppi_sizes.*size, what, sizes.*size);
  };
  check(&MppiSizes::rollouts, "rollouts");
  check(&MppiSizes::horizon, "steps in its horizon");
  return sizes;
}

MppiController::MppiController(const Workspace& workspace, const KernelConfig& config)
    : mppi_(workspace.tree(), config),
      plant_(workspace.tree(), {.threads = 1}),
      kernels_(workspace, {.threads = 1}) {}

void MppiController::reset(const std::vector<double>& q, unsigned seed,
                           std::optional<double> tick) {
  now_ = {q, std::vector<double>(q.size())};
  escape_.clear();
  hazards_.forget();
  tick_ = tick;
  passed_.reset();
  phase_ = frames_ = 0;
  seed_ = seed;
}

void MppiController::follow(const Workspace& workspace, std::shared_ptr<const World> world,
                            std::vector<double> goal) {
  kernels_.apply_setup(workspace);
  task_ = {kernels_.tree(),
           servo_limits(workspace, GroundRules(workspace, kernels_).limits, now_.q),
           std::move(goal)};
  for (size_t i = 0; i < task_.goal.size(); ++i)
    task_.goal[i] = std::clamp(task_.goal[i], task_.limits[i].lower, task_.limits[i].upper);
  move_seconds_ = move_seconds(task_.limits);
  spreads_ = spreads_of(workspace, task_.limits);
  world_ = std::move(world);
  checker_.follow(task_.tree, world_);
  is_goal_free_ = !checker_.first_obstruction(task_.goal);
  is_aimed_ = false;
}

double MppiController::distance() const { return joint_distance(now_.q, task_.goal); }

Nearest MppiController::nearest() {
  if (checker_.world() != world_) checker_.follow(world_);
  return checker_.nearest(now_.q)[0];
}

/// A horizon of 25 to 50 steps lasts a little longer than a wide move. Others look less far, or
/// further.
double MppiController::step_seconds(size_t horizon) const {
  const double seconds = 1.4 * move_seconds_ / std::clamp<size_t>(horizon, 25, 50);
  return tick_ ? std::max(std::round(seconds / *tick_), 1.0) * *tick_ : seconds;
}

size_t MppiController::ticks_a_step(size_t horizon) const {
  return std::lround(step_seconds(horizon) / tick_seconds(horizon));
}

Servo::Law MppiController::law(size_t horizon) const {
  const double step = step_seconds(horizon);
  return {step, step};
}

MppiController::State MppiController::stepped(const State& from, std::span<const float> offset) {
  std::vector<double> wide(offset.begin(), offset.end());
  wide.resize(from.q.size());
  State next = from;
  plant_.step({from.q.data(), from.v.data(), wide.data(), next.q.data(), next.v.data(),
               next.measures.data()},
              1, Stream(Device::cpu));
  if (next.measures[Servo::speed] < at_rest) std::ranges::fill(next.v, 0);
  return next;
}

std::optional<MppiController::Course> MppiController::safe_course(std::span<const float> plan,
                                                                  size_t horizon, size_t ticks) {
  const double tick = tick_seconds(horizon);
  const size_t width = now_.q.size();
  Course course{now_};
  plant_.set(task_, {tick, law(horizon).lag});
  for (size_t i = 0; i < ticks; ++i) {
    const size_t step = std::min((phase_ + i) / ticks_a_step(horizon), horizon - 1);
    course.push_back(stepped(course.back(), plan.subspan(step * width, width)));
  }
  plant_.set(task_, {tick, tick, true});
  do {
    if (course.size() > ticks + 4 * move_seconds_ / tick) return std::nullopt;
    course.push_back(stepped(course.back()));
  } while (!(course.back().measures[Servo::strain] < at_rest &&
             course.back().measures[Servo::speed] < at_rest));

  // A robot that is overloaded where it stands may move if that gets no worse.
  const State standing{now_.q, std::vector<double>(width)};
  const double excused = std::max(stepped(standing).measures[Servo::breach], 1e-9);
  std::vector<double> rows;
  for (const State& state : course) rows.insert(rows.end(), state.q.begin(), state.q.end());
  course.erase(course.begin());
  const auto breaches = [&](const State& state) { return state.measures[Servo::breach] > excused; };
  if (std::ranges::any_of(course, breaches)) return std::nullopt;
  const std::optional<Obstruction> obstruction = checker_.first_obstruction(rows);
  if (!obstruction) return course;
  std::vector<double>& q = touch_.emplace(width);
  for (size_t i = 0, first = obstruction->motion * width; i < width; ++i)
    q[i] = std::lerp(rows[first + i], rows[first + width + i], obstruction->share);
  return std::nullopt;
}

std::optional<MppiController::Frame> MppiController::advance(MppiSizes sizes, size_t ticks,
                                                             size_t shown,
                                                             const Mppi::IsOver& is_over) {
  const size_t horizon = sizes.horizon;
  const double tick = tick_seconds(horizon);
  const size_t step_ticks = ticks_a_step(horizon);
  phase_ %= step_ticks;
  if (hazards_.follow(world_, ticks * tick)) is_aimed_ = false;
  if (hazards_.excuse_overlaps(task_.tree, now_.q)) is_aimed_ = false;
  if (!std::exchange(is_aimed_, true)) {
    Hazards hazards = hazards_.hazards();
    hazards.is_goal_free = is_goal_free_;
    mppi_.aim(task_, spreads_, hazards);
  }
  const double began = profiler::now();
  std::optional<Mppi::Outlook> outlook =
      mppi_.improve({sizes, now_.q, now_.v, hazards_.walls(), law(horizon),
                     (step_ticks - phase_) * tick, passed_, seed_, frames_, shown},
                    is_over);
  if (!outlook) return std::nullopt;
  Frame frame{.outlook = *std::move(outlook), .sampling_seconds = profiler::now() - began};

  // What has been pushed into the robot cannot be allowed to hold it there.
  if (checker_.world() != world_) checker_.follow(world_);
  for (const PartPair& pair : checker_.grazes(now_.q)) checker_.stop_checking(pair);

  // Where the plan turns, braking straight away may be unsafe though braking later is not.
  std::optional<Course> course;
  touch_.reset();
  for (const size_t steps : {size_t{0}, horizon / 8, horizon / 3}) {
    if (!course) course = safe_course(frame.outlook.plan, horizon, ticks + steps * step_ticks);
  }
  frame.is_vetoed = !course;
  if (!course && touch_)
    hazards_.add_wall({*touch_, checker_.nearest(*touch_)[0].gradient}, seconds_ahead(horizon));
  if (!course) course = safe_course({}, horizon, 0);
  if (course) escape_ = *std::move(course);

  for (size_t i = 0; i < ticks; ++i) {
    if (i < escape_.size()) now_ = escape_[i];
    frame.way.insert(frame.way.end(), now_.q.begin(), now_.q.end());
  }
  escape_.erase(escape_.begin(), escape_.begin() + std::min(ticks, escape_.size()));
  passed_ = (phase_ + ticks) / step_ticks;
  phase_ = (phase_ + ticks) % step_ticks;
  ++frames_;
  return frame;
}

}  // namespace kinescope::planning
