#include "engine/simulation/torque_batch.hpp"

#include <algorithm>

#include "engine/compute/batch.hpp"
#include "engine/compute/inputs.hpp"
#include "engine/compute/joint_columns.hpp"
#include "engine/formats/readings.hpp"
#include "engine/io/files.hpp"
#include "engine/simulation/setup.hpp"
#include "kernels/runtime/host_memory.hpp"

namespace kinescope {
namespace {

constexpr std::array array_names{"tau", "wrench", "q", "v"};

std::vector<double> read_times(const NpzReader& file) {
  const std::vector<double> given = real_numbers(file, "time").to_doubles();
  formats::Readings readings{file.path(), {given.begin(), given.end()}};
  readings.tidy();
  if (given.empty() || file.shape("time").size() != 1 || readings.time.size() < given.size()) {
    throw Error("{}: 'time' must be one list of rising times, which all the robots share.",
                file.path().string());
  }
  std::vector<double> times(given.size());
  for (size_t row = 0; row < times.size(); ++row)
    times[row] = readings.time[row] - readings.time[0];
  return times;
}

class BatchReader {
 public:
  BatchReader(const NpzReader& file, size_t times) : file_(file), times_(times) {
    batch_.include(std::array{size_t{1}, times}, 0);
    for (const char* name : array_names) {
      if (file.has(name)) batch_.include(file.shape(name), 1);
    }
    if (robots() < 1 || robots() > largest_ensemble) {
      throw Error("{}: it has {} robots, and may have from 1 to {}.", file.path().string(),
                  robots(), largest_ensemble);
    }
    if (batch_.axes()[1] != times) {
      throw Error("{}: its arrays have {} rows for each robot, and 'time' has {}.",
                  file.path().string(), batch_.axes()[1], times);
    }
  }

  size_t robots() const { return batch_.axes()[0]; }

  /// With axes of robots and of times, either of which may have one for all.
  Array read(const char* name, size_t width) const {
    const bool is_shared = file_.shape(name) == std::vector{times_, width};
    if (is_shared && robots() == times_ && times_ > 1) {
      throw Error(
          "{0}: the {2} rows of '{1}' could be robots or times. Give it shape ({2}, 1, {3}) or "
          "(1, {2}, {3}).",
          file_.path().string(), name, times_, width);
    }
    Array array = is_shared ? real_numbers(file_, name) : batch_.read(file_, name, {width});
    if (is_shared) array.reshape({1, times_, width});
    if (const auto robot = first_bad_row(array)) {
      throw Error("{}: robot {} of '{}' has a NaN or an infinity. Give numbers.",
                  file_.path().string(), *robot, name);
    }
    return array;
  }

 private:
  const NpzReader& file_;
  size_t times_;
  Batch batch_;
};

/// The robots' rows at each of the first few times.
std::vector<TorqueSequence::Rows> by_time(const Array& array, size_t times) {
  const size_t robots = array.shape()[0];
  const size_t given = array.shape()[1];
  const size_t width = array.shape()[2];
  check_host_room(8.0 * times * robots * width);
  std::vector rows(times, TorqueSequence::Rows(robots * width));
  with_real_type(array.precision(), [&]<class Real>(Real) {
    for (size_t time = 0; time < times; ++time) {
      for (size_t robot = 0; robot < robots; ++robot) {
        std::copy_n(array.values<Real>().data() + (robot * given + time % given) * width, width,
                    rows[time].data() + robot * width);
      }
    }
  });
  return rows;
}

}  // namespace

bool holds_torque_batch(const std::filesystem::path& path) {
  if (extension_of(path) != ".npz") return false;
  const NpzReader file(path);
  return std::ranges::any_of(
      array_names, [&](const char* name) { return file.has(name) && file.shape(name).size() > 2; });
}

TorqueSequence read_torque_batch(const std::filesystem::path& path, const Robot& robot) {
  const NpzReader file(path);
  const Tree& tree = robot.tree;
  const std::vector<int> joints = joints_in(file, tree, tree.independent_joints());
  const std::vector<double> none(tree.velocity_count);
  const std::vector<Coordinate> rates = velocity_coordinates(tree, joints);
  TorqueSequence sequence{
      .times = read_times(file), .starts = robot.home, .start_velocities = none};
  const size_t times = sequence.times.size();
  const BatchReader reader(file, times);
  sequence.robots = reader.robots();
  const auto whole = [&](const char* name, const std::vector<Coordinate>& columns,
                         const std::vector<double>& rest) {
    return with_all_columns(reader.read(name, columns.size()), columns, rest);
  };

  const bool has_torques = file.has("tau") || !file.has("wrench");
  if (has_torques) sequence.tau = by_time(whole("tau", rates, none), times);
  if (file.has("wrench")) sequence.wrench = by_time(reader.read("wrench", 6), times);
  if (file.has("q"))
    sequence.starts = by_time(whole("q", position_coordinates(tree, joints), robot.home), 1)[0];
  if (file.has("v")) sequence.start_velocities = by_time(whole("v", rates, none), 1)[0];
  for (const Coordinate& one : velocity_coordinates(tree, joints_besides(tree, joints)))
    sequence.left_out.push_back(one.name);
  return sequence;
}

}  // namespace kinescope
