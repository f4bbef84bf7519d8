#include "engine/reach/pose_file.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/compute/inputs.hpp"
#include "engine/compute/joint_columns.hpp"
#include "engine/compute/poses.hpp"
#include "engine/reach/refiner.hpp"
#include "kernels/reach/chain.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

constexpr int finishing_steps = 6;

Array read_poses(const NpzReader& file) {
  Array poses = real_numbers(file, "pose");
  if (poses.shape() == std::vector<size_t>{4, 4}) poses.reshape({1, 4, 4});
  check_shape(file, "pose", poses, {poses.shape().size() > 1 ? poses.shape()[0] : 1, 4, 4});
  check_poses(file, "pose", poses);
  return poses;
}

/// Whose coordinates the file's `q` holds. With no names, the width tells the group from the robot.
std::vector<int> given_joints(const Subject& subject, const NpzReader& file, size_t width) {
  const Tree& tree = subject.tree;
  const bool is_whole = std::cmp_equal(width, tree.position_count);
  return joints_in(file, tree, is_whole ? tree.independent_joints() : *subject.reaching.joints);
}

/// One row of the file's serves every pose.
void read_current(const Subject& subject, const NpzReader& file, const Array& q) {
  Array given = real_numbers(file, "q").converted_to(Precision::f64);
  if (given.shape().size() < 2) given.reshape({1, given.size()});
  const std::vector<Coordinate> columns =
      position_coordinates(subject.tree, given_joints(subject, file, given.shape().back()));
  const size_t rows = given.shape()[0] == 1 ? 1 : q.shape()[0];
  check_shape(file, "q", given, {rows, columns.size()});
  const std::span<double> from = given.values<double>();
  const auto bad = std::ranges::find_if_not(from, [](double x) { return std::abs(x) <= 1e6; });
  if (bad != from.end()) {
    throw Error("{}: row {} of 'q' has a NaN or a huge number. Take that row out.",
                file.path().string(), (bad - from.begin()) / columns.size());
  }
  const std::span<double> to = q.values<double>();
  for (size_t row = 0; row < q.shape()[0]; ++row) {
    for (size_t k = 0; k < columns.size(); ++k)
      to[row * q.shape()[1] + columns[k].index] = from[(rows == 1 ? 0 : row) * columns.size() + k];
  }
}

/// The search keeps its own joints within their stops. Returns a note for each other that was not.
std::vector<std::string> clamp_held_joints(const Subject& subject, const std::vector<int>& moving,
                                           const Array& q) {
  std::vector<std::string> notes;
  const std::span<double> values = q.values<double>();
  for (const int link : subject.tree.independent_joints()) {
    const Joint& joint = subject.tree.links[link].joint;
    if (joint.velocity_count() > 1 || std::ranges::count(moving, joint.q_index) > 0) continue;
    const auto [lower, upper] = subject.reaching.stops[joint.v_index];
    double furthest = 0;
    for (size_t i = joint.q_index; i < values.size(); i += q.shape()[1]) {
      const double given = std::exchange(values[i], std::clamp(values[i], lower, upper));
      furthest = std::max(furthest, std::abs(given - values[i]));
    }
    if (furthest > 1e-6) notes.push_back(formatted("{} was clamped to its limits.", joint.name));
  }
  return notes;
}

/// Changes only the moving numbers of q, so that the others are never rounded.
void search(Kernel& kernel, const Array& poses, const std::vector<int>& moving, const Array& q) {
  const Precision precision = kernel.config().precision;
  const size_t rows = q.shape()[0];
  const Array rounded = poses.precision() == precision ? Array() : poses.converted_to(precision);
  const Array found = q.converted_to(precision);
  const Array success({rows}, precision);
  kernel.run({std::array<const void*, 2>{found.data(),
                                         (poses.precision() == precision ? poses : rounded).data()},
              std::array<void*, 2>{found.data(), success.data()}, rows});
  with_real_type(precision, [&]<class Real>(Real) {
    const std::span<Real> from = found.values<Real>();
    const std::span<double> to = q.values<double>();
    for (size_t first = 0; first < to.size(); first += q.shape()[1]) {
      for (const int k : moving) to[first + k] = from[first + k];
    }
  });
}

Array some_columns(Array q, const std::vector<Coordinate>& columns) {
  if (columns.size() == q.shape()[1]) return q;
  Array some({q.shape()[0], columns.size()}, Precision::f64);
  const std::span<double> from = q.values<double>();
  auto next = some.values<double>().begin();
  for (size_t first = 0; first < from.size(); first += q.shape()[1]) {
    for (const Coordinate& column : columns) *next++ = from[first + column.index];
  }
  return some;
}

}  // namespace

SolvedPoses solve_pose_file(const Robot& robot, const Subject& subject, const NpzReader& file,
                            const ComputeOptions& options) {
  const std::vector<int> moving = dynamics::Chain(subject).positions;
  if (moving.empty()) {
    throw Error("{}: no joint that may move carries {}. Choose another --frame or --group.",
                robot.path.string(), subject.tree.links[subject.frame].name);
  }
  Array poses = read_poses(file);
  const size_t rows = poses.shape()[0];
  Array q({rows, robot.home.size()}, Precision::f64);
  for (size_t row = 0; row < rows; ++row)
    std::ranges::copy(robot.home, &q.values<double>()[row * robot.home.size()]);
  if (file.has("q")) read_current(subject, file, q);

  const KernelEntry& entry = find_kernel("inverse-kinematics");
  const double operations = 1.0 * rows * entry.signature(subject).operations_an_item(1);
  SolvedPoses result{
      .success = Array({rows}, Precision::f64),
      .config = options.config(options.device_for_one_job(operations), poses.precision()),
      .notes = clamp_held_joints(subject, moving, q)};
  // f16 would save nothing here, and is too coarse for the tolerance.
  result.config.precision = arithmetic_of(result.config.precision);
  result.config.batch = rows;
  result.config.over_bus = true;
  search(*entry.prepare(subject, result.config), poses, moving, q);

  const profiler::Range range(profiler::Domain::work, "finish in f64");
  if (poses.precision() != Precision::f64) poses = poses.converted_to(Precision::f64);
  const std::vector<Miss> misses =
      Refiner(subject, options.threads)
          .refine(poses.values<double>(), q.values<double>(), finishing_steps);
  const auto lost = std::ranges::find_if(
      misses, [](Miss miss) { return std::isnan(miss.distance + miss.angle); });
  if (lost != misses.end()) {
    throw Error("{}: row {} of 'q' gives no finite pose. Look there for a zero quaternion.",
                file.path().string(), lost - misses.begin());
  }
  std::ranges::transform(misses, result.success.values<double>().begin(), &Miss::is_reached);
  result.solved = std::ranges::count_if(misses, &Miss::is_reached);
  result.q =
      some_columns(std::move(q), position_coordinates(subject.tree, *subject.reaching.joints));
  return result;
}

}  // namespace kinescope
