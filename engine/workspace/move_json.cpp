#include "engine/workspace/move_json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "engine/motion/workspace_edits.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/placement_json.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

using namespace json_readers;
using Json = nlohmann::ordered_json;

constexpr std::array routes{Route::joint, Route::cartesian};

Json handover_json(const Tree& tree, const Handover& handover) {
  const auto& [object, holder] = handover;
  return {{"object", object}, {"holder", holder ? Json(tree.links[*holder].name) : Json()}};
}

/// What it leaves out stays as in `q`.
std::vector<double> pose_of(WorkspaceReading& reading, const JsonField& field,
                            std::vector<double> q) {
  const Tree& tree = reading.robot().tree;
  const std::vector<Coordinate> all = position_coordinates(tree, tree.independent_joints());
  reading.read_named(field, among(all), [&](int index, const JsonField& value) {
    q[index] = value.number(-unlimited, unlimited);
    if (std::abs(q[index]) > 2 * largest_setting)
      value.refuse("it is too large for a joint's position.");
  });
  // Rounding in a quaternion's length is left alone, so that it reads back to the bit.
  const std::vector<double> unit = field.blame([&] { return posed(tree, q, {}); });
  const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-9; };
  return std::ranges::equal(q, unit, is_close) ? q : unit;
}

void read_start(WorkspaceReading& reading, const JsonField& field) {
  Move& move = reading.workspace().move;
  move.goal = move.start = pose_of(reading, field, move.start);
  const Tree& tree = reading.robot().tree;
  for (const Coordinate& coordinate : position_coordinates(tree, tree.independent_joints())) {
    if (!field.find(coordinate.name)) reading.note_new(coordinate.name);
  }
}

/// Its object may have left the scene, which is for the move's check to say.
void read_handover(WorkspaceReading& reading, const JsonField& field, Waypoint& waypoint) {
  if (field.is_null()) return;
  field.require("object");
  Handover& handover = waypoint.handover.emplace();
  field.read({{"object", into(handover.object, &JsonField::text)},
              {"holder", [&](const JsonField& name) {
                 if (!name.is_null()) handover.holder = reading.holder_of(name, handover.object);
               }}});
}

void read_waypoints(WorkspaceReading& reading, const JsonField& field) {
  Move& move = reading.workspace().move;
  const std::vector<JsonField> items = field.items();
  if (items.size() > most_waypoints)
    field.refuse(
        formatted("there are {}, and a move has {} at most.", items.size(), most_waypoints));
  for (const JsonField& item : items) {
    Waypoint& waypoint = move.waypoints.emplace_back(move.goal);
    item.read(
        {{"route", choice(waypoint.route, routes)},
         {"pose", [&](const JsonField& pose) { waypoint.q = pose_of(reading, pose, waypoint.q); }},
         {"pause", number(waypoint.pause, 0, longest_pause)},
         {"handover", [&](const JsonField& given) { read_handover(reading, given, waypoint); }}});
    move.goal = waypoint.q;
  }
}

}  // namespace

Json move_json(const Robot& robot, const Move& move) {
  const auto& [start, goal, waypoints, route, method, duration, samples, speed, group] = move;
  const auto coordinates = position_coordinates(robot.tree, robot.tree.independent_joints());
  const auto pose_json = [&](const std::vector<double>& q) {
    Json pose = Json::object();
    for (const Coordinate& coordinate : coordinates) pose[coordinate.name] = q[coordinate.index];
    return pose;
  };
  Json stops = Json::array();
  for (const auto& [q, its_route, pause, handover] : waypoints) {
    stops.push_back({{"route", to_string(its_route)},
                     {"pose", pose_json(q)},
                     {"pause", or_null(pause)},
                     {"handover", handover ? handover_json(robot.tree, *handover) : Json()}});
  }
  return {{"group", group ? Json(robot.groups[*group].name) : Json()},
          {"method", to_string(method)},
          {"speed", speed},
          {"duration", or_null(duration)},
          {"samples", or_null(samples)},
          {"start", pose_json(start)},
          {"waypoints", stops},
          {"route", to_string(route)},
          {"goal", pose_json(goal)}};
}

void read_move(WorkspaceReading& reading, const JsonField& field) {
  Move& move = reading.workspace().move;
  field.read(
      {{"group",
        [&](const JsonField& group) {
          if (!group.is_null())
            reading.workspace().choose_group(reading.look_up(group, group.text(), find_group));
        }},
       {"method", choice(move.method, pacings)},
       {"speed", number(move.speed, 1e-6, 1)},
       {"duration", number(move.duration, least_duration, most_duration)},
       {"samples", into(move.samples, &JsonField::count, 2, most_samples)},
       {"start", [&](const JsonField& pose) { read_start(reading, pose); }},
       {"waypoints", [&](const JsonField& waypoints) { read_waypoints(reading, waypoints); }},
       {"route", choice(move.route, routes)},
       {"goal", [&](const JsonField& pose) { move.goal = pose_of(reading, pose, move.goal); }}});
}

}  // namespace kinescope
