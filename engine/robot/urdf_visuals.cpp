#include "engine/robot/urdf_visuals.hpp"

#include <glm/gtc/quaternion.hpp>
#include <oneapi/tbb/parallel_for_each.h>

#include <algorithm>

#include "engine/io/files.hpp"
#include "engine/robot/mesh_file.hpp"
#include "engine/robot/primitives.hpp"
#include "engine/robot/resource_finder.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

glm::dvec3 vector_of(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

const urdf::Mesh* as_mesh(const urdf::Visual& visual) {
  return dynamic_cast<const urdf::Mesh*>(visual.geometry.get());
}

Shape primitive_shape(const urdf::Geometry* geometry) {
  if (const auto* box = dynamic_cast<const urdf::Box*>(geometry))
    return box_shape(vector_of(box->dim));
  if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(geometry)) {
    return capsule_shape(sphere->radius, 0);
  }
  if (const auto* capsule = dynamic_cast<const urdf::Capsule*>(geometry)) {
    return capsule_shape(capsule->radius, capsule->length);
  }
  const auto& cylinder = dynamic_cast<const urdf::Cylinder&>(*geometry);
  return cylinder_shape(cylinder.radius, cylinder.length);
}

/// A file that visuals name. Each is read once, however many use it.
struct Resource {
  bool is_texture = false;
  std::set<int> links{};
  MeshFile mesh{};  ///< A texture has only its files and its problems.
  std::shared_ptr<const Image> texture{};
};

using Resources = std::map<std::string, Resource>;

void read_resources(Resources& resources, const std::filesystem::path& urdf,
                    const std::vector<std::filesystem::path>& package_paths) {
  const ResourceFinder finder(urdf, package_paths);
  tbb::parallel_for_each(resources, [&](Resources::value_type& entry) {
    auto& [name, resource] = entry;
    try {
      const std::filesystem::path path = finder.find(name);
      resource.mesh.files = {path};
      if (resource.is_texture) {
        resource.texture = decode_texture(read_file(path));
      } else {
        resource.mesh = read_mesh_file(path, package_paths);
      }
    } catch (const Error& error) {
      resource.mesh.problems.push_back(not_drawn(name, error));
    }
  });
}

glm::dmat4 transform_of(const Placement& placement, const glm::dvec3& scale) {
  glm::dmat4 transform(placement.rotation);
  transform[3] = {placement.translation, 1};
  return glm::scale(transform, scale);
}

void add_visual(const urdf::Visual& visual, int link, Resources& resources, Robot& robot) {
  const urdf::Mesh* mesh = as_mesh(visual);
  const glm::dmat4 transform = transform_of(
      placement_of(visual.origin), mesh != nullptr ? vector_of(mesh->scale) : glm::dvec3(1));

  std::vector<MeshPart> parts =
      mesh != nullptr ? resources[mesh->filename].mesh.parts
                      : std::vector<MeshPart>{{primitive_shape(visual.geometry.get())}};
  for (auto& [shape, has_material] : parts) {
    shape.link = link;
    transform_shape(shape, transform);
    if (const auto& material = visual.material; material && !has_material) {
      shape.colour = {material->color.r, material->color.g, material->color.b, material->color.a};
      shape.texture = resources[material->texture_filename].texture;
    }
    if (!shape.indices.empty()) robot.visuals.push_back(std::move(shape));
  }
}

Shape primitive_shape(const Solid& solid) {
  if (solid.form == Form::box) return box_shape(solid.size);
  return (solid.form == Form::cylinder ? cylinder_shape : capsule_shape)(solid.radius,
                                                                         solid.length);
}

/// Those links' collision shapes. Their own problems are told where collisions need them.
void add_stand_ins(const std::set<int>& links,
                   const std::vector<std::filesystem::path>& package_paths, Robot& robot) {
  std::vector<Outline> outlines = robot.outlines;
  std::erase_if(outlines, [&](const Outline& outline) {
    return !links.contains(outline.link) || outline.is_visual || !outline.problem.empty();
  });
  Resources meshes;
  for (const Outline& outline : outlines) {
    if (!outline.mesh_file.empty()) meshes.try_emplace(outline.mesh_file);
  }
  read_resources(meshes, robot.path, package_paths);
  for (const Outline& outline : outlines) {
    for (MeshPart part : outline.mesh_file.empty()
                             ? std::vector<MeshPart>{{primitive_shape(outline.solid)}}
                             : meshes[outline.mesh_file].mesh.parts) {
      Shape shape{outline.link, std::move(part.shape.vertices), std::move(part.shape.indices),
                  stand_in_colour};
      transform_shape(shape, transform_of(outline.solid.placement, outline.mesh_scale));
      if (!shape.indices.empty()) robot.visuals.push_back(std::move(shape));
    }
  }
}

}  // namespace

Placement placement_of(const urdf::Pose& pose) {
  const urdf::Rotation& turn = pose.rotation;
  return {glm::mat3_cast(glm::dquat(turn.w, turn.x, turn.y, turn.z)), vector_of(pose.position)};
}

void load_visuals(const urdf::ModelInterface& model,
                  const std::vector<std::filesystem::path>& package_paths, Robot& robot) {
  Resources resources;
  for (int link = 0; link < std::ssize(robot.tree.links); ++link) {
    for (const auto& visual : model.getLink(robot.tree.links[link].name)->visual_array) {
      if (const urdf::Mesh* mesh = as_mesh(*visual)) resources[mesh->filename].links.insert(link);
      if (visual->material && !visual->material->texture_filename.empty()) {
        Resource& texture = resources[visual->material->texture_filename];
        texture.is_texture = true;
        texture.links.insert(link);
      }
    }
  }
  read_resources(resources, robot.path, package_paths);
  for (int link = 0; link < std::ssize(robot.tree.links); ++link) {
    for (const auto& visual : model.getLink(robot.tree.links[link].name)->visual_array) {
      add_visual(*visual, link, resources, robot);
    }
  }
  std::set<int> lost;
  for (const auto& [name, resource] : resources) {
    for (const std::filesystem::path& file : resource.mesh.files)
      robot.files.insert(std::filesystem::absolute(file).lexically_normal());
    for (const ModelProblem& problem : resource.mesh.problems) {
      for (const int link : resource.links) {
        robot.problems.emplace_back(problem).link = link;
        if (resource.is_texture || std::ranges::count(robot.visuals, link, &Shape::link) > 0)
          continue;
        robot.problems.back().text += " An amber stand-in shows its link.";
        lost.insert(link);
      }
    }
  }
  add_stand_ins(lost, package_paths, robot);
}

}  // namespace kinescope
