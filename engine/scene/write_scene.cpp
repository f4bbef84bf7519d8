#include <glm/gtc/quaternion.hpp>
#include <yaml-cpp/emitter.h>

#include <ostream>
#include <set>

#include "engine/collision/robot_shapes.hpp"
#include "engine/io/files.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/message_shapes.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope {
namespace {

/// MoveIt makes a collision object of each.
constexpr size_t most_cloud_spheres = 20'000;

/// So that a name such as "no" or "1e3" stays text.
std::string in_quotes(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

/// "{x: 0.5, y: 1.0, z: 0.0}", from "xyz".
template <class Vector>
std::string map_text(std::string_view keys, const Vector& values) {
  std::string text = "{";
  for (int k = 0; k < Vector::length(); ++k) {
    text.append(k > 0 ? ", " : "").append(1, keys[k]) += ": ";
    append_real(text, values[k]);
  }
  return text + '}';
}

std::string pose_text(const Placement& placement) {
  const glm::dquat turn = glm::normalize(glm::quat_cast(placement.rotation));
  return formatted("{{position: {}, orientation: {}}}", map_text("xyz", placement.translation),
                   map_text("xyzw", glm::dvec4(turn.x, turn.y, turn.z, turn.w)));
}

template <int Count>
glm::vec<Count, double> widened(const glm::vec<Count, float>& values) {
  glm::vec<Count, double> wide;
  for (int k = 0; k < Count; ++k) wide[k] = kinescope::widened(values[k]);
  return wide;
}

/// A block list under a key, or nothing if it is empty.
std::string list_text(std::string_view indent, std::string_view key,
                      const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : formatted("{}{}:\n", indent, key);
  for (const std::string& item : items) text.append(indent).append("- ").append(item) += '\n';
  return text;
}

struct Spheres {
  std::vector<glm::dvec3> centres;
  double radius = 0;
};

/// A sphere for each point, or if those are too many, for each cell of a grid that has points.
Spheres spheres_over(const Solid& cloud) {
  const std::vector<glm::vec3>& points = cloud.mesh->corners();
  Spheres spheres{.radius = cloud.radius};
  if (points.size() <= most_cloud_spheres) {
    for (const glm::vec3& point : cloud.mesh->vertices())
      spheres.centres.push_back(widened(point) * cloud.scale);
    return spheres;
  }
  const double span = glm::length(cloud.mesh->nodes()[0].half) * cloud.scale;
  for (double side = std::max(span / 500, 1e-6);; side *= 1.15) {
    std::set<std::array<double, 3>> cells;
    for (size_t i = 0; i < points.size() && cells.size() <= most_cloud_spheres; ++i) {
      const glm::dvec3 cell = glm::round(glm::dvec3(points[i]) * cloud.scale / side);
      cells.insert({cell.x, cell.y, cell.z});
    }
    if (cells.size() > most_cloud_spheres) continue;
    for (const auto& [x, y, z] : cells) spheres.centres.push_back(glm::dvec3(x, y, z) * side);
    spheres.radius += 0.87 * side;  // Just over half a cell's diagonal.
    return spheres;
  }
}

/// The lists of a moveit_msgs/CollisionObject.
struct Shapes {
  std::vector<std::string> primitives, primitive_poses, meshes, mesh_poses, planes, plane_poses;

  void add_primitive(int type, const std::vector<double>& sizes, const Placement& placement) {
    std::string text = formatted("{{type: {}, dimensions: ", type);
    append_reals(text, sizes.size(), [&](size_t k) { return sizes[k]; });
    primitives.push_back(text + '}');
    primitive_poses.push_back(pose_text(placement));
  }

  void add_sphere(const glm::dvec3& centre, double radius) {
    add_primitive(2, {radius}, {.translation = centre});
  }

  void add_mesh(const Solid& solid, const std::string& indent) {
    std::string text = "triangles:";
    for (const glm::uvec3& corners : solid.mesh->triangles()) {
      text += formatted("\n{}  - {{vertex_indices: [{}, {}, {}]}}", indent, corners.x, corners.y,
                        corners.z);
    }
    text += formatted("\n{}  vertices:", indent);
    for (const glm::vec3& vertex : solid.mesh->vertices())
      text += formatted("\n{}  - {}", indent, map_text("xyz", widened(vertex) * solid.scale));
    meshes.push_back(std::move(text));
    mesh_poses.push_back(pose_text(solid.placement));
  }
};

class Writer {
 public:
  Writer(const Scene& scene, const Robot& robot, const Placement& mounting)
      : scene_(scene), robot_(robot), links_(robot.tree.links), mounting_(mounting) {}

  /// It is a diff, or MoveIt would forget all that it leaves out, such as the SRDF's pairs.
  std::string text(const std::string& name) {
    std::vector<std::string> obstacles;
    std::vector<std::string> attached;
    std::vector<std::string> colours;
    for (const SceneObject& object : scene_.objects) {
      object.holder ? attached.push_back(attached_text(object, *object.holder))
                    : obstacles.push_back(obstacle_text(object));
      colours.push_back(formatted("{{id: {}, color: {}}}", in_quotes(object.name),
                                  map_text("rgba", widened(object.colour))));
    }
    return formatted("name: {}\nrobot_model_name: {}\nis_diff: true\n", in_quotes(name),
                     in_quotes(robot_.name)) +
           "robot_state:\n  is_diff: true\n" +
           list_text("  ", "attached_collision_objects", attached) + matrix_text() +
           list_text("", "object_colors", colours) + "world:\n" +
           (obstacles.empty() ? "  collision_objects: []\n"
                              : list_text("  ", "collision_objects", obstacles));
  }

  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void add_cloud(const Solid& cloud, const std::string& name, Shapes& shapes) {
    const auto [centres, radius] = spheres_over(cloud);
    for (const glm::dvec3& centre : centres) shapes.add_sphere(cloud.placement * centre, radius);
    if (radius == cloud.radius) return;
    notes_.push_back(
        formatted("MoveIt has no clouds, so the {} points of '{}' are covered by {} spheres of "
                  "radius {:.3g} m.",
                  cloud.mesh->vertices().size(), name, centres.size(), radius));
  }

  Shapes shapes_of(const SceneObject& object, const std::string& indent) {
    Shapes shapes;
    for (const Solid& solid : object.solids) {
      const auto& [form, placement, size, radius, length, mesh, scale] = solid;
      if (form == Form::box) shapes.add_primitive(1, {size.x, size.y, size.z}, placement);
      if (form == Form::sphere) shapes.add_primitive(2, {radius}, placement);
      if (form == Form::cylinder || form == Form::capsule)
        shapes.add_primitive(3, {length, radius}, placement);
      if (form == Form::capsule) {
        for (const double z : {-length / 2, length / 2})
          shapes.add_sphere(placement * glm::dvec3(0, 0, z), radius);
      }
      if (form == Form::cloud) add_cloud(solid, object.name, shapes);
      if (form == Form::plane) {
        shapes.planes.emplace_back("{coef: [0.0, 0.0, 1.0, 0.0]}");
        shapes.plane_poses.push_back(pose_text(placement));
      }
      if (form != Form::mesh) continue;
      listed_elements_ += mesh->vertices().size() + mesh->triangles().size();
      if (listed_elements_ > most_listed_elements) {
        throw Error("with '{}', its meshes have over {} vertices and triangles. Use simpler ones",
                    object.name, most_listed_elements);
      }
      shapes.add_mesh(solid, indent);
    }
    return shapes;
  }

  /// Its first line is not indented, and its last does not end.
  std::string object_text(const SceneObject& object, const std::string& frame,
                          const Placement& placement, const std::string& indent) {
    std::string text = formatted("id: {1}\n{0}header: {{frame_id: {2}}}\n{0}pose: {3}\n", indent,
                                 in_quotes(object.name), in_quotes(frame), pose_text(placement));
    const Shapes shapes = shapes_of(object, indent);
    const bool is_cloud = object.solids.size() == 1 && object.solids[0].form == Form::cloud;
    if (is_cloud || !shapes.planes.empty()) {
      text += formatted("{}type: {{key: {}, db: {}}}\n", indent,
                        is_cloud ? cloud_type : half_space_type, own_type_db);
    }
    text += list_text(indent, "primitives", shapes.primitives) +
            list_text(indent, "primitive_poses", shapes.primitive_poses) +
            list_text(indent, "meshes", shapes.meshes) +
            list_text(indent, "mesh_poses", shapes.mesh_poses) +
            list_text(indent, "planes", shapes.planes) +
            list_text(indent, "plane_poses", shapes.plane_poses);
    text.pop_back();
    return text;
  }

  /// MoveIt knows a fixed root link, whatever its planning frame is called.
  std::string obstacle_text(const SceneObject& object) {
    if (links_[0].joint.type == JointType::floating)
      return object_text(object, "world", object.placement, "    ");
    return object_text(object, links_[0].name, inverse(mounting_) * object.placement, "    ");
  }

  std::string attached_text(const SceneObject& object, int holder) {
    std::vector<std::string> touching;
    for (const int link : object.touch_links) {
      if (setting_for(object.name, links_[link].name).value_or(true))
        touching.push_back(links_[link].name);
    }
    return formatted("link_name: {}\n    touch_links: [{}]\n    object:\n      {}",
                     in_quotes(links_[holder].name), join(touching, in_quotes),
                     object_text(object, links_[holder].name, object.placement, "      "));
  }

  std::optional<bool> setting_for(const std::string& a, const std::string& b) const {
    const auto found = scene_.allowed.find(name_pair(a, b));
    return found != scene_.allowed.end() ? std::optional(found->second) : std::nullopt;
  }

  bool may_touch(const std::string& a, const std::string& b) const {
    if (const std::optional<bool> setting = setting_for(a, b)) return *setting;
    const std::optional<int> first = robot_.tree.find_link(a);
    const std::optional<int> second = robot_.tree.find_link(b);
    if (!first || !second || a == b) return false;
    return mover_of(robot_.tree, *first) == mover_of(robot_.tree, *second) ||
           robot_.shapes->usual_pairs(robot_).skipped.contains(name_pair(a, b));
  }

  /// A matrix replaces all of MoveIt's, so it has every link that has a shape.
  std::string matrix_text() const {
    if (scene_.allowed.empty()) return "";
    std::set<std::string> names;
    for (const Outline& outline : robot_.outlines) names.insert(links_[outline.link].name);
    for (const auto& [pair, is_allowed] : scene_.allowed) names.insert({pair.first, pair.second});
    if (names.size() > most_matrix_names)
      throw Error("its allowed pairs name over {} links and objects", most_matrix_names);
    std::vector<std::string> rows;
    for (const std::string& a : names) {
      const auto entry = [&](const std::string& b) { return may_touch(a, b) ? "true" : "false"; };
      rows.push_back(formatted("enabled: [{}]", join(names, entry)));
    }
    return formatted("allowed_collision_matrix:\n  entry_names: [{}]\n{}", join(names, in_quotes),
                     list_text("  ", "entry_values", rows));
  }

  const Scene& scene_;
  const Robot& robot_;
  const std::vector<Link>& links_;
  Placement mounting_;
  size_t listed_elements_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> write_scene(const std::filesystem::path& path, const Scene& scene,
                                     const Robot& robot, const Placement& mounting) {
  Writer writer(scene, robot, mounting);
  write_file(path, [&](std::ostream& stream) { stream << writer.text(path.stem()); });
  return writer.notes();
}

}  // namespace kinescope
