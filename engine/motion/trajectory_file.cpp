#include "engine/motion/trajectory_file.hpp"

#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

void write_as_csv(const fs::path& path, const Tree& tree, const std::vector<int>& joints,
                  const Trajectory& trajectory) {
  const auto& [time, q, v, a, tau] = trajectory;
  std::vector<CsvColumn> columns{{"time", time.data(), 1}};
  const auto add = [&](std::span<const double> rows, const std::vector<Coordinate>& coordinates,
                       const char* kind) {
    for (const Coordinate& coordinate : coordinates) {
      columns.push_back({std::format("{}/{}", coordinate.name, kind), &rows[coordinate.index],
                         rows.size() / time.size()});
    }
  };
  for (const int& link : joints) {
    const auto velocities = velocity_coordinates(tree, {&link, 1});
    add(q, position_coordinates(tree, {&link, 1}), "position");
    add(v, velocities, "velocity");
    add(a, velocities, "acceleration");
    add(tau, velocities, "effort");
  }
  write_csv(path, columns, time.size());
}

}  // namespace

void check_trajectory_path(const fs::path& path) {
  if (extension_of(path) != ".csv" && extension_of(path) != ".npz") {
    throw Error("{}: its extension chooses the format. Use .csv or .npz.", path.string());
  }
  check_folder_of(path);
}

void write_trajectory(const fs::path& path, const Tree& tree, const std::vector<int>& joints,
                      const Trajectory& trajectory, NamedArrays further) {
  if (extension_of(path) == ".csv") return write_as_csv(path, tree, joints, trajectory);
  const auto& [time, q, v, a, tau] = trajectory;
  const size_t robots = q.size() / tree.position_count / time.size();
  const auto select = [&](std::span<const double> from, const std::vector<Coordinate>& columns) {
    std::vector<size_t> shape{time.size(), columns.size()};
    if (robots > 1) shape.insert(shape.begin(), robots);
    Array selected(shape, Precision::f64);
    auto to = selected.values<double>().begin();
    for (size_t first = 0; first < from.size(); first += from.size() / time.size() / robots) {
      for (const Coordinate& column : columns) *to++ = from[first + column.index];
    }
    return selected;
  };
  const auto velocities = velocity_coordinates(tree, joints);
  further["time"] = Array({time.size()}, time);
  further["q"] = select(q, position_coordinates(tree, joints));
  further["v"] = select(v, velocities);
  further["a"] = select(a, velocities);
  further["tau"] = select(tau, velocities);
  write_npz(path, further, {{"joint_names", joint_names(tree, joints)}});
}

}  // namespace kinescope
