#include "engine/simulation/torque_file.hpp"

#include <algorithm>
#include <cmath>

#include "engine/formats/format.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"
#include "engine/simulation/torque_batch.hpp"

namespace kinescope {
namespace {

/// A gap holds the number before it, and a column that the file lacks is zero.
std::vector<TorqueSequence::Rows> rows_of(const formats::Readings& readings, formats::Field field,
                                          const std::vector<Coordinate>& coordinates) {
  if (readings.columns[field].empty()) return {};
  std::vector rows(readings.time.size(), TorqueSequence::Rows(coordinates.size()));
  for (const auto& [index, column] : readings.columns[field]) {
    readings.require_whole(column, coordinates[index], field);
    double held = 0;
    for (size_t row = 0; row < column.size(); ++row) {
      if (!std::isnan(column[row])) held = column[row];
      rows[row][index] = held;
    }
  }
  return rows;
}

/// Each column's first number, in place of the row's own.
std::vector<double> first_row_of(const formats::Readings& readings, formats::Field field,
                                 std::vector<double> row) {
  for (const auto& [index, column] : readings.columns[field])
    row[index] = *std::ranges::find_if(column, [](double x) { return !std::isnan(x); });
  return row;
}

/// Another column is harmless, unless it may be a missing one under a misspelt name.
void check_unknown(const formats::Readings& readings, const std::vector<Coordinate>& coordinates) {
  const std::string path = readings.path.string();
  for (const std::string& name : readings.unknown) {
    if (!lowered(name).starts_with("wrench")) continue;
    throw Error("{}: '{}' is not wrench/PART for one of: {}.", path, name,
                join(formats::wrench_parts));
  }
  if (readings.unknown.empty() || readings.columns[formats::effort].size() == coordinates.size())
    return;
  throw Error("{}: '{}' is not NAME or NAME/effort for one of: {}.", path, readings.unknown.back(),
              join(coordinates, &Coordinate::name));
}

}  // namespace

TorqueSequence read_torques(const std::filesystem::path& path, const Robot& robot) {
  if (holds_torque_batch(path)) return read_torque_batch(path, robot);
  const Tree& tree = robot.tree;
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  const formats::Readings readings = formats::read_readings({path, tree, formats::effort});
  check_unknown(readings, coordinates);

  std::vector<Coordinate> parts;
  parts.reserve(formats::wrench_parts.size());
  for (const char* name : formats::wrench_parts) parts.push_back({.name = name});
  TorqueSequence sequence{.tau = rows_of(readings, formats::effort, coordinates),
                          .wrench = rows_of(readings, formats::wrench, parts)};
  if (sequence.tau.empty() && sequence.wrench.empty())
    throw Error("{}: it holds no torques. Give rows of time and NAME/effort.", path.string());
  for (const long double time : readings.time) sequence.times.push_back(time - readings.time[0]);
  sequence.starts = first_row_of(readings, formats::position, robot.home);
  sequence.start_velocities =
      first_row_of(readings, formats::velocity, std::vector<double>(tree.velocity_count));
  for (const Coordinate& coordinate : coordinates) {
    if (!readings.columns[formats::effort].contains(coordinate.index))
      sequence.left_out.push_back(coordinate.name);
  }
  return sequence;
}

}  // namespace kinescope
