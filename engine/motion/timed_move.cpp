#include "engine/motion/timed_move.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr double position_tolerance = 1e-6;
constexpr double relative_tolerance = 1e-6;
/// Covers what torque can do between the survey's points.
constexpr double torque_margin = 1e-4;
/// Setting off takes a little torque before it relieves any.
constexpr double overload_allowance = 0.01;
constexpr double duration_floor = 0.01;
constexpr double samples_a_second = 100;

struct Rate {
  Quantity quantity;
  int order;
  double Limits::* limit;
  /// Where no file gives a limit. Each is under what MoveIt allows any joint of the Panda.
  double angular_default;
  double linear_default;
};

constexpr std::array<Rate, 3> rates{{{Quantity::velocity, 1, &Limits::velocity, 1, 0.25},
                                     {Quantity::acceleration, 2, &Limits::acceleration, 1.5, 0.5},
                                     {Quantity::jerk, 3, &Limits::jerk, 15, 5}}};

class Timing {
 public:
  Timing(const Workspace& workspace, Survey& survey)
      : robot_(*workspace.robot),
        setup_(workspace.setup),
        move_(workspace.move),
        moving_(workspace.moving_joints()),
        coordinates_(velocity_coordinates(robot_.tree, robot_.tree.independent_joints())),
        survey_(survey),
        timed_{
            .line = {move_.start, move_.goal,
                     move_.method == Pacing::cubic ? TimeScaling::cubic : TimeScaling::quintic}} {}

  TimedMove run(MotionKernels& kernels) {
    hold_other_joints();
    set_limits();
    survey_.measure(robot_.tree, timed_.line, kernels);
    if (robot_.has_inertia) excuse_overloaded_starts();
    find_shortest_duration();
    const double duration = timed_.line.duration =
        move_.duration.value_or(timed_.shortest_duration);
    timed_.samples = move_.samples.value_or(
        1 + std::max(1.0, std::min(std::ceil(duration * samples_a_second - 1e-6), 1e15)));

    for (const int link : moving_) check_position(robot_.tree.links[link].joint);
    for (const Coordinate& coordinate : coordinates_) check_rates(coordinate);
    note_torques();
    return std::move(timed_);
  }

 private:
  void hold_other_joints() {
    Line& line = timed_.line;
    const std::vector<double> legal = clamped(robot_, line.start);
    std::vector<int> held;
    std::ranges::set_difference(robot_.tree.independent_joints(), moving_,
                                std::back_inserter(held));
    std::vector<std::string> unmoved;
    for (const auto& [i, name, is_length] : position_coordinates(robot_.tree, held)) {
      if (std::abs(line.goal[i] - line.start[i]) > position_tolerance) unmoved.push_back(name);
      if (std::abs(legal[i] - line.start[i]) > position_tolerance) {
        timed_.notes.push_back(
            std::format("{} is outside the group, and is held at its limit of {:g}, not at {:g}.",
                        name, legal[i], line.start[i]));
      }
      line.start[i] = line.goal[i] = legal[i];
    }
    if (unmoved.empty()) return;
    timed_.notes.push_back(std::format(
        "These are outside the group, and do not go to their goals: {}.", join(unmoved)));
  }

  const Joint& joint_of(const Coordinate& coordinate) const {
    return std::ranges::find_if(robot_.tree.links,
                                [&](const Link& link) {
                                  return link.joint.independent() &&
                                         coordinate.index <
                                             link.joint.v_index + link.joint.velocity_count();
                                })
        ->joint;
  }

  /// A joint that gravity overloads at the start is held to that load, if the move relieves it or
  /// is another group's.
  void excuse_overloaded_starts() {
    const auto moving = velocity_coordinates(robot_.tree, moving_);
    for (const Coordinate& coordinate : coordinates_) {
      double& limit = timed_.limits[coordinate.index].effort;
      const auto [at_start, at_goal] = survey_.resting_torques(coordinate.index);
      const bool moves = std::ranges::count(moving, coordinate.index, &Coordinate::index) > 0;
      if (at_start < limit || (moves && at_goal >= limit)) continue;
      timed_.notes.push_back(std::format(
          "{} starts with a load of {:.4g} {}, over its limit of {:g}.", coordinate.name, at_start,
          unit_of(Quantity::torque, coordinate.is_length), limit));
      limit = at_start * (1 + overload_allowance);
    }
  }

  void set_limits() {
    timed_.limits = robot_.limits;
    for (const Coordinate& coordinate : coordinates_) {
      for (const Rate& rate : rates) {
        double& limit = timed_.limits[coordinate.index].*rate.limit;
        if (limit == unlimited)
          limit = coordinate.is_length ? rate.linear_default : rate.angular_default;
        limit *= move_.speed;
      }
    }
  }

