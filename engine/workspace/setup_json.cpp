#include "engine/workspace/setup_json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/robot/inertia_check.hpp"
#include "engine/robot/tool.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/placement_json.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

using namespace json_readers;
using Json = nlohmann::ordered_json;

Json offset_json(const Tree& tree, const ToolOffset& offset) {
  const auto& [link, position, rpy] = offset;
  return {{"link", tree.links[link].name}, {"position", list_of(position)}, {"rpy", list_of(rpy)}};
}

Inertial inertial_in(const JsonField& field) {
  field.require("mass moments");
  Inertial inertial;
  glm::dvec3 moments{0};
  glm::dvec3 products{0};
  field.read({{"mass", number(inertial.mass, 0, largest_setting)},
              {"centre", into(inertial.centre, &JsonField::vector, largest_setting)},
              {"moments", into(moments, &JsonField::vector, largest_setting * largest_setting)},
              {"products", into(products, &JsonField::vector, largest_setting * largest_setting)}});
  inertial.inertia = {{moments.x, products[0], products[1]},
                      {products[0], moments.y, products[2]},
                      {products[1], products[2], moments.z}};
  if (!is_possible(inertial.inertia))
    field.refuse(
        "no real body has that inertia. No principal moment may exceed the other two's sum.");
  return inertial;
}

JointLosses losses_in(const JsonField& field, const Joint& own) {
  JointLosses losses{own.damping, own.friction};
  field.read({{"damping", number(losses.damping, 0, largest_setting)},
              {"friction", number(losses.friction, 0, largest_setting)}});
  return losses;
}

ToolWrench wrench_in(const JsonField& field) {
  ToolWrench wrench;
  field.read({{"force", into(wrench.force, &JsonField::vector, largest_setting)},
              {"moment", into(wrench.moment, &JsonField::vector, largest_setting)}});
  return wrench;
}

bool is_stop(const LimitKind& kind) {
  return kind.member == &Limits::lower || kind.member == &Limits::upper;
}

bool can_have_stops(const Tree& tree, int coordinate) {
  return std::ranges::any_of(tree.links, [&](const Link& link) {
    return link.joint.velocity_count() == 1 && link.joint.v_index == coordinate;
  });
}

void read_limits(WorkspaceReading& reading, int coordinate, const JsonField& field) {
  JsonField::Readers readers;
  for (int kind = 0; kind < std::ssize(limit_kinds); ++kind) {
    readers.emplace_back(limit_kinds[kind].name, [&, kind, coordinate](const JsonField& limit) {
      const double value = limit.is_null() ? Limits{}.*limit_kinds[kind].member
                                           : limit.number(-unlimited, unlimited);
      if (!is_stop(limit_kinds[kind]) && value < 1e-9)
        limit.refuse("it must be above 0, by 1e-9 or more, or null for no limit.");
      if (is_stop(limit_kinds[kind]) && !limit.is_null() &&
          !can_have_stops(reading.robot().tree, coordinate))
        limit.refuse("only hinges and sliders have stops. Remove it.");
      reading.workspace().setup.limits[{coordinate, kind}] = value;
    });
  }
  field.read(readers);

  const Limits limits = reading.workspace().limits()[coordinate];
  if (limits.lower <= limits.upper) return;
  if (field.find("lower") && field.find("upper")) field.refuse("its lower is above its upper.");
  // The other end is the robot's, which a limits file may have moved since.
  std::erase_if(reading.workspace().setup.limits, [&](const auto& edit) {
    return edit.first.first == coordinate && is_stop(limit_kinds[edit.first.second]);
  });
  reading.note(field.place() +
               ": its edited stop is left out, as it is beyond the robot's other stop.");
}

}  // namespace

