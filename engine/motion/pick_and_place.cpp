#include "engine/motion/pick_and_place.hpp"

#include <glm/geometric.hpp>

#include <numbers>

#include "engine/motion/gripper.hpp"
#include "engine/motion/scout.hpp"
#include "engine/scene/editing.hpp"
#include "engine/scene/holding.hpp"
#include "kernels/planning/quest.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using Pose = std::vector<double>;
using Poses = std::vector<Waypoint>;

/// From an object to the hand, where a line begins. A small arm has room only for the second.
constexpr std::array stand_offs{0.1, 0.03};
constexpr double resting_gap = 0.001;
constexpr glm::dvec3 down{0, 0, -1};

/// Keeps the cause of the first failure among those that got furthest.
struct Setback {
  enum Stage { reaching, arriving, handing, moving };
  Stage stage = reaching;
  std::string cause = "it is out of reach";

  std::nullopt_t note(Stage at, std::string why) {
    if (at > stage) *this = {at, std::move(why)};
    return std::nullopt;
  }
  std::nullopt_t note(Stage at, const std::array<Part, 2>& met) {
    return note(at, formatted("{} would meet {}", met[0].name, met[1].name));
  }
};

const SceneObject& loose_object(const Scene& scene, const std::string& name) {
  const std::optional<size_t> found = scene.find(name);
  if (!found) throw Error("The scene has no object named '{}'.", name);
  const SceneObject& object = scene.objects[*found];
  if (object.holder) throw Error("{} is held by then. Choose another object.", name);
  if (has_plane(object)) throw Error("{} has a plane, and so no middle. Choose another.", name);
  return object;
}

void require_gripper_in_group(Workspace workspace) {
  const bool moves = !gripper_joints(workspace).empty();
  workspace.move.group.reset();
  if (!moves && !gripper_joints(workspace).empty())
    throw Error("The gripper's joints are outside the group. Choose a group that has them.");
}

glm::dvec3 middle_of(const Bounds& bounds) { return (bounds.low + bounds.high) / 2.0; }

/// A frame whose first axis is `first`. Both are among `axis_directions`.
glm::dmat3 frame_of(const glm::dvec3& first, const glm::dvec3& second) {
  return {first, second, glm::cross(first, second)};
}

/// Those that point the tool along an axis of the object, with its other axes square to it too. The
/// nearest to the start come first.
std::vector<Pose> postures_off(Scout& scout, const SceneObject& object, const glm::dvec3& axis,
                               double distance) {
  const glm::dvec3 ahead = scout.ahead();
  const glm::dmat3 own = frame_of(ahead, {ahead.y, ahead.z, ahead.x});
  const glm::dvec3 place = middle_of(bounds_of(object, {})) - distance * axis;
  std::vector<Pose> postures;
  for (const glm::dvec3& side : axis_directions) {
    if (glm::dot(side, axis) != 0) continue;
    const Placement target{frame_of(axis, side) * glm::transpose(own), place};
    if (const auto q = scout.reach(object.placement * target)) postures.push_back(*q);
  }
  std::ranges::sort(postures, {}, [&](const Pose& q) { return joint_distance(q, scout.start()); });
  return postures;
}

/// From `off`, which is the first of them. With no fingers, the tool takes hold where it touches.
std::optional<Poses> try_pick(Scout& scout, const Pose& off, double distance, const Handover& grasp,
                              Setback& setback) {
  const Fingers& fingers = scout.fingers();
  Poses poses{{off}};
  if (fingers.opened(off) != off) poses.push_back({.q = fingers.opened(off), .pause = 0});
  const glm::dvec3 way = scout.tool_at(off).rotation * scout.ahead();
  const auto in =
      scout.advance(poses.back().q, distance * way, resting_gap * (fingers.empty() ? 1 : 3));
  if (!in) return std::nullopt;
  if (in->met && in->free_length == 0) return setback.note(Setback::arriving, *in->met);
  const bool meets_it = in->met && (*in->met)[1].name == grasp.object;
  if (meets_it && fingers.has((*in->met)[0].link))
    return setback.note(Setback::handing, "it is too wide for the gripper");

  poses.push_back({in->q, Route::cartesian});
  if (!fingers.empty()) poses.push_back(scout.close(in->q));
  if (fingers.empty() && (meets_it || !in->met)) poses.back().handover = grasp;
  if (poses.back().handover != grasp) {
    return in->met ? setback.note(Setback::arriving, *in->met)
                   : setback.note(Setback::handing, "the gripper would not close on it");
  }
  poses.push_back({fingers.as_in(poses.back().q, off), Route::cartesian});
  if (const std::string fault = scout.fault_of(poses); !fault.empty())
    return setback.note(Setback::moving, fault);
  return poses;
}