  void find_shortest_duration() {
    timed_.shortest_duration = duration_floor;
    for (const Coordinate& coordinate : coordinates_) {
      const Limits& limits = timed_.limits[coordinate.index];
      const auto require = [&](double duration, Quantity quantity) {
        if (duration <= timed_.shortest_duration) return;
        timed_.shortest_duration = duration;
        timed_.bottleneck = std::format("{} of {}", to_string(quantity), coordinate.name);
      };
      for (const Rate& rate : rates) {
        const double excess =
            survey_.peak_rate(coordinate.index, rate.order, 1) / limits.*rate.limit;
        require(std::pow(excess, 1.0 / rate.order), rate.quantity);
      }
      if (!robot_.has_inertia) continue;
      require(survey_.duration_for_torque(coordinate.index, limits.effort * (1 - torque_margin))
                  .value_or(0),
              Quantity::torque);
    }
  }

  /// A line only moves one way, so its ends decide.
  void check_position(const Joint& joint) {
    if (joint.velocity_count() != 1) return;
    const Limits& limits = timed_.limits[joint.v_index];
    const double start = timed_.line.start[joint.q_index];
    const double goal = timed_.line.goal[joint.q_index];
    const std::string range = std::format("{:g} to {:g} {}", limits.lower, limits.upper,
                                          unit_of(Quantity::position, !joint.is_hinge()));
    if (goal < std::min(limits.lower, start) - position_tolerance ||
        goal > std::max(limits.upper, start) + position_tolerance) {
      timed_.violations.push_back(
          {joint.v_index, Quantity::position,
           std::format("{}: position {:g}{} is outside its limits, {}.", joint.name, goal,
                       joint.is_hinge() ? std::format(" ({:.1f}°)", glm::degrees(goal)) : "",
                       range)});
    } else if (start < limits.lower - position_tolerance ||
               start > limits.upper + position_tolerance) {
      timed_.notes.push_back(
          std::format("{} starts at {:g}, outside its limits of {}, and gets no worse.", joint.name,
                      start, range));
    }
  }

  void check_rates(const Coordinate& coordinate) {
    const Limits& limits = timed_.limits[coordinate.index];
    const auto check = [&](Quantity quantity, double peak, double limit, std::string_view remark) {
      if (peak <= limit * (1 + relative_tolerance)) return;
      timed_.violations.push_back(
          {coordinate.index, quantity,
           std::format("{}: {} reaches {:.5g} {}, over its limit of {:.5g}{}.", coordinate.name,
                       to_string(quantity), peak, unit_of(quantity, coordinate.is_length), limit,
                       remark)});
    };
    const double duration = timed_.line.duration;
    for (const Rate& rate : rates) {
      const bool is_default = robot_.limits[coordinate.index].*rate.limit == unlimited;
      check(rate.quantity, survey_.peak_rate(coordinate.index, rate.order, duration),
            limits.*rate.limit,
            !is_default                                 ? ""
            : joint_of(coordinate).velocity_count() > 1 ? " (a default)"
                                                        : " (a default; a limits file sets it)");
    }
    if (!robot_.has_inertia) return;
    const bool is_static = !survey_.duration_for_torque(coordinate.index, limits.effort);
    check(Quantity::torque, survey_.peak_torque(coordinate.index, duration), limits.effort,
          is_static ? " (gravity alone is too much)" : "");
  }

  void note_torques() {
    if (setup_.payload > 0) {
      timed_.notes.push_back(std::format("The payload of {:g} kg is at {}.", setup_.payload,
                                         robot_.tree.links[setup_.tool].name));
    }
    if (!robot_.has_inertia) {
      timed_.notes.emplace_back("Torques are unknown and unchecked: the model has no inertias.");
    } else if (robot_.tree.floats()) {
      timed_.notes.emplace_back(
          "Torques are for a suspended robot: no contacts are given, so the base carries it.");
    }
  }

  const Robot& robot_;
  const Setup& setup_;
  const Move& move_;
  std::vector<int> moving_;
  std::vector<Coordinate> coordinates_;
  Survey& survey_;
  TimedMove timed_;
};

}  // namespace

std::string_view to_string(Quantity quantity) {
  return std::array{"position", "velocity", "acceleration", "jerk",
                    "torque"}[static_cast<size_t>(quantity)];
}

std::string unit_of(Quantity quantity, bool is_length) {
  if (quantity == Quantity::torque) return is_length ? "N" : "N·m";
  return std::string(is_length ? "m" : "rad") +
         std::array{"", "/s", "/s²", "/s³"}[static_cast<size_t>(quantity)];
}

bool TimedMove::violates(const Joint& joint, std::optional<Quantity> quantity) const {
  return std::ranges::any_of(violations, [&](const Violation& violation) {
    const int k = violation.coordinate - joint.v_index;
    return k >= 0 && k < joint.velocity_count() &&
           violation.quantity == quantity.value_or(violation.quantity);
  });
}

TimedMove time_move(const Workspace& workspace, MotionKernels& kernels, Survey& survey) {
  const Move& move = workspace.move;
  if (!(move.speed >= 1e-6 && move.speed <= 1)) {
    throw Error("A speed of {:g} is not possible: it is a fraction above 0, and at most 1.",
                move.speed);
  }
  if (move.duration && !(*move.duration >= least_duration && *move.duration <= most_duration)) {
    throw Error("A duration of {:g} s is not possible: it is from {:g} to {:g} s.", *move.duration,
                least_duration, most_duration);
  }
  return Timing(workspace, survey).run(kernels);
}

}  // namespace kinescope
