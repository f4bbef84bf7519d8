#include "engine/planning/planning_demos.hpp"

#include "engine/robot/coordinates.hpp"
#include "engine/scene/editing.hpp"
#include "engine/scene/scene_file.hpp"

namespace kinescope {
namespace {

using Arm = std::array<double, 7>;

constexpr glm::vec4 red{0.86F, 0.33F, 0.27F, 1};
constexpr glm::vec4 blue{0.27F, 0.55F, 0.87F, 1};
constexpr glm::vec4 glass{0.55F, 0.72F, 0.9F, 0.45F};

/// Its fingers stay open.
Workspace panda_in(const std::string& scene, PlannerKind planner, const Arm& start,
                   const Arm& goal) {
  Workspace workspace(load_robot("panda"));
  workspace.scene = load_scene(scene, *workspace.robot);
  workspace.choose_group(find_group(*workspace.robot, "arm"));
  workspace.move.start.back() = 0.04;
  workspace.move.goal = workspace.move.start;
  std::ranges::copy(start, workspace.move.start.begin());
  std::ranges::copy(goal, workspace.move.goal.begin());
  workspace.planning = {.planner = planner, .seed = 1};
  return workspace;
}

Solid& add(Workspace& workspace, const char* name, Form form, double size, glm::dvec3 place,
           glm::vec4 colour) {
  SceneObject object = primitive_object(form, size);
  object.name = name;
  object.placement.translation = place;
  object.colour = colour;
  add_object(workspace, std::move(object));
  return workspace.scene.objects.back().solids.front();
}

constexpr Arm right_of_table{-0.95, 0.35, 0, -2.05, 0, 2.4, -0.15};
constexpr Arm over_tray{1.25, 0.3, 0, -2.1, 0, 2.4, 2.05};

/// The goal is deep inside, or the trees would meet at once.
Workspace cage() {
  Workspace workspace = panda_in("cage", PlannerKind::rrt_connect, right_of_table,
                                 {-2.85, -1.38, -1.99, -1.75, 2.33, 2.47, 2.63});
  add(workspace, "post", Form::cylinder, 0.12, {0.55, 0, 0.05}, blue).length = 0.7;
  return workspace;
}

Workspace shelf() {
  return panda_in("shelf", PlannerKind::roadmap, right_of_table,
                  {0.37, 0.81, 1, -1.55, -0.62, 3.44, 0.7});
}

Workspace trap() {
  Workspace workspace = panda_in("table", PlannerKind::potential_field, right_of_table, over_tray);
  add(workspace, "screen", Form::box, 1, {0.47, 0.05, 0.4}, glass).size = {0.5, 0.02, 0.8};
  return workspace;
}

Workspace post() {
  Workspace workspace = panda_in("table", PlannerKind::optimiser, right_of_table, over_tray);
  add(workspace, "post", Form::cylinder, 0.1, {0.5, 0.05, 0.25}, blue).length = 0.5;
  workspace.planning.guesses = 32;
  return workspace;
}

Workspace dodge() {
  Workspace workspace = panda_in("table", PlannerKind::mppi, right_of_table, over_tray);
  add(workspace, "balloon", Form::sphere, 0.18, {0.55, 0.05, 0.3}, red);
  return workspace;
}

}  // namespace

std::span<const Demo> planning_demos() {
  static constexpr std::array<Demo, 5> all{{
      {"rrt-connect", "Two trees find the way into a cage", cage},
      {"roadmap", "One map of a shelf serves any goal that you drag", shelf},
      {"potential-field", "Going downhill ends behind a screen, until you drag that away", trap},
      {"optimiser", "Many guesses become one smooth way round a post", post},
      {"mppi", "A live controller follows the goal, and dodges what you drag at it", dodge},
  }};
  return all;
}

}  // namespace kinescope
