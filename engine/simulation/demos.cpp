#include "engine/simulation/demos.hpp"

#include <algorithm>
#include <numbers>

#include "engine/control/control_demos.hpp"
#include "engine/io/text.hpp"
#include "engine/planning/planning_demos.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr size_t demo_robots = 4096;

Workspace chaos() {
  Workspace workspace(load_robot("double-pendulum"));
  workspace.move.start = workspace.move.goal = {2.6, 0.6};
  workspace.simulation = {.drive = Drive::passive,
                          .integrator = Integrator::rk4,
                          .count = demo_robots,
                          .spreads = {.start = 0.001}};
  return workspace;
}

Workspace payload() {
  Workspace workspace = demo_workspace();
  workspace.setup.payload = 1.5;
  workspace.simulation = {.drive = Drive::computed_torque,
                          .stiffness = 0.012,
                          .damping = 0.11,
                          .count = demo_robots,
                          .spreads = {.payload = 0.6}};
  return workspace;
}

Workspace drop() {
  Workspace workspace(load_robot("go2"));
  workspace.move.start[2] += 0.5;
  workspace.move.goal = workspace.move.start;
  workspace.simulation = {
      .stiffness = 0.4, .damping = 0.2, .count = demo_robots, .spreads = {.start = 0.15}};
  return workspace;
}

void set_limit(Workspace& workspace, int coordinate, std::string_view name, double limit) {
  const auto kind = std::ranges::find(limit_kinds, name, &LimitKind::name) - limit_kinds.begin();
  workspace.setup.limits[{coordinate, kind}] = limit;
}

Workspace swing_up() {
  Workspace workspace(load_robot("pendulum"));
  workspace.move.goal = {std::numbers::pi};
  set_limit(workspace, 0, "effort", 1.5);  // Holding it level takes 4.9 N·m.
  set_limit(workspace, 0, "velocity", 12);
  set_limit(workspace, 0, "acceleration", 40);
  workspace.control = {.duration = 3, .steps = 300, .weights = {.velocity = 0.01}};
  return workspace;
}

Workspace lift() {
  Workspace workspace(load_robot("panda"));
  workspace.setup.payload = 5;
  workspace.move.start = {-0.5, 0.3, 0, -2, 0, 2.3, 0.8, 0.02};
  workspace.move.goal = {0.6, 0, 0, -0.9, 0, 1.2, 0.8, 0.02};
  workspace.control = {.duration = 2.4, .weights = {.velocity = 0.01}};
  return workspace;
}

}  // namespace

std::span<const Demo> control_demos() {
  static constexpr std::array<Demo, 2> all{{
      {"swing-up", "A pendulum whose motor is too weak to lift it in one swing", swing_up},
      {"lift", "A Panda lifts 5 kg with the least effort", lift},
  }};
  return all;
}

std::span<const Demo> demos() {
  static constexpr std::array<Demo, 3> all{{
      {"chaos", "Double pendulums that start a thousandth of a radian apart", chaos},
      {"payload", "Pandas whose controllers do not know quite what they carry", payload},
      {"drop", "Go2s dropped on the ground, each a little askew", drop},
  }};
  return all;
}

const Demo& find_demo(std::string_view name) {
  for (const std::span<const Demo> some : {demos(), control_demos(), planning_demos()}) {
    if (const auto found = std::ranges::find(some, name, &Demo::name); found != some.end())
      return *found;
  }
  throw Error("There is no demo named '{}'. Choose from: {}, {}, {}.", name,
              join(demos(), &Demo::name), join(control_demos(), &Demo::name),
              join(planning_demos(), &Demo::name));
}

}  // namespace kinescope
