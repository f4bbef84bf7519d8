#include "engine/simulation/torque_file.hpp"

#include <algorithm>
#include <cmath>

#include "engine/formats/format.hpp"
#include "engine/io/text.hpp"

namespace kinescope {

TorqueSequence read_torques(const std::filesystem::path& path, const Tree& tree) {
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  const formats::Readings readings = formats::read_readings({path, tree, formats::effort});
  const auto& efforts = readings.columns[formats::effort];
  // Another column is harmless, unless it may be a missing joint's under a misspelt name.
  if (!readings.unknown.empty() && efforts.size() < coordinates.size()) {
    throw Error("{}: '{}' is not NAME or NAME/effort for one of: {}.", path.string(),
                readings.unknown.back(), join(coordinates, &Coordinate::name));
  }
  if (efforts.empty())
    throw Error("{}: it holds no torques. Give rows of time and NAME/effort.", path.string());

  TorqueSequence sequence;
  for (const long double time : readings.time) sequence.times.push_back(time - readings.time[0]);
  for (const auto& [index, column] : readings.columns[formats::position])
    sequence.start[index] = *std::ranges::find_if(column, [](double x) { return !std::isnan(x); });
  sequence.tau.assign(sequence.times.size(), std::vector<double>(coordinates.size()));
  for (const Coordinate& coordinate : coordinates) {
    if (!efforts.contains(coordinate.index)) {
      sequence.left_out.push_back(coordinate.name);
      continue;
    }
    const formats::Column& column = efforts.at(coordinate.index);
    readings.require_whole(column, coordinate, formats::effort);
    double held = 0;
    for (size_t row = 0; row < column.size(); ++row) {
      if (!std::isnan(column[row])) held = column[row];
      sequence.tau[row][coordinate.index] = held;
    }
  }
  return sequence;
}

}  // namespace kinescope
