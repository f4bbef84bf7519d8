#include "engine/formats/document.hpp"

#include <cmath>
#include <utility>

#include "engine/io/number_text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {

DocumentReader::Role DocumentReader::take_role() {
  if (open_.empty()) return Role::message;
  Open& parent = open_.back();
  if (!parent.inner) throw Error("a key is a list or a map. Use a name");
  return parent.is_map ? *std::exchange(parent.inner, std::nullopt) : *parent.inner;
}

DocumentReader::Role DocumentReader::role_under(Role parent, const std::string& key) {
  using enum Role;
  if (parent == duration) {
    // The plurals are ROS 1's.
    if (key == "sec" || key == "secs") return seconds;
    if (key == "nanosec" || key == "nsecs") return nanoseconds;
    throw Error("time_from_start has '{}'. Give it sec and nanosec", key);
  }
  for (const Field field : fields) {
    if (key != (parent == point ? field_names[field].point : field_names[field].array)) continue;
    field_ = field;
    return parent == point ? row : table;
  }
  if (parent == point) return key == "time_from_start" ? duration : ignored;
  if (key == "joint_names") return names;
  if (key == "time") return times;
  if (key == field_names[wrench].array) {
    field_ = wrench;
    tables_.has_unread_wrench = !in_.takes_wrench();
    return in_.takes_wrench() ? table : ignored;
  }
  if (key == "points") return points;
  // As in an action's goal, and in MoveIt's RobotTrajectory.
  return key == "trajectory" || key == "joint_trajectory" ? message : ignored;
}

void DocumentReader::begin(bool is_map) {
  using enum Role;
  constexpr size_t deepest = 100;
  if (open_.size() == deepest) throw Error("it is nested more than {} deep", deepest);
  if (open_.empty() && std::exchange(has_message_, true))
    throw Error("a second message starts here. Keep one in the file");
  if (open_.empty() && !is_map)
    throw Error("it is a list. Give a map, with time and q, or with joint_names and points");

  const Role role = take_role();
  const std::optional<Role> item = role == names    ? name
                                   : role == times  ? time
                                   : role == table  ? row
                                   : role == row    ? Role::number
                                   : role == points ? std::optional(point)
                                                    : std::nullopt;
  const bool takes_map = role == message || role == point || role == duration;
  if (role != ignored && !(is_map ? takes_map : item.has_value())) {
    throw Error("'{}' has a {} where it needs {}", key_, is_map ? "map" : "list",
                takes_map ? "a map"
                : item    ? "a list"
                          : "one value");
  }
  open_.push_back({role, is_map, is_map ? std::nullopt : std::optional(item.value_or(ignored))});
  if (role == names) tables_.names.emplace();
  if (role == points) tables_.has_points = true;
  if (role == row) row_.clear();
  if (role == point) seconds_ = nanoseconds_ = 0;
}

void DocumentReader::end() {
  const Role role = open_.back().role;
  open_.pop_back();
  if (role == Role::row) add_row();
  if (role != Role::point) return;
  // One rounding, so that 0.01 s reads back as 0.01.
  add_time((seconds_ * 1e9 + nanoseconds_) / 1e9);
  for (std::vector<Column>& columns : tables_.columns) {
    for (Column& column : columns) column.resize(tables_.time.size(), NAN);
  }
}

double DocumentReader::number(std::string_view text) const {
  if (const std::optional<double> value = parse_reading(text)) return *value;
  throw Error("'{:.40}' in '{}' is not a number. Write one such as 0.25", text, key_);
}

void DocumentReader::scalar(std::string_view text) {
  if (open_.empty()) return;
  if (Open& parent = open_.back(); !parent.inner) {
    parent.inner = Role::ignored;
    if (parent.role != Role::ignored) parent.inner = role_under(parent.role, lowered(text));
    if (parent.inner != Role::ignored) key_ = text;
    return;
  }
  switch (take_role()) {
    case Role::number:
      return row_.push_back(number(text));
    case Role::time:
      return add_time(precise_stamp(text, number(text)));
    case Role::name:
      return tables_.names->push_back(std::string(text));
    case Role::duration:
    case Role::seconds:
      seconds_ = number(text);
      return;
    case Role::nanoseconds:
      nanoseconds_ = number(text);
      return;
    case Role::ignored:
    case Role::message:
      return;
    default:
      if (const bool is_null = std::isnan(parse_reading(text).value_or(0)); is_null) return;
      throw Error("'{}' has '{:.40}' where it needs a list, such as [0.25, 1]", key_, text);
  }
}

void DocumentReader::add_time(long double time) {
  tables_.time.push_back(time);
  in_.check_samples(tables_.time.size());
}

void DocumentReader::set_width(Field field, size_t width) {
  std::vector<Column>& columns = tables_.columns[field];
  if (columns.empty())
    columns.assign(width, Column(tables_.has_points ? tables_.time.size() : 0, NAN));
  if (columns.size() == width) return;
  throw Error("a row of '{}' has {} numbers, and those before it have {}. Give one for each joint",
              tables_.name_of(field), width, columns.size());
}

void DocumentReader::add_row() {
  if (row_.empty() && tables_.has_points) return;
  set_width(field_, row_.size());
  for (size_t k = 0; k < row_.size(); ++k) {
    Column& column = tables_.columns[field_][k];
    if (tables_.has_points && column.size() > tables_.time.size())
      throw Error("a point has '{}' twice. Start each point with a dash", key_);
    column.push_back(row_[k]);
    if (k == 0) in_.check_samples(column.size());
  }
}

void DocumentReader::append(const DocumentReader& later, size_t line) {
  const JointTables& more = later.tables_;
  tables_.has_points = true;
  if (more.names) tables_.names = more.names;
  const size_t count = tables_.time.size() + more.time.size();
  in_.check_samples(count);
  for (const Field field : fields) {
    const std::vector<Column>& added = more.columns[field];
    try {
      if (!added.empty()) set_width(field, added.size());
    } catch (const Error& error) {
      throw Error("{}, from line {}: {}.", in_.path.string(), line, error.what());
    }
    for (size_t k = 0; k < tables_.columns[field].size(); ++k) {
      Column& column = tables_.columns[field][k];
      if (!added.empty()) column.insert(column.end(), added[k].begin(), added[k].end());
      column.resize(count, NAN);
    }
  }
  tables_.time.insert(tables_.time.end(), more.time.begin(), more.time.end());
}

Readings DocumentReader::finish() {
  if (tables_.time.empty()) {
    throw Error("{}: it holds no trajectory. Give joint_names with time and q, or with points.",
                in_.path.string());
  }
  return match_joints(std::move(tables_), in_);
}

}  // namespace kinescope::formats
