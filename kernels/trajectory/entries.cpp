#include "kernels/trajectory/entries.hpp"

#include <format>

#include "kernels/dynamics/traced_entry.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trajectory/joint_line.hpp"

namespace kinescope {

using namespace dynamics;

KernelEntry trajectory_entry(TimeScaling scaling) {
  return traced_entry(
      {std::format("{}-trajectory", to_string(scaling)),
       std::format("Samples of a line in joint space, with {} time scaling", to_string(scaling))},
      [scaling](trace::Function& function, const Subject& subject, const Vector& /*parameters*/,
                const Tuning& /*tuning*/) {
        if (subject.convention != Convention::pinocchio)
          throw Error("Trajectory kernels have only Pinocchio's convention.");
        const Tree& tree = subject.tree;
        const auto series_input = [&](Port port) {
          port.rows = Rows::each_series;
          return function.input(port);
        };
        const Vector start = series_input(position_port(tree, "start"));
        const Vector goal = series_input(position_port(tree, "goal"));
        const Vector duration = series_input({.name = "duration", .low = 1, .high = 3});
        const State state = joint_line(tree, scaling, start, goal, duration[0], function.sample(),
                                       function.sample_count());
        function.output(position_port(tree, "q"), state.q);
        function.output(velocity_port(tree, "v"), state.v);
        function.output(velocity_port(tree, "a"), state.a);
      });
}

}  // namespace kinescope
