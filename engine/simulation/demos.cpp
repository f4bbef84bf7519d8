#include "engine/simulation/demos.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr size_t robots = 4096;

Workspace chaos() {
  Workspace workspace(load_robot("double-pendulum"));
  workspace.move.start = workspace.move.goal = {2.6, 0.6};
  workspace.simulation = {.drive = Drive::passive,
                          .integrator = Integrator::rk4,
                          .count = robots,
                          .spreads = {.start = 0.001}};
  return workspace;
}

Workspace payload() {
  Workspace workspace = demo_workspace();
  workspace.setup.payload = 1.5;
  workspace.simulation = {.drive = Drive::computed_torque,
                          .stiffness = 0.012,
                          .damping = 0.11,
                          .count = robots,
                          .spreads = {.payload = 0.6}};
  return workspace;
}

Workspace drop() {
  Workspace workspace(load_robot("go2"));
  workspace.move.start[2] += 0.5;
  workspace.move.goal = workspace.move.start;
  workspace.simulation = {
      .stiffness = 0.4, .damping = 0.2, .count = robots, .spreads = {.start = 0.15}};
  return workspace;
}

}  // namespace

std::span<const Demo> demos() {
  static constexpr std::array<Demo, 3> all{{
      {"chaos", "Double pendulums that start a thousandth of a radian apart", chaos},
      {"payload", "Pandas whose controllers do not know quite what they carry", payload},
      {"drop", "Go2s dropped on the ground, each a little askew", drop},
  }};
  return all;
}

const Demo& find_demo(std::string_view name) {
  const auto found = std::ranges::find(demos(), name, &Demo::name);
  if (found == demos().end())
    throw Error("There is no demo named '{}'. Choose from: {}.", name, join(demos(), &Demo::name));
  return *found;
}

}  // namespace kinescope