/// From `over`, which is the first of them.
std::optional<Poses> try_place(Scout& scout, const Pose& over, double depth, double stand_off,
                               const std::string& held, Setback& setback) {
  const auto in = scout.advance(over, depth * down, resting_gap);
  if (!in) return std::nullopt;
  if (!in->met) return setback.note(Setback::arriving, "there is nothing under it");
  if ((*in->met)[0].name != held || (*in->met)[1].link >= 0)
    return setback.note(Setback::handing, *in->met);

  Poses poses{{over}, {.q = in->q, .route = Route::cartesian, .handover = Handover{held}}};
  if (in->free_length <= resting_gap) poses.back() = {.q = over, .handover = Handover{held}};
  const Pose open = scout.fingers().opened(poses.back().q);
  if (open != poses.back().q) poses.push_back({open});
  const auto out = scout.shift(open, -stand_off * (scout.tool_at(open).rotation * scout.ahead()));
  if (!out) return setback.note(Setback::moving, "the tool could not back away");
  poses.push_back({*out, Route::cartesian});
  if (const std::string fault = scout.fault_of(poses); !fault.empty())
    return setback.note(Setback::moving, fault);
  return poses;
}

Poses with_way_there(const Scout& scout, const Poses& poses) {
  Poses all = scout.way_to(poses.front().q);
  all.insert(all.end(), poses.begin() + 1, poses.end());
  return all;
}

}  // namespace

Poses poses_to_pick(const Workspace& workspace, size_t pose, const std::string& name) {
  require_gripper_in_group(workspace);
  if (const auto held = held_at(workspace, pose))
    throw Error("The tool holds {} by then. Place that first.", *held);
  Scout scout(workspace, pose);
  const SceneObject& object = loose_object(scout.scene(), name);
  const Bounds bounds = bounds_of(object, {});

  // Of two sides that the tool faces alike, the one that is toward it.
  const Placement tool = inverse(object.placement) * scout.tool_at(scout.start());
  const glm::dvec3 wanted =
      tool.rotation * scout.ahead() + 0.1 * (middle_of(bounds) - tool.translation);
  std::array axes = axis_directions;
  std::ranges::stable_sort(axes, {},
                           [&](const glm::dvec3& axis) { return -glm::dot(axis, wanted); });

  Setback setback;
  for (const glm::dvec3& axis : axes) {
    for (const double stand_off : stand_offs) {
      const double distance = std::abs(glm::dot(bounds.high - bounds.low, axis)) / 2 +
                              scout.overhang(scout.ahead()) + stand_off;
      for (const Pose& off : postures_off(scout, object, axis, distance)) {
        if (const auto poses =
                try_pick(scout, off, distance, {name, workspace.setup.tool}, setback))
          return with_way_there(scout, *poses);
      }
    }
  }
  throw Error("{} cannot be picked up from any side: {}. Move it, or set the poses one by one.",
              name, setback.cause);
}

Poses poses_to_place(const Workspace& workspace, size_t pose,
                     const std::optional<std::string>& support) {
  require_gripper_in_group(workspace);
  const std::optional<std::string> held = held_at(workspace, pose);
  if (!held) throw Error("The tool holds nothing by then. Pick something up first.");
  Scout scout(workspace, pose);
  Setback setback;
  if (!support) {
    constexpr double deepest = 3;
    setback.cause = "there is nothing under it within reach";
    for (const double stand_off : stand_offs) {
      if (auto poses = try_place(scout, scout.start(), deepest, stand_off, *held, setback))
        return {poses->begin() + 1, poses->end()};
    }
    throw Error("{} cannot be set down there: {}. Move the pose before.", *held, setback.cause);
  }

  const SceneObject& under = loose_object(scout.scene(), *support);
  const Bounds room = bounds_of(under, under.placement);
  const Placement tool = scout.tool_at(scout.start());
  const SceneObject& load = scout.scene().objects[scout.scene().find(*held).value()];
  const Placement load_now = world_placement(load, link_poses_at(workspace.tree(), scout.start()));
  const glm::dvec3 offset = load_now * middle_of(bounds_of(load, {})) - tool.translation;
  // It stays upright, and faces as it did if it can.
  for (const int quarters : {0, 1, -1, 2}) {
    const glm::dmat3 turn = rotation_from_rpy({0, 0, quarters * std::numbers::pi / 2});
    for (const double stand_off : stand_offs) {
      Placement target{turn * tool.rotation, middle_of(room) - turn * offset};
      target.translation.z = room.high.z + scout.overhang(down * tool.rotation) + stand_off;
      const std::optional<Pose> over = scout.reach(target);
      if (!over) continue;
      const double depth = target.translation.z - room.low.z;
      if (const auto poses = try_place(scout, *over, depth, stand_off, *held, setback))
        return with_way_there(scout, *poses);
    }
  }
  throw Error("{} cannot be placed on {}: {}. Take it to a better spot, and set it straight down.",
              *held, *support, setback.cause);
}

}  // namespace kinescope
