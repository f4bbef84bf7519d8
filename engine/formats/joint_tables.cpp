#include "engine/formats/joint_tables.hpp"

#include <algorithm>

#include "engine/formats/name_index.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

/// For each name, its link if it has an independent joint.
std::vector<std::optional<int>> links_named(std::span<const std::string> names, const Tree& tree,
                                            Readings& readings) {
  NameIndex index;
  for (int link = 0; link < std::ssize(tree.links); ++link)
    index.add(tree.links[link].joint.name, link);
  std::vector<std::optional<int>> links;
  for (const std::string& name : names) {
    const std::optional<int> link = index.find(name);
    if (!link) readings.unknown.push_back(name);
    if (link && std::ranges::count(links, link) > 0)
      throw Error("{}: joint_names has '{}' twice. Remove one.", readings.path.string(), name);
    links.push_back(link && tree.links[*link].joint.independent() ? link : std::nullopt);
  }
  return links;
}

/// Where each of a field's columns goes in its row, if anywhere.
std::vector<std::optional<int>> indices_of(Field field, std::span<const std::optional<int>> links,
                                           const Tree& tree) {
  if (field == wrench) return {0, 1, 2, 3, 4, 5};
  std::vector<std::optional<int>> indices;
  for (const std::optional<int>& link : links) {
    if (!link) indices.emplace_back();
    if (!link) continue;
    for (const Coordinate& coordinate : coordinates_of(tree, {&*link, 1}, field))
      indices.emplace_back(coordinate.index);
  }
  return indices;
}

}  // namespace

Readings match_joints(JointTables tables, const Incoming& in) {
  Readings readings{in.path, std::move(tables.time)};
  const auto links = links_named(
      tables.names.value_or(joint_names(in.tree, in.tree.independent_joints())), in.tree, readings);
  if (!tables.names) readings.notes.emplace_back("It has no joint_names, so the robot's are used.");

  if (tables.has_unread_wrench) readings.notes.emplace_back("Its wrench is not used.");

  for (const Field field : {position, velocity, acceleration, effort, wrench}) {
    std::vector<Column>& columns = tables.columns[field];
    if (columns.empty()) continue;
    const std::vector<std::optional<int>> indices = indices_of(field, links, in.tree);
    if (field == wrench && columns.size() != indices.size()) {
      throw Error("{}: 'wrench' has {} numbers for each time. Give a force and a torque: {}.",
                  in.path.string(), columns.size(), join(wrench_parts));
    }
    if (columns.size() != indices.size()) {
      throw Error(
          "{}: '{}' has {} numbers for each time, and {} {}. List its joints in joint_names.",
          in.path.string(), tables.name_of(field), columns.size(),
          tables.names ? "its joints need" : "the robot needs", indices.size());
    }
    if (columns[0].size() != readings.time.size()) {
      throw Error("{}: '{}' has {} rows, and 'time' has {}. Give a row for each time.",
                  in.path.string(), tables.name_of(field), columns[0].size(), readings.time.size());
    }
    for (size_t k = 0; k < indices.size(); ++k) {
      if (indices[k]) readings.columns[field][*indices[k]] = std::move(columns[k]);
    }
  }
  return readings;
}

}  // namespace kinescope::formats
