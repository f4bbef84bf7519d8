#include "kernels/trajectory/entries.hpp"

#include "kernels/dynamics/traced_entry.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trajectory/joint_spline.hpp"
#include "kernels/trajectory/optimal_timing.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

Vector series_input(trace::Function& function, Port port) {
  port.rows = Rows::each_series;
  return function.input(port);
}

Vector durations(trace::Function& function, std::vector<size_t> shape) {
  return series_input(function,
                      {.name = "duration", .shape = std::move(shape), .low = 1, .high = 3});
}

KernelEntry states_entry(KernelEntry entry,
                         const std::function<State(trace::Function&, const Subject&)>& record) {
  return traced_entry(std::move(entry),
                      [record](trace::Function& function, const Subject& subject,
                               const Vector& /*parameters*/, const Tuning& /*tuning*/) {
                        if (subject.convention != Convention::pinocchio)
                          throw Error("Trajectory kernels have only Pinocchio's convention.");
                        const State state = record(function, subject);
                        function.output(position_port(subject.tree, "q"), state.q);
                        function.output(velocity_port(subject.tree, "v"), state.v);
                        function.output(velocity_port(subject.tree, "a"), state.a);
                      });
}

KernelEntry line_entry(TimeScaling scaling) {
  return states_entry(
      {formatted("{}-trajectory", to_string(scaling)),
       formatted("Samples of a line in joint space, with {} time scaling", to_string(scaling))},
      [scaling](trace::Function& function, const Subject& subject) {
        const Vector start = series_input(function, position_port(subject.tree, "start"));
        const Vector goal = series_input(function, position_port(subject.tree, "goal"));
        const Scalar duration = durations(function, {})[0];
        return joint_line(subject.tree, scaling, start, goal, duration, function.sample(),
                          function.sample_count());
      });
}

State record_spline(trace::Function& function, const Subject& subject) {
  constexpr size_t most = 64;
  const size_t count = subject.item_shape.empty() ? 5 : subject.item_shape[0];
  if (count < 2 || count > most)
    throw Error("spline-trajectory takes from 2 to {} waypoints, not {}.", most, count);
  Port port = position_port(subject.tree, "waypoints");
  port.shape.insert(port.shape.begin(), count);
  const Vector waypoints = series_input(function, port);
  const Vector lengths = durations(function, {count - 1});
  return joint_spline(subject.tree, waypoints, lengths, function.sample(), function.sample_count());
}

}  // namespace

std::vector<KernelEntry> trajectory_entries() {
  return {line_entry(TimeScaling::cubic), line_entry(TimeScaling::quintic),
          states_entry({.name = "spline-trajectory",
                        .summary = "Samples of a cubic spline through waypoints, from rest to rest",
                        .error_growth = 10,
                        .item_axes = 1},
                       record_spline),
          optimal_timing_entry()};
}

}  // namespace kinescope
