#include <catch2/catch_approx.hpp>

#include "engine/scene/editing.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

FieldExplorer& explorer_of(User& user) { return user.screen.interface().tools().field; }

/// How many of the view's pixels differ much.
int differences(const std::vector<glm::ivec3>& a, const std::vector<glm::ivec3>& b) {
  int count = 0;
  for (size_t i = 0; i < a.size(); ++i) count += glm::length(glm::vec3(a[i] - b[i])) > 25 ? 1 : 0;
  return count;
}

DEVICE_TEST("The heat map, the arrows and the particles each show, and follow the field") {
  User user("panda", device);
  user.click("Field");
  REQUIRE(explorer_of(user).picture());
  CHECK(explorer_of(user).picture()->particle_count() == (device == Device::cuda ? 100'000 : 8000));
  CHECK(user.bench.is_changing());
  user.click("Flowing");
  CHECK_FALSE(user.bench.is_changing());

  std::vector<glm::ivec3> before = user.view_pixels();
  const auto change = [&] {
    const std::vector<glm::ivec3> after = user.view_pixels();
    return differences(std::exchange(before, after), after);
  };
  CHECK(change() == 0);
  for (const char* part : {"Particles", "Arrows"}) {
    user.click(part);
    CHECK(change() > 1000);
  }
  user.set("Slice offset", "0.1");
  CHECK(change() > 5000);
  const glm::dvec3 goal = user.bench.workspace.field.goal;
  user.drag(user.place("Arrow y"), user.place("Arrow y") + glm::vec2(60, 0));
  CHECK(user.bench.workspace.field.goal.y != goal.y);
  CHECK(change() > 2000);
  user.click("Heat map");
  CHECK(change() > 5000);
}

DEVICE_TEST("Particles reach the goal, and keep out of an obstacle") {
  Workspace workspace(load_robot("pendulum"));
  workspace.field.goal = {0.5, 0, 0};
  add_object(workspace, primitive_object(Form::sphere, 0.3));
  const KernelConfig config = drawing_config(ComputeOptions{}.config(device));
  const SituatedKernel field("potential-field", workspace, config);
  Descent particles(1000, config, field.stream());
  TypedBuffer<glm::vec4> on_device(own_memory(device), field.stream());
  on_device.resize(particles.count());
  for (int step = 0; step < 400; ++step)
    particles.queue_step(field, {{-1, -1, -1}, {-0.3, 1, 1}}, 0.01, step == 0 ? 1 : 0,
                         on_device.data());
  std::vector<glm::vec4> points(particles.count());
  on_device.copy_to(points);
  CHECK(std::ranges::count_if(points, [&](const glm::vec4& point) {
          return glm::distance(glm::dvec3(point), workspace.field.goal) < 1e-3;
        }) > 980);
}

TEST_CASE("A wall before the goal makes a local minimum, which goes with the repulsion") {
  User user("panda");
  Workspace& workspace = user.bench.workspace;
  workspace.field.goal = {0.9, 0, 0.4};
  SceneObject wall = primitive_object(Form::box, 0.6);
  wall.solids[0].size.x = 0.1;
  wall.placement.translation = {0.6, 0, 0.4};
  add_object(workspace, wall);
  user.click("Field");
  REQUIRE(explorer_of(user).minima().value().size() == 1);
  CHECK(user.sees("Minimum 1"));
  // The pull and the push are equal there.
  const glm::dvec3 minimum = explorer_of(user).minima()->front();
  const double gap = 0.55 - minimum.x;
  CHECK(0.9 - minimum.x == Approx(0.001 * (1 / gap - 1 / 0.2) / (gap * gap)).epsilon(0.02));
  CHECK(glm::length(glm::dvec2(minimum.y, minimum.z - 0.4)) < 0.01);

  user.set("Repulsion", "0");
  CHECK(explorer_of(user).minima()->empty());
}

TEST_CASE("The field pulls a joint toward the goal") {
  User user("pendulum");
  user.set("Goal pivot", "60");
  user.click("Field");
  user.click("Put it where the move ends");
  CHECK(explorer_of(user).pull().at(0) == Approx(0).margin(1e-9));
  user.press(ImGuiKey_Home);
  const double pull = explorer_of(user).pull().at(0);
  CHECK(pull > 0.01);
  user.set("Attraction", "3");
  CHECK(explorer_of(user).pull().at(0) == Approx(3 * pull));
  CHECK(user.sees("Pull on pivot"));
}

}  // namespace
}  // namespace kinescope::test
