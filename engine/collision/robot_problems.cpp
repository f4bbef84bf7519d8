#include "engine/collision/robot_problems.hpp"

#include <algorithm>

#include "engine/collision/robot_shapes.hpp"
#include "engine/robot/resource_finder.hpp"

namespace kinescope {
namespace {

struct CollisionMeshes {
  std::set<std::filesystem::path> found;
  std::map<int, ModelProblem> missing;  ///< Each link's first.
};

CollisionMeshes find_collision_meshes(const Robot& robot) {
  CollisionMeshes meshes;
  const ResourceFinder finder(robot.path, robot.source->package_paths);
  for (const Outline& outline : robot.outlines) {
    if (outline.is_visual || outline.mesh_file.empty()) continue;
    try {
      meshes.found.insert(finder.find(outline.mesh_file));
    } catch (const NotFound& error) {
      meshes.missing.try_emplace(
          outline.link, ModelProblem::Kind::missing_file, outline.link,
          formatted("{} cannot be read: {}.", outline.mesh_file, error.cause), error.places);
    } catch (const Error&) {
      continue;  // Reading the link's shapes says why.
    }
  }
  return meshes;
}

}  // namespace

std::vector<ModelProblem> problems_of(const Robot& robot) {
  std::vector<ModelProblem> problems = robot.problems;
  const std::map<int, ModelProblem> missing = find_collision_meshes(robot).missing;
  const std::vector<LinkSolids>& links = robot.shapes->solids(robot);
  for (int link = 0; link < std::ssize(links); ++link) {
    const bool has_stand_in = links[link].problem.empty();
    const std::string& cause = has_stand_in ? links[link].passed_over : links[link].problem;
    if (cause.empty() || (!has_stand_in && links[link].is_visual)) continue;
    ModelProblem problem = missing.contains(link)
                               ? missing.at(link)
                               : ModelProblem{ModelProblem::Kind::shape, link, cause};
    problem.text += has_stand_in ? " Collisions are checked with the link's visuals instead."
                                 : " Moves among obstacles are refused, as they cannot be checked.";
    problems.push_back(std::move(problem));
  }
  std::ranges::stable_sort(problems, {}, &ModelProblem::link);
  return problems;
}

std::set<std::filesystem::path> further_files_of(const Robot& robot) {
  std::set<std::filesystem::path> files = find_collision_meshes(robot).found;
  if (!robot.limits_file.empty()) files.insert(robot.limits_file);
  return files;
}

std::string_view to_string(ModelProblem::Kind kind) {
  constexpr std::array names{"missing file",   "unreadable file", "shape", "impossible inertia",
                             "absent inertia", "limits",          "joint", "other file"};
  static_assert(names.size() == static_cast<size_t>(ModelProblem::Kind::other_file) + 1);
  return names[static_cast<size_t>(kind)];
}

}  // namespace kinescope
