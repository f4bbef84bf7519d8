#include "engine/motion/export.hpp"

#include <algorithm>
#include <limits>

#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

struct Table {
  const Tree& tree;
  std::vector<int> joints;
  Array time;
  const Samples& samples;
};

Array sample_times(double duration, size_t count) {
  Array times({count}, Precision::f64);
  const std::span<double> values = times.values<double>();
  for (size_t i = 0; i < count; ++i) values[i] = duration * i / (count - 1);
  values.back() = duration;
  return times;
}

void write_table_csv(const fs::path& path, const Table& table) {
  const auto& [q, v, a, tau, count] = table.samples;
  std::vector<CsvColumn> columns{{"time", table.time.values<double>().data(), 1}};
  const auto add = [&](const Mirror& array, const std::vector<Coordinate>& coordinates,
                       const char* kind) {
    for (const Coordinate& coordinate : coordinates) {
      columns.push_back({std::format("{}/{}", coordinate.name, kind),
                         &array.host()[coordinate.index], array.host().size() / count});
    }
  };
  for (const int& link : table.joints) {
    const auto velocities = velocity_coordinates(table.tree, {&link, 1});
    add(q, position_coordinates(table.tree, {&link, 1}), "position");
    add(v, velocities, "velocity");
    add(a, velocities, "acceleration");
    add(tau, velocities, "effort");
  }
  write_csv(path, columns, count);
}

Array select_columns(const Mirror& array, size_t rows, const std::vector<Coordinate>& columns) {
  Array selected({rows, columns.size()}, Precision::f64);
  const std::span<const double> from = array.host();
  auto to = selected.values<double>().begin();
  for (size_t first = 0; first < from.size(); first += from.size() / rows) {
    for (const Coordinate& column : columns) *to++ = from[first + column.index];
  }
  return selected;
}

void write_table_npz(const fs::path& path, Table& table) {
  const auto& [q, v, a, tau, count] = table.samples;
  const auto velocities = velocity_coordinates(table.tree, table.joints);
  NamedArrays arrays;
  arrays["time"] = std::move(table.time);
  arrays["q"] = select_columns(q, count, position_coordinates(table.tree, table.joints));
  arrays["v"] = select_columns(v, count, velocities);
  arrays["a"] = select_columns(a, count, velocities);
  arrays["tau"] = select_columns(tau, count, velocities);
  write_npz(path, arrays, {{"joint_names", joint_names(table.tree, table.joints)}});
}

[[noreturn]] void refuse(const fs::path& path, const TimedMove& timed) {
  const bool is_hurried =
      timed.line.duration < timed.shortest_duration &&
      std::ranges::count(timed.violations, Quantity::position, &Violation::quantity) == 0;
  throw Error(
      "{} was not written, as the trajectory breaks these limits:\n  {}\n{}, or override with "
      "--ignore-limits.",
      path.string(), join(timed.violations, &Violation::text, "\n  "),
      is_hurried
          ? std::format("Allow {:.3f} s or more", std::ceil(timed.shortest_duration * 1e3) / 1e3)
          : "Change the poses or the load");
}

}  // namespace

void export_trajectory(const fs::path& path, const Workspace& workspace, const TimedMove& timed,
                       MotionKernels& kernels, bool ignore_limits) {
  const std::string format = extension_of(path);
  if (format != ".csv" && format != ".npz") {
    throw Error("{}: its extension chooses the format. Use .csv or .npz.", path.string());
  }
  const Robot& robot = *workspace.robot;
  if (robot.tree.velocity_count == 0) throw Error("{} has no joints that move.", robot.name);
  if (!timed.violations.empty() && !ignore_limits) refuse(path, timed);
  check_sample_count(timed.samples);

  Samples samples(kernels.stream());
  kernels.sample(timed.line, timed.samples, samples);
  if (!robot.has_inertia)
    std::ranges::fill(samples.tau.host(), std::numeric_limits<double>::quiet_NaN());
  Table table{robot.tree, workspace.moving_joints(),
              sample_times(timed.line.duration, timed.samples), samples};
  if (format == ".csv") {
    write_table_csv(path, table);
  } else {
    write_table_npz(path, table);
  }
}

}  // namespace kinescope