Json setup_json(const Robot& robot, const Setup& setup) {
  const Tree& tree = robot.tree;
  const auto& [tool, payload, payload_centre, wrench, gravity, position, rpy, rotor_inertias,
               link_masses, link_inertials, joint_losses, limits] = setup;
  const auto& [force, moment] = wrench;
  Json json{{"tool", tree.links[tool].name},
            {"tool_offset", robot.tool_offset ? offset_json(tree, *robot.tool_offset) : Json()},
            {"payload", payload},
            {"payload_centre", list_of(payload_centre)},
            {"wrench", {{"force", list_of(force)}, {"moment", list_of(moment)}}},
            {"gravity", list_of(gravity)},
            {"base_position", list_of(position)},
            {"base_rpy", list_of(rpy)},
            {"rotor_inertias", Json::object()},
            {"link_masses", Json::object()},
            {"limits", Json::object()}};
  for (const auto& [link, inertia] : rotor_inertias)
    json["rotor_inertias"][tree.links[link].joint.name] = inertia;
  for (const auto& [link, mass] : link_masses) json["link_masses"][tree.links[link].name] = mass;
  for (const auto& [link, inertial] : link_inertials)
    json["link_inertials"][tree.links[link].name] = inertial_json(inertial);
  for (const auto& [link, losses] : joint_losses) {
    const auto& [damping, friction] = losses;
    json["joint_losses"][tree.links[link].joint.name] = {{"damping", damping},
                                                         {"friction", friction}};
  }
  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  for (const auto& [place, value] : limits) {
    json["limits"][coordinates[place.first].name][limit_kinds[place.second].name] =
        std::isinf(value) ? Json() : Json(value);
  }
  return json;
}

void read_tool_offset(WorkspaceReading& reading, const JsonField& field) {
  if (field.is_null()) return;
  field.require("link");
  ToolOffset offset;
  std::optional<int> link;
  field.read({{"link", [&](const JsonField& name) { link = reading.link_of(name); }},
              {"position", into(offset.position, &JsonField::vector, largest_setting)},
              {"rpy", into(offset.rpy, &JsonField::vector, largest_setting)}});
  if (!link) return;
  offset.link = *link;
  reading.workspace().robot = std::make_shared<Robot>(with_tool_point(reading.robot(), offset));
  reading.workspace().setup.tool = own_link_count(reading.robot());
}

void read_setup(WorkspaceReading& reading, const JsonField& field) {
  Setup& setup = reading.workspace().setup;
  const Tree& tree = reading.robot().tree;
  std::vector<Coordinate> rotors;
  std::vector<Coordinate> moving;
  for (int link = 0; link < std::ssize(tree.links); ++link) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() == 1) rotors.push_back({link, joint.name});
    if (joint.velocity_count() > 0) moving.push_back({link, joint.name});
  }
  const auto amounts = [&](std::map<int, double>& values, const auto& find) {
    return [&, find](const JsonField& all) {
      reading.read_named(all, find, [&](int link, const JsonField& one) {
        values[link] = one.number(0, largest_setting);
      });
    };
  };
  field.read(
      {{"tool",
        [&](const JsonField& tool) { setup.tool = reading.link_of(tool).value_or(setup.tool); }},
       {"tool_offset", skip},
       {"payload", number(setup.payload, 0, largest_setting)},
       {"payload_centre", into(setup.payload_centre, &JsonField::vector, largest_setting)},
       {"wrench", into(setup.wrench, wrench_in)},
       {"gravity", into(setup.gravity, &JsonField::vector, largest_setting)},
       {"base_position", into(setup.base_position, &JsonField::vector, largest_setting)},
       {"base_rpy", into(setup.base_rpy, &JsonField::vector, largest_setting)},
       {"rotor_inertias", amounts(setup.rotor_inertias, among(rotors))},
       {"link_masses", amounts(setup.link_masses, find_link)},
       {"link_inertials",
        [&](const JsonField& all) {
          reading.read_named(all, find_link, [&](int link, const JsonField& one) {
            setup.link_inertials[link] = inertial_in(one);
          });
        }},
       {"joint_losses",
        [&](const JsonField& all) {
          reading.read_named(all, among(moving), [&](int link, const JsonField& one) {
            setup.joint_losses[link] = losses_in(one, tree.links[link].joint);
          });
        }},
       {"limits", [&](const JsonField& limits) {
          reading.read_named(limits, among(velocity_coordinates(tree, tree.independent_joints())),
                             std::bind_front(read_limits, std::ref(reading)));
        }}});
}

}  // namespace kinescope
