#include "engine/scene/message_shapes.hpp"

#include <glm/gtc/quaternion.hpp>

#include "engine/io/number_text.hpp"
#include "engine/robot/resource_finder.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope {
namespace {

constexpr double largest = 1e6;

/// A list of numbers, or a map that has some of the one-letter `keys`. The others stay as in
/// `rest`.
template <int Count>
glm::vec<Count, double> numbers_of(const YamlValue& value, std::string_view keys,
                                   glm::vec<Count, double> rest = {}) {
  if (value.is_map()) {
    value.with_keys(keys);
    for (int k = 0; k < Count; ++k) {
      const YamlValue member = value[keys.substr(size_t{2} * k, 1)];
      if (member.is_given()) rest[k] = member.number(-largest, largest);
    }
  } else if (value.is_given()) {
    const std::vector<YamlValue> items = value.items();
    if (items.size() != Count)
      value.refuse(formatted("a list has {} numbers. Give {}: {}", items.size(), Count, keys));
    for (int k = 0; k < Count; ++k) rest[k] = items[k].number(-largest, largest);
  }
  return rest;
}

std::vector<double> dimensions_of(const YamlValue& primitive, size_t count, std::string_view what) {
  std::vector<double> sizes;
  for (const YamlValue& item : primitive["dimensions"].items())
    sizes.push_back(item.number(0, largest));
  // Programs often size the list for a box, whatever the type.
  while (sizes.size() > count && sizes.back() == 0) sizes.pop_back();
  if (sizes.size() != count) {
    primitive["dimensions"].refuse(
        formatted("'dimensions' has {} numbers. Give {}", sizes.size(), what));
  }
  // A wall or a disc may have no thickness.
  if (std::ranges::count(sizes, 0) > (count > 1 ? 1 : 0) || (count == 2 && sizes[1] == 0))
    primitive["dimensions"].refuse(formatted("it has no size. Give {}", what));
  return sizes;
}

Solid primitive_of(const YamlValue& primitive) {
  const YamlValue type = primitive.with_keys("type dimensions polygon")["type"];
  const std::string word = lowered(type.text());
  if (word == "box" || word == "1") {
    const auto sides = dimensions_of(primitive, 3, "a box's three sides");
    return {.form = Form::box, .size = {sides[0], sides[1], sides[2]}};
  }
  if (word == "sphere" || word == "2")
    return {.radius = dimensions_of(primitive, 1, "a sphere's radius")[0]};
  if (word == "cylinder" || word == "3" || word == "capsule") {
    const auto sizes = dimensions_of(primitive, 2, "the height, then the radius");
    return {.form = word == "capsule" ? Form::capsule : Form::cylinder,
            .radius = sizes[1],
            .length = sizes[0]};
  }
  const std::string name = word == "4" ? "cone" : word == "5" ? "prism" : word;
  type.refuse(formatted("{}. Use box (1), sphere (2) or cylinder (3), or give a mesh",
                        name.empty() ? "a primitive has no 'type'"
                        : name == "cone" || name == "prism"
                            ? formatted("a {} cannot be represented", name)
                            : formatted("'{:.40}' is not a type of primitive", type.text())));
}

Solid plane_of(const YamlValue& plane) {
  const YamlValue coef = plane.with_keys("coef")["coef"];
  const glm::dvec4 equation = numbers_of<4>(coef, "a b c d");
  const double length = glm::length(glm::dvec3(equation));
  if (length == 0 || std::abs(equation.w) > largest * length)
    coef.refuse("a plane has no normal. Give 'coef' as [a, b, c, d], for ax + by + cz + d = 0");
  const glm::dvec3 z = glm::dvec3(equation) / length;
  const glm::dvec3 across = std::abs(z.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1);
  const glm::dvec3 x = glm::normalize(glm::cross(across, z));
  return {.form = Form::plane, .placement = {{x, glm::cross(z, x), z}, -equation.w / length * z}};
}

/// Whether three solids are a cylinder and its caps, which is how MoveIt has a capsule.
bool is_capsule(std::span<const Solid> solids) {
  const auto is_cap = [&](const Solid& sphere, double side) {
    const glm::dvec3 end = solids[0].placement * glm::dvec3(0, 0, side * solids[0].length / 2);
    return sphere.form == Form::sphere && sphere.radius == solids[0].radius &&
           glm::distance(sphere.placement.translation, end) < 1e-9;
  };
  return solids.size() >= 3 && solids[0].form == Form::cylinder && is_cap(solids[1], -1) &&
         is_cap(solids[2], 1);
}

std::vector<Solid> with_capsules(std::span<const Solid> solids) {
  std::vector<Solid> joined;
  while (!solids.empty()) {
    const bool has_caps = is_capsule(solids);
    joined.push_back(solids[0]);
    if (has_caps) joined.back().form = Form::capsule;
    solids = solids.subspan(has_caps ? 3 : 1);
  }
  return joined;
}

/// Unless they are other than spheres of one size.
std::vector<Solid> as_cloud(std::vector<Solid> spheres) {
  std::vector<glm::vec3> points;
  for (const Solid& sphere : spheres) {
    if (sphere.form != Form::sphere || sphere.radius != spheres[0].radius) return spheres;
    points.emplace_back(sphere.placement.translation);
  }
  if (points.empty()) return spheres;
  return {{.form = Form::cloud,
           .radius = spheres[0].radius,
           .mesh = std::make_shared<Mesh>(std::move(points))}};
}

}  // namespace

glm::dvec3 point_of(const YamlValue& value) { return numbers_of<3>(value, "x y z"); }

