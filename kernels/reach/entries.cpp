#include "kernels/reach/entries.hpp"

#include "kernels/dynamics/kinematics.hpp"
#include "kernels/reach/cartesian_line.hpp"
#include "kernels/reach/guess.hpp"
#include "kernels/reach/manipulability.hpp"
#include "kernels/reach/random_poses.hpp"
#include "kernels/reach/refinement.hpp"
#include "kernels/reach/search.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace dynamics;

Transform pose_input(trace::Function& function, const Subject& subject, const char* name,
                     Rows rows = Rows::each_item) {
  return transform_of(
      function.input({.name = name,
                      .shape = {4, 4},
                      .space = Space::poses,
                      .rows = rows,
                      .draw = std::bind_front(&RandomPoses::of_frame, RandomPoses(subject))}));
}

void record_inverse_kinematics(trace::Function& function, const Subject& subject,
                               const Vector& parameters, const Tuning& /*tuning*/) {
  if (subject.convention != Convention::pinocchio)
    throw Error("inverse-kinematics has only Pinocchio's convention.");
  Port current = position_port(subject.tree, "q");
  current.draw = std::bind_front(&RandomPoses::of_joints, RandomPoses(subject));
  const Vector q = function.input(current);
  record_search(function, subject, build_model(subject.tree, parameters), q,
                pose_input(function, subject, "pose"));
}

template <TimeScaling Scaling>
void record_cartesian_trajectory(trace::Function& function, const Subject& subject,
                                 const Vector& /*parameters*/, const Tuning& /*tuning*/) {
  const Transform start = pose_input(function, subject, "start", Rows::each_series);
  const Transform goal = pose_input(function, subject, "goal", Rows::each_series);
  const Scalar duration =
      function.input({.name = "duration", .rows = Rows::each_series, .low = 1, .high = 3})[0];
  const auto [pose, velocity, acceleration] =
      cartesian_line(Scaling, start, goal, duration, function.sample(), function.sample_count());
  Vector matrix;
  append_matrix(matrix, pose);
  function.output({"pose", {4, 4}}, matrix);
  function.output({"v", {6}}, parts_of(velocity));
  function.output({"a", {6}}, parts_of(acceleration));
}

void record_manipulability(trace::Function& function, const Subject& subject,
                           const Vector& parameters, const Tuning& tuning) {
  const Recording it(function, subject, parameters, tuning);
  const auto [x, y, z] = link_poses(it.model, it.q)[subject.frame].translation;
  function.output({"point", {4}}, {x, y, z, manipulability(subject, it.model, it.q)});
}

}  // namespace

std::vector<KernelEntry> reach_entries() {
  return {traced_entry({.name = "inverse-kinematics",
                        .summary = "The nearest joint positions that put one link at a pose",
                        .error_growth = 100},
                       record_inverse_kinematics),
          traced_entry({"cartesian-trajectory",
                        "Samples of a straight line between two poses, with quintic time scaling"},
                       record_cartesian_trajectory<TimeScaling::quintic>),
          traced_entry({"cubic-cartesian-trajectory",
                        "Samples of a straight line between two poses, with cubic time scaling"},
                       record_cartesian_trajectory<TimeScaling::cubic>),
          traced_entry({"manipulability", "One link's origin, and how freely it moves there"},
                       record_manipulability)};
}

const KernelEntry& refinement_entry() {
  static const KernelEntry entry =
      traced_entry({"refinement"}, [](trace::Function& function, const Subject& subject,
                                      const Vector& parameters, const Tuning& tuning) {
        Recording it(function, subject, parameters, tuning);
        const Transform target = transform_of(function.input({"pose", {4, 4}}));
        const Vector settings = function.parameters(std::array{0.0, 1.0});
        record_refinement(it, target, settings[0], settings[1]);
      });
  return entry;
}

}  // namespace kinescope
