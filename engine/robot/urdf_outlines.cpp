#include "engine/robot/urdf_outlines.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using pugi::xml_node;

/// Exactly `count` finite numbers, or `usual` if there is one and the attribute is blank.
std::vector<double> numbers(const XmlFile& urdf, xml_node element, const char* attribute,
                            size_t count, const std::vector<double>& usual = {}) {
  std::vector<double> values = urdf.numbers(element, attribute);
  if (values.empty()) values = usual;
  if (values.size() == 1 && attribute == std::string_view("scale")) values.resize(3, values[0]);
  if (values.size() != count ||
      std::ranges::any_of(values, [](double value) { return std::abs(value) > 1e6; })) {
    throw Error("{}: <{}> needs {} {} in '{}', up to a million.", urdf.where(element),
                element.name(), count, count == 1 ? "number" : "numbers", attribute);
  }
  return values;
}

glm::dvec3 vector_of(const std::vector<double>& values) {
  return {values[0], values[1], values[2]};
}

Placement read_origin(const XmlFile& urdf, xml_node origin) {
  const glm::dvec3 position = vector_of(numbers(urdf, origin, "xyz", 3, {0, 0, 0}));
  if (urdf.numbers(origin, "quat_xyzw").empty())
    return {rotation_from_rpy(vector_of(numbers(urdf, origin, "rpy", 3, {0, 0, 0}))), position};
  const std::vector<double> turn = numbers(urdf, origin, "quat_xyzw", 4);
  return {glm::mat3_cast(glm::normalize(glm::dquat(turn[3], vector_of(turn)))), position};
}

void read_shape(const XmlFile& urdf, xml_node shape, Outline& outline) {
  const auto lengths = [&](const char* attribute, size_t count) {
    std::vector<double> values = numbers(urdf, shape, attribute, count);
    if (std::ranges::min(values) < 0)
      throw Error("{}: '{}' of <{}> is negative.", urdf.where(shape), attribute, shape.name());
    return values;
  };
  const std::string_view kind = shape.name();
  Solid& solid = outline.solid;
  if (kind == "box") {
    solid.form = Form::box;
    solid.size = vector_of(lengths("size", 3));
  } else if (kind == "sphere") {
    solid.radius = lengths("radius", 1)[0];
  } else if (kind == "cylinder" || kind == "capsule" || kind == "drake:capsule") {
    solid.form = kind == "cylinder" ? Form::cylinder : Form::capsule;
    solid.radius = lengths("radius", 1)[0];
    solid.length = lengths("length", 1)[0];
  } else if (kind == "mesh") {
    solid.form = Form::mesh;
    outline.mesh_file = trim(shape.attribute("filename").value());
    if (outline.mesh_file.empty()) throw Error("{}: <mesh> has no filename.", urdf.where(shape));
    outline.mesh_scale = vector_of(numbers(urdf, shape, "scale", 3, {1, 1, 1}));
  } else {
    throw Error("{}: <{}> cannot be represented. Use a box, sphere, cylinder, capsule or mesh.",
                urdf.where(shape), kind);
  }
}

/// An element with an empty <geometry>, or none, is a placeholder and adds nothing.
void add_outlines(const XmlFile& urdf, xml_node element, std::vector<Outline>& outlines) {
  static const pugi::xpath_query shapes(
      "geometry/* | .//box | .//sphere | .//cylinder | .//capsule | .//mesh");
  for (const pugi::xpath_node& shape : element.select_nodes(shapes)) {
    const bool is_visual = element.name() == std::string_view("visual");
    try {
      Outline outline{.is_visual = is_visual,
                      .solid = {.placement = read_origin(urdf, element.child("origin"))}};
      read_shape(urdf, shape.node(), outline);
      outlines.push_back(std::move(outline));
    } catch (const Error& error) {
      outlines.push_back({.is_visual = is_visual, .problem = error.what()});
    }
  }
}

constexpr const char* filter_group = "drake:collision_filter_group";

xml_node group_named_by(xml_node reference) {
  return reference.parent().parent().find_child_by_attribute(filter_group, "name",
                                                             name_of(reference));
}

std::set<int> members_of(xml_node group, const Tree& tree) {
  std::set<int> members;
  std::set<xml_node> seen;  // Groups may contain each other.
  for (std::vector pending{group}; !pending.empty();) {
    const xml_node next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second || next.attribute("ignore").as_bool()) continue;
    for (const xml_node member : next.children("drake:member")) {
      if (const auto link = tree.find_link(member.attribute("link").value())) members.insert(*link);
    }
    for (const xml_node inner : next.children("drake:member_group"))
      pending.push_back(group_named_by(inner));
  }
  return members;
}

}  // namespace

std::map<xml_node, std::vector<Outline>> read_outlines(const XmlFile& urdf) {
  std::map<xml_node, std::vector<Outline>> outlines;
  for (const xml_node link : urdf.root().children("link")) {
    for (const char* kind : {"collision", "visual"}) {
      for (const xml_node element : link.children(kind))
        add_outlines(urdf, element, outlines[link]);
    }
  }
  return outlines;
}

std::set<std::pair<int, int>> read_filter_groups(const XmlFile& urdf, const Tree& tree) {
  std::set<std::pair<int, int>> pairs;
  for (const xml_node group : urdf.root().children(filter_group)) {
    const std::set<int> members = members_of(group, tree);
    for (const xml_node ignored : group.children("drake:ignored_collision_filter_group")) {
      for (const int other : members_of(group_named_by(ignored), tree)) {
        for (const int member : members) {
          if (member != other) pairs.insert(std::minmax(member, other));
        }
      }
    }
  }
  // Drake leaves out neighbours without being told.
  for (int link = 1; !pairs.empty() && link < std::ssize(tree.links); ++link)
    pairs.emplace(tree.links[link].parent, link);
  return pairs;
}

}  // namespace kinescope