glm::dmat3 rotation_of(const YamlValue& value) {
  const glm::dvec4 turn = numbers_of<4>(value, "x y z w");
  // ROS 1 would take it as 0, and ROS 2 as 1.
  if (value.is_map() && !value["w"].is_given() && turn != glm::dvec4(0))
    value.refuse("a quaternion has no 'w'. Give it");
  return glm::mat3_cast(glm::normalize(glm::dquat(turn.w, glm::dvec3(turn))));
}

Placement pose_of(const YamlValue& pose) {
  pose.with_keys("position orientation");
  return {rotation_of(pose["orientation"]), point_of(pose["position"])};
}

Placement transform_of(const YamlValue& transform) {
  transform.with_keys("translation rotation");
  return {rotation_of(transform["rotation"]), point_of(transform["translation"])};
}

glm::vec4 colour_of(const YamlValue& colour) {
  const bool is_rgb = !colour.is_map() && colour.items().size() == 3;
  const glm::dvec4 rgba = is_rgb ? glm::dvec4(numbers_of<3>(colour, "r g b"), 1)
                                 : numbers_of<4>(colour, "r g b a", {0, 0, 0, 1});
  return glm::clamp(rgba, 0.0, 1.0);
}

bool has_own_type(const YamlValue& object, std::string_view key) {
  const YamlValue type = object["type"].with_keys("key db");
  return type["db"].text() == own_type_db && type["key"].text() == key;
}

Solid ShapeReader::listed_mesh(const YamlValue& mesh) {
  const std::vector<YamlValue> points = mesh.with_keys("vertices triangles")["vertices"].items();
  const std::vector<YamlValue> faces = mesh["triangles"].items();
  if (points.empty() || faces.empty())
    mesh.refuse("a mesh is empty. Give its 'vertices' and 'triangles', or a 'resource'");
  listed_elements_ += points.size() + faces.size();
  if (listed_elements_ > most_listed_elements) {
    mesh.refuse(formatted("the scene lists over {} vertices and triangles. Give a 'resource'",
                          most_listed_elements));
  }
  std::vector<glm::vec3> vertices(points.size());
  std::ranges::transform(points, vertices.begin(), point_of);
  std::vector<glm::uvec3> triangles;
  for (const YamlValue& face : faces) {
    const std::vector<YamlValue> corners =
        (face.is_map() ? face.with_keys("vertex_indices")["vertex_indices"] : face).items();
    if (corners.size() != 3)
      face.refuse(formatted("a triangle has {} corners. Give 3", corners.size()));
    glm::dvec3 indices;
    for (int k = 0; k < 3; ++k) indices[k] = corners[k].number(0, vertices.size() - 1);
    if (indices != glm::floor(indices)) face.refuse("a triangle's corners must be whole numbers");
    triangles.emplace_back(indices);
  }
  return {.form = Form::mesh,
          .mesh = std::make_shared<Mesh>(std::move(vertices), std::move(triangles))};
}

Solid ShapeReader::mesh_of(const YamlValue& mesh, std::filesystem::path& source) {
  if (!mesh["resource"].is_given()) return listed_mesh(mesh);
  const std::string name(mesh.with_keys("resource dimensions")["resource"].text());
  const glm::dvec3 scale = numbers_of<3>(mesh["dimensions"], "x y z", glm::dvec3(1));
  if (std::min({scale.x, scale.y, scale.z}) < 1 / largest)
    mesh["dimensions"].refuse("a mesh's 'dimensions' are its scale. Give three numbers above 0");
  try {
    source = ResourceFinder(absolute(path_), package_paths_).find(name).lexically_normal();
    if (!resources_.contains(source)) resources_[source] = read_scene_object(source).solids[0];
    Solid solid = resources_[source];
    if (scale == glm::dvec3(scale.x)) {
      solid.scale = scale.x;
      return solid;
    }
    std::vector<glm::vec3> vertices = solid.mesh->vertices();
    for (glm::vec3& vertex : vertices) vertex = glm::dvec3(vertex) * scale;
    solid.mesh = std::make_shared<Mesh>(std::move(vertices), solid.mesh->triangles());
    source.clear();
    return solid;
  } catch (const Error& error) {
    mesh["resource"].refuse(formatted("{} cannot be read: {}", name, error.what()));
  }
}

SceneObject ShapeReader::read(const YamlValue& object) {
  SceneObject read{.placement = pose_of(object["pose"])};
  const auto add = [&](const char* shapes_key, const char* poses_key, const auto& solid_of) {
    const std::vector<YamlValue> shapes = object[shapes_key].items();
    const std::vector<YamlValue> poses = object[poses_key].items();
    // A mesh or a plane says where it is, and a primitive must be told.
    const bool needs_poses = !poses.empty() || (shapes_key == std::string_view("primitives") &&
                                                !object["pose"].is_given());
    if (needs_poses && poses.size() != shapes.size()) {
      object[poses_key].refuse(formatted("it has {} in '{}' and {} in '{}'. Give a pose for each",
                                         shapes.size(), shapes_key, poses.size(), poses_key));
    }
    for (size_t i = 0; i < shapes.size(); ++i) {
      Solid& solid = read.solids.emplace_back(solid_of(shapes[i]));
      if (needs_poses) solid.placement = pose_of(poses[i]) * solid.placement;
    }
  };
  add("primitives", "primitive_poses", primitive_of);
  add("meshes", "mesh_poses", [&](const YamlValue& mesh) { return mesh_of(mesh, read.source); });
  add("planes", "plane_poses", plane_of);
  read.solids = has_own_type(object, cloud_type) ? as_cloud(std::move(read.solids))
                                                 : with_capsules(read.solids);
  if (read.solids.size() != 1) read.source.clear();
  // As in MoveIt, an only shape lends its pose to an object that has none.
  if (read.solids.size() == 1 && !object["pose"].is_given())
    std::swap(read.placement, read.solids[0].placement);
  return read;
}

}  // namespace kinescope
