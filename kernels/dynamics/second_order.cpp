#include "kernels/dynamics/second_order.hpp"

namespace kinescope::dynamics {
namespace {

using Change = SecondOrder::Change;
using trace::numbers_of;

template <class Value>
Value times(const Scalar& scale, Value value) {
  for (Scalar& number : numbers_of(value)) number = scale * number;
  return value;
}

Change operator+(Change a, Change b) {
  for (size_t k = 0; k < numbers_of(a).size(); ++k) numbers_of(a)[k] += numbers_of(b)[k];
  return a;
}

Scalar dot(Change a, Change b) {
  Scalar sum;
  for (size_t k = 0; k < numbers_of(a).size(); ++k) sum += numbers_of(a)[k] * numbers_of(b)[k];
  return sum;
}

Spatial force_for(const Composite& carried, const Change& change) {
  const Inertia& inertia = carried.inertia;
  return inertia * change.acceleration + carried.coriolis(change.spin) +
         -1 * force_of_field(change.whirl.tensor(), inertia.first, inertia.second.matrix()) +
         carried.load_slip(change.turn);
}

Change answer_of(const Spatial& motion, const Composite& carried) {
  Change answer;
  for (size_t k = 0; k < numbers_of(answer).size(); ++k) {
    Change unit;
    numbers_of(unit)[k] = 1;
    numbers_of(answer)[k] = dot(motion, force_for(carried, unit));
  }
  return answer;
}

/// In the order of their coordinates, so that followers' pairs come beside their leaders'.
std::vector<std::pair<int, int>> pairs_of(const Model& model) {
  std::vector<std::pair<int, int>> pairs;
  for (int j = 0; j < std::ssize(model.axes); ++j) {
    for (int k = 0; k < std::ssize(model.axes); ++k) pairs.emplace_back(j, k);
  }
  std::ranges::stable_sort(pairs, {}, [&](const auto& pair) {
    return std::pair(model.axes[pair.first].coordinate, model.axes[pair.second].coordinate);
  });
  return pairs;
}

std::vector<int> places_of(const Model& model, size_t pitch) {
  std::vector<int> places;
  for (const auto& [j, k] : pairs_of(model))
    places.push_back(model.axes[j].coordinate * pitch + model.axes[k].coordinate);
  return places;
}

}  // namespace

SecondOrder::SecondOrder(trace::Function& function, const Model& model, const JointSpace& space,
                         size_t pitch)
    : model_(model),
      pairs_(pairs_of(model)),
      axes_(space.axes()),
      sheet(function, axes_.size(), places_of(model, pitch)),
      first(sheet.key([&](size_t part) { return pairs_[part].first; })),
      second(sheet.key([&](size_t part) { return pairs_[part].second; })),
      outer(sheet.key([&](size_t part) {
        const auto [j, k] = pairs_[part];
        return carries(k, j) ? k : j;
      })),
      inner(sheet.key([&](size_t part) {
        const auto [j, k] = pairs_[part];
        return carries(k, j) ? j : k;
      })) {
  struct Terms {
    Spatial swing;
    Change answer;
  };
  const std::vector<Terms> terms = spread(model.team, axes_.size(), [&](const Lane& lane) {
    return Terms{space.carried_acceleration(lane),
                 answer_of(lane.of(axes_).motion, space.carried_by(lane))};
  });
  for (int k = 0; k < std::ssize(terms); ++k) {
    swings_.push_back(terms[k].swing);
    answers_.push_back(terms[k].answer);
    carried_.push_back(space.carried_by({.index = k}));
  }
}

Change SecondOrder::Cause::alone() const {
  return {.acceleration = acceleration, .spin = velocity.angular, .turn = crossing(motion.angular)};
}

Change SecondOrder::Cause::before(const Cause& further) const {
  return {.acceleration =
              cross_motion(acceleration, further.motion) + cross_motion(velocity, further.velocity),
          .spin = cross(velocity.angular, further.motion.angular),
          .turn = crossing(-further.motion.angular) * crossing(motion.angular)};
}

Change SecondOrder::Cause::with(const Cause& other) const {
  const auto& [drift, spin] = velocity;
  const auto& [other_drift, other_spin] = other.velocity;
  return {.acceleration = {cross(spin, other_drift) + cross(other_spin, drift)},
          .whirl = Moments::upper_of(dynamics::outer(spin, other_spin) +
                                     dynamics::outer(other_spin, spin))};
}

SecondOrder::Column SecondOrder::by_positions() {
  const Cause near = times(where_carries(outer, inner), position(outer));
  const Cause far = position(inner);
  const Composite carried = of(inner, carried_);
  const Change change = near.before(far) + near.with(far);
  Column column;
  column.sides[inner] = {change, force_for(carried, change) +
                                     cross_force(far.motion, force_for(carried, near.alone()))};
  Spatial& force = column.sides[outer].force;
  force = force + cross_force(near.motion, force_for(carried, far.alone()) +
                                               cross_force(far.motion, carried.force));
  return column;
}

SecondOrder::Column SecondOrder::by_position_and_velocity(Key position_axis, Key velocity_axis) {
  const Cause turning = position(position_axis);
  const Cause speeding = times(where_carries(outer, inner), velocity(velocity_axis));
  // A joint's velocity is in its child's frame, so its own position carries it.
  const Scalar turns_first = where_carries(position_axis, velocity_axis);
  const Change change = times(turns_first, turning.before(speeding)) +
                        times(1 - turns_first, speeding.before(turning)) + turning.with(speeding);
  const Composite carried = of(inner, carried_);
  Column column;
  column.sides[inner] = {change, force_for(carried, change)};
  Spatial& force = column.sides[position_axis].force;
  force = force + cross_force(turning.motion, force_for(carried, speeding.alone()));
  return column;
}

SecondOrder::Column SecondOrder::by_velocities() {
  const Cause near = times(where_carries(outer, inner), velocity(outer));
  const Cause far = velocity(inner);
  const Change change = times(where_bears(outer, inner), near.before(far)) + near.with(far);
  return {{{inner, {change, force_for(of(inner, carried_), change)}}}};
}

SecondOrder::Column SecondOrder::by_acceleration_and_position() {
  Column column;
  add_mass_change(column, second, where_bears(first, second) * of(first, axes_).motion,
                  where_carries(second, first) * of(first, answers_).acceleration);
  return column;
}

void SecondOrder::add_mass_change(Column& column, Key axis, const Spatial& before,
                                  const Spatial& beyond) {
  const Spatial motion = of(axis, axes_).motion;
  const Inertia inertia = of(axis, carried_).inertia;
  const Spatial acceleration = cross_motion(before, motion);
  auto& [change, force] = column.sides[axis];
  change.acceleration = change.acceleration + acceleration;
  force = force + inertia * acceleration + cross_force(motion, inertia * before + beyond);
}

std::vector<Vector> SecondOrder::torques(std::vector<Column> columns) {
  const int rows = std::ssize(axes_);
  std::map<std::pair<size_t, Key>, std::pair<Spatial, Spatial>> sums;
  for (int row = 0; row < rows; ++row) {
    for (size_t i = 0; i < columns.size(); ++i) {
      for (const auto& [axis, weights] : columns[i].weights) {
        const Scalar& weight = weights[model_.axes[row].coordinate];
        auto& [before, beyond] = sums[{i, axis}];
        before = before + where_is_borne(axis, row) * weight * axes_[row].motion;
        beyond = beyond + where_moves(axis, row) * weight * answers_[row].acceleration;
      }
    }
  }
  for (const auto& [place, sum] : sums)
    add_mass_change(columns[place.first], place.second, sum.first, sum.second);

  std::vector<Vector> all(columns.size(), Vector(model_.velocity_count));
  for (int row = 0; row < rows; ++row) {
    for (size_t i = 0; i < columns.size(); ++i) {
      Scalar& entry = all[i][model_.axes[row].coordinate];
      for (const auto& [axis, side] : columns[i].sides) {
        entry += where_moves(axis, row) * dot(answers_[row], side.change);
        entry += where_is_borne(axis, row) * dot(axes_[row].motion, side.force);
      }
    }
  }
  return all;
}

bool SecondOrder::carries(int axis, int other) const {
  return model_.carries(model_.axes[axis].body, model_.axes[other].body);
}

Scalar SecondOrder::where_carries(Key axis, Key other) {
  return sheet.where([&](size_t part) {
    return carries(sheet.record_of(axis, part), sheet.record_of(other, part));
  });
}

Scalar SecondOrder::where_bears(Key axis, Key other) {
  return where_carries(axis, other) * (1 - where_carries(other, axis));
}

Scalar SecondOrder::where_moves(Key axis, int row) {
  return sheet.pick(axis, [&](int k) { return Scalar(carries(k, row) ? 1 : 0); });
}

Scalar SecondOrder::where_is_borne(Key axis, int row) {
  return sheet.pick(axis,
                    [&](int k) { return Scalar(carries(row, k) && !carries(k, row) ? 1 : 0); });
}

SecondOrder::Cause SecondOrder::position(Key axis) {
  const AxisState state = of(axis, axes_);
  return {of(axis, swings_), state.carried, state.motion};
}

SecondOrder::Cause SecondOrder::velocity(Key axis) {
  const AxisState state = of(axis, axes_);
  return {state.rate + state.carried, state.motion};
}

}  // namespace kinescope::dynamics
