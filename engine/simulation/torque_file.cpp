#include "engine/simulation/torque_file.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

struct Columns {
  std::vector<double> times;
  std::map<int, std::vector<double>> tau;  ///< By coordinate.
  std::map<int, double> start;

  void add(const fs::path& path, const Coordinate& coordinate, std::vector<double> values) {
    if (!tau.emplace(coordinate.index, std::move(values)).second) {
      throw Error("{}: it gives the torque of {} twice.", path.string(), coordinate.name);
    }
  }
};

Columns read_csv(const fs::path& path, const Tree& tree) {
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  const std::vector<Coordinate> positions = position_coordinates(tree, tree.independent_joints());
  std::optional<std::string> unknown;
  const CsvTable table(path, "time");
  Columns columns{table.numbers(table.key_column())};
  for (size_t k = 0; k < table.heading().size(); ++k) {
    std::string_view name = table.heading()[k];
    if (name.starts_with('\'')) name.remove_prefix(1);  // See csv_text.
    const auto position = std::ranges::find(
        positions, name, [](const Coordinate& one) { return one.name + "/position"; });
    if (position != positions.end() && !columns.times.empty())
      columns.start[position->index] = table.numbers(k)[0];
    const bool is_other = name.ends_with("/position") || name.ends_with("/velocity") ||
                          name.ends_with("/acceleration");
    if (k == table.key_column() || is_other || name.empty()) continue;
    if (name.ends_with("/effort")) name.remove_suffix(7);
    const auto found = std::ranges::find(coordinates, name, &Coordinate::name);
    if (found == coordinates.end()) unknown = table.heading()[k];
    if (found != coordinates.end()) columns.add(path, *found, table.numbers(k));
  }
  // Another column is harmless, unless it may be a missing joint's under a misspelt name.
  if (unknown && columns.tau.size() < coordinates.size()) {
    throw Error("{}: the column '{}' is not NAME or NAME/effort for one of: {}.", path.string(),
                *unknown, join(coordinates, &Coordinate::name));
  }
  return columns;
}

Columns read_npz(const fs::path& path, const Tree& tree) {
  const NpzReader file(path);
  const std::vector<std::string> known = joint_names(tree, tree.independent_joints());
  std::vector<int> joints;
  for (const std::string& name : file.has("joint_names") ? file.texts("joint_names") : known) {
    if (std::ranges::count(known, name) == 0)
      throw Error("{}: '{}' of joint_names is not one of: {}.", path.string(), name, join(known));
    joints.push_back(*tree.find_joint(name));
  }
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, joints);
  Columns columns{file.numbers("time").to_doubles()};
  const Array tau = file.numbers("tau");
  const std::vector<size_t> shape{columns.times.size(), coordinates.size()};
  if (tau.shape() != shape || tau.is_complex) {
    throw Error("{}: 'tau' has shape {}, and needs {}: a row for each time.", path.string(),
                shape_text(tau.shape()), shape_text(shape));
  }
  const std::vector<double> values = tau.with_axes_swapped().to_doubles();
  if (!std::ranges::all_of(values, [](double x) { return std::isfinite(x); })) {
    throw Error("{}: 'tau' holds NaN or an infinity.", path.string());
  }
  for (auto next = values.begin(); const Coordinate& coordinate : coordinates) {
    columns.add(path, coordinate, {next, next + shape[0]});
    next += shape[0];
  }
  const std::vector<Coordinate> positions = position_coordinates(tree, joints);
  const Array q = file.has("q") ? file.numbers("q") : Array();
  if (shape[0] > 0 && q.shape() == std::vector{shape[0], positions.size()}) {
    const std::vector<double> rows = q.to_doubles();
    for (size_t k = 0; k < positions.size(); ++k) columns.start[positions[k].index] = rows[k];
  }
  return columns;
}

}  // namespace

TorqueSequence read_torques(const fs::path& path, const Tree& tree) {
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  const Columns columns =
      extension_of(path) == ".npz" ? read_npz(path, tree) : read_csv(path, tree);
  if (columns.times.empty() || columns.tau.empty()) {
    throw Error("{}: it holds no torques. Give rows of time and NAME/effort.", path.string());
  }
  if (!std::ranges::all_of(columns.start,
                           [](const auto& entry) { return std::isfinite(entry.second); })) {
    throw Error("{}: the first row of 'q' holds NaN or an infinity.", path.string());
  }
  TorqueSequence sequence{.start = columns.start};
  for (size_t row = 0; row < columns.times.size(); ++row) {
    const double time = columns.times[row];
    if (!std::isfinite(time) || (row > 0 && time <= columns.times[row - 1])) {
      throw Error("{}: its times must rise, and number {} is {}.", path.string(), row + 1, time);
    }
    sequence.times.push_back(time - columns.times[0]);
    std::vector<double>& tau = sequence.tau.emplace_back(coordinates.size());
    for (const auto& [k, values] : columns.tau) tau[k] = values[row];
  }
  for (const Coordinate& coordinate : coordinates) {
    if (!columns.tau.contains(coordinate.index)) sequence.left_out.push_back(coordinate.name);
  }
  return sequence;
}

}  // namespace kinescope
