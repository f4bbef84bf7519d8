#include "engine/robot/link_solids.hpp"

#include <oneapi/tbb/parallel_for_each.h>
#include <oneapi/tbb/task_arena.h>

#include "engine/robot/mesh_file.hpp"
#include "engine/robot/resource_finder.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

using Scale = std::array<double, 3>;

Scale scale_of(const Outline& outline) {
  return {outline.mesh_scale.x, outline.mesh_scale.y, outline.mesh_scale.z};
}

std::shared_ptr<const Mesh> scaled(Triangles triangles, const Scale& scale) {
  for (glm::vec3& vertex : triangles.vertices)
    vertex = glm::dvec3(vertex) * glm::dvec3(scale[0], scale[1], scale[2]);
  if (scale[0] * scale[1] * scale[2] < 0) {
    for (glm::uvec3& corners : triangles.corners) std::swap(corners.x, corners.z);
  }
  return std::make_shared<Mesh>(std::move(triangles.vertices), std::move(triangles.corners));
}

struct FileMeshes {
  std::map<Scale, std::shared_ptr<const Mesh>> by_scale;
  std::string problem;
};

/// The solids of some outlines, for each link.
std::vector<LinkSolids> solids_of(const Robot& robot,
                                  const std::function<bool(const Outline&)>& is_wanted) {
  std::map<std::string, FileMeshes> files;
  for (const Outline& outline : robot.outlines) {
    if (is_wanted(outline) && !outline.mesh_file.empty())
      files[outline.mesh_file].by_scale[scale_of(outline)] = nullptr;
  }
  const ResourceFinder finder(robot.path, robot.source->package_paths);
  const auto read = [&](std::pair<const std::string, FileMeshes>& entry) {
    auto& [name, file] = entry;
    try {
      const Triangles triangles = read_triangles(finder.find(name));
      for (auto& [scale, mesh] : file.by_scale) mesh = scaled(triangles, scale);
    } catch (const Error& error) {
      file.problem = formatted("{} cannot be read: {}.", name, error.what());
    }
  };
  // The caller may hold a lock, so this thread must take up no other work while it waits.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for_each(files, read); });

  std::vector<LinkSolids> links(robot.tree.links.size());
  for (const Outline& outline : robot.outlines) {
    if (!is_wanted(outline)) continue;
    LinkSolids& link = links[outline.link];
    Solid solid = outline.solid;
    std::string problem = outline.problem;
    if (!outline.mesh_file.empty()) {
      solid.mesh = files[outline.mesh_file].by_scale[scale_of(outline)];
      if (!solid.mesh) problem = files[outline.mesh_file].problem;
    }
    link.is_visual = outline.is_visual;
    if (problem.empty()) link.solids.push_back(std::move(solid));
    if (link.problem.empty()) link.problem = std::move(problem);
  }
  return links;
}

bool is_whole(const LinkSolids& link) { return !link.solids.empty() && link.problem.empty(); }

}  // namespace

std::vector<LinkSolids> read_link_solids(const Robot& robot) {
  const profiler::Range range(profiler::Domain::work, "read collision shapes");
  std::vector<LinkSolids> links =
      solids_of(robot, [](const Outline& outline) { return !outline.is_visual; });
  std::vector<LinkSolids> visuals = solids_of(robot, [&](const Outline& outline) {
    return outline.is_visual && !is_whole(links[outline.link]);
  });
  for (size_t i = 0; i < links.size(); ++i) {
    const bool has_none = links[i].solids.empty() && links[i].problem.empty();
    if (!has_none && !is_whole(visuals[i])) continue;
    visuals[i].passed_over = links[i].problem;
    links[i] = std::move(visuals[i]);
  }
  return links;
}

}  // namespace kinescope
