#include "engine/workspace/workspace_reading.hpp"

#include <algorithm>

namespace kinescope {

std::optional<int> WorkspaceReading::look_up(const JsonField& field, const std::string& name,
                                             const Find& find) {
  if (!robot_has_changed_) return field.blame([&] { return find(robot(), name); });
  try {
    return find(robot(), name);
  } catch (const Error&) {
    lost_.insert(name);
    return std::nullopt;
  }
}

std::optional<int> WorkspaceReading::link_of(const JsonField& name) {
  return look_up(name, name.text(), find_link);
}

int WorkspaceReading::holder_of(const JsonField& name, const std::string& object) {
  if (const std::optional<int> link = link_of(name)) return *link;
  const int tool = workspace().setup.tool;
  note(formatted("'{}' is held by {}, as {} is gone.", object, robot().tree.links[tool].name,
                 name.text()));
  return tool;
}

void WorkspaceReading::read_named(const JsonField& field, const Find& find,
                                  const std::function<void(int, const JsonField&)>& read) {
  for (const auto& [name, member] : field.members()) {
    if (const std::optional<int> index = look_up(member, name, find)) read(*index, member);
  }
}

void WorkspaceReading::note(std::string change) {
  file.changes.push_back(std::move(change));
  file.is_unsaved = true;
}

std::string WorkspaceReading::names_changed() const {
  std::string text;
  if (!lost_.empty())
    text += formatted(" It no longer has these, whose settings are left out: {}.", join(lost_));
  if (!new_.empty()) text += formatted(" These are new, and stay at home: {}.", join(new_));
  return text;
}

WorkspaceReading::Find among(std::vector<Coordinate> coordinates) {
  return [all = std::move(coordinates)](const Robot& robot, const std::string& name) {
    const auto found = std::ranges::find(all, name, &Coordinate::name);
    if (found != all.end()) return found->index;
    throw Error("{} has no joint '{}'. Use: {}.", robot.name, name, join(all, &Coordinate::name));
  };
}

}  // namespace kinescope
