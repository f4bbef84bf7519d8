#include <catch2/catch_approx.hpp>

#include "engine/scene/editing.hpp"
#include "engine/scene/holding.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/collision/mesh.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

constexpr glm::vec4 magenta{1, 0, 1, 1};
constexpr const char* wedge =
    "v 0 0 0\nv 0.3 0 0\nv 0 0.3 0\nv 0 0 0.3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

/// The middle of the view's magenta pixels, as a share of its size.
std::optional<glm::vec2> find_magenta(User& user) {
  const std::vector<glm::ivec3> pixels = user.view_pixels();
  const glm::ivec2 size =
      glm::ivec2(user.place("3D view", {1, 1})) - glm::ivec2(user.place("3D view", {0, 0}));
  glm::dvec2 sum(0);
  int count = 0;
  for (int i = 0; i < std::ssize(pixels); ++i) {
    if (std::min(pixels[i].r, pixels[i].b) < 2 * pixels[i].g + 20) continue;
    sum += glm::dvec2(i % size.x, i / size.x);
    ++count;
  }
  if (count < 20) return std::nullopt;
  return glm::vec2(sum / (1.0 * count)) / glm::vec2(size);
}

Placement shown_placement(const Workbench& bench, size_t object) {
  return world_placement(bench.shown_scene().objects.at(object),
                         link_poses_at(bench.workspace.tree(), bench.shown_configuration()));
}

DEVICE_TEST("Each form is added, drawn, picked in the view and deleted") {
  User user("pendulum", device);
  std::vector<SceneObject>& objects = user.bench.workspace.scene.objects;
  user.click("Scene");
  for (const char* form : {"Box", "Sphere", "Capsule", "Cylinder", "Plane"}) {
    CAPTURE(form);
    user.click(form);
    REQUIRE(objects.size() == 1);
    objects[0].colour = magenta;
    user.press(ImGuiKey_Escape);
    const std::optional<glm::vec2> middle = find_magenta(user);
    REQUIRE(middle);
    CHECK_FALSE(user.sees("Gizmo"));
    user.click("3D view", *middle + glm::vec2(objects[0].name == "plane" ? 0.15 : 0, 0));
    CHECK(user.bench.selected_object == objects[0].name);
    user.press(ImGuiKey_Delete);
    CHECK(objects.empty());
  }
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(objects.size() == 1);
}

TEST_CASE("The gizmo moves, turns and resizes an object, a drag to an undo step") {
  User user("ur5");
  user.click("Scene");
  user.click("Box");
  user.press(ImGuiKey_F);
  const auto box = [&] { return user.bench.workspace.scene.objects.at(0); };
  const SceneObject first = box();
  user.drag(user.place("Arrow z"), user.place("Arrow z") + glm::vec2(5, -30));
  CHECK(box().placement.translation.z > first.placement.translation.z + 0.01);
  CHECK(box().placement.translation.x == first.placement.translation.x);

  user.drag(user.place("Square z"), 2.F * user.place("Square z") - user.place("Gizmo"));
  CHECK(box().solids[0].size.z == Approx(2 * first.solids[0].size.z).epsilon(0.15));
  CHECK(box().solids[0].size.x == first.solids[0].size.x);
  user.drag(user.place("Ring x"), user.place("Ring x") + glm::vec2(12, 12));
  CHECK(box().placement.rotation[1].y < 0.999);
  for (int i = 0; i < 3; ++i) user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((box() == first));

  user.set("Position y", "0.75");
  user.set("Size x", "-1");
  CHECK(box().placement.translation.y == 0.75);
  CHECK(box().solids[0].size.x == least_solid_size);
}

DEVICE_TEST("A held object rides on its link, in the move and in a simulation") {
  User user("pendulum", device);
  user.set("Goal pivot", "90");
  user.press(ImGuiKey_Home);
  user.click("Scene");
  user.click("Sphere");
  user.bench.workspace.scene.objects[0].colour = magenta;
  const Placement before = shown_placement(user.bench, 0);
  user.click("Held by");
  user.click("rod");
  CHECK(glm::distance(shown_placement(user.bench, 0).translation, before.translation) < 1e-9);
  for (const char* axis : {"Position x", "Position y"}) user.set(axis, "0");
  user.set("Position z", "-0.3");

  user.click("Dynamics");
  const std::optional<glm::vec2> hanging = find_magenta(user);
  user.bench.workspace.move.start = {1.5};
  user.press(ImGuiKey_Home);
  const std::optional<glm::vec2> raised = find_magenta(user);
  REQUIRE((hanging && raised));
  CHECK(raised->y < hanging->y - 0.05);

  user.bench.workspace.move.start = {0};
  user.click("Scene");
  const float low = find_magenta(user).value().y;
  user.press(ImGuiKey_End);
  CHECK(find_magenta(user).value().y < low - 0.05);
  const Placement at_goal = shown_placement(user.bench, 0);
  user.click("sphere");
  user.click("Held by");
  user.click("Nothing");
  user.press(ImGuiKey_Home);
  CHECK(glm::distance(shown_placement(user.bench, 0).translation, at_goal.translation) < 1e-9);
}

TEST_CASE("Grasps and releases are on the timeline, and follow their object's name") {
  User user("ur5");
  Workspace& workspace = user.bench.workspace;
  user.set("Goal shoulder_pan_joint", "60");
  user.click("Scene");
  user.click("Box");
  user.click("Trajectory");
  user.click("Start");
  user.click("Add");
  user.set("Waypoint 1 shoulder_pan_joint", "10");
  user.click("Object");
  user.click("Grasp box");
  user.click("Add");
  user.set("Waypoint 2 shoulder_pan_joint", "40");
  user.click("Object");
  user.click("Release box");
  CHECK(user.place("Handover 1").x < user.place("Handover 2").x);
  const glm::dvec3 first = workspace.scene.objects[0].placement.translation;
  user.press(ImGuiKey_End);
  const glm::dvec3 last = shown_placement(user.bench, 0).translation;
  CHECK(std::atan2(last.y, last.x) - std::atan2(first.y, first.x) == Approx(glm::radians(30.0)));

  workspace.scene.allowed[name_pair("box", "forearm_link")] = true;
  user.click("Scene");
  user.click("box");
  CHECK_FALSE(user.sees("Gizmo"));
  user.click("Go to the start");
  CHECK(user.sees("Gizmo"));
  user.click("Name");
  user.enter("forearm_link");
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("keeps its name"));
  user.click("Name");
  user.enter("parcel");
  CHECK(workspace.move.waypoints[1].handover->object == "parcel");
  user.click("Duplicate");
  CHECK(workspace.scene.allowed ==
        std::map<NamePair, bool>{{name_pair("parcel", "forearm_link"), true},
                                 {name_pair("parcel_2", "forearm_link"), true}});
  user.click("parcel");
  user.click("Delete");
  CHECK(workspace.scene.allowed.size() == 1);
  CHECK_FALSE((workspace.move.waypoints[0].handover || user.sees("Handover 2")));
}

TEST_CASE("Scenes are opened, added to and saved, and outlast a change of robot") {
  const ScratchFolder folder;
  User user("panda");
  const Scene& scene = user.bench.workspace.scene;
  user.click("Scene");
  user.click("Open…##scene");
  user.click("Shelf");
  const size_t shipped = scene.objects.size();
  REQUIRE(shipped > 0);
  user.click("Import…");
  user.enter(folder.write("wedge.obj", wedge));
  CHECK(user.bench.selected_object == "wedge");
  const std::shared_ptr<const Mesh> mesh = scene.objects.back().solids[0].mesh;
  user.drag(user.place("Square z"), user.place("Square z") + glm::vec2(0, 20));
  CHECK(scene.objects.back().solids[0].scale > 1.1);
  CHECK(scene.objects.back().solids[0].mesh == mesh);

  user.click("File");
  user.click("Save the scene…");
  user.enter(folder / "mine");
  user.click("Clear");
  CHECK(scene.objects.empty());
  user.bench.open(folder / "mine.yaml");  // As a drop does.
  user.wait();
  CHECK(scene.objects.size() == shipped + 1);

  user.bench.messages.shown.clear();
  user.bench.open(folder.write("bad.yaml", "world:\n  collision_objects:\n    - id: cone\n"));
  user.wait();
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("cone"));
  user.bench.open("ur5");
  user.wait();
  user.click("Don't save");
  CHECK(user.bench.robot().name == "ur5");
  CHECK(scene.objects.size() == shipped + 1);
}

DEVICE_TEST("A cloud of a million points is drawn, picked and dragged") {
  std::vector<glm::vec3> points(1'000'000);
  for (size_t i = 0; i < points.size(); ++i) points[i] = 4e-4F * glm::vec3(0, i % 1000, i / 1000);
  User user("panda", device);
  const Solid cloud{.form = Form::cloud, .radius = 0.002, .mesh = std::make_shared<Mesh>(points)};
  user.bench.workspace.scene.objects.push_back({.name = "scan",
                                                .placement = {.translation = {0.7, 0, 0}},
                                                .solids = {cloud},
                                                .colour = magenta});
  user.wait();
  user.press(ImGuiKey_F);
  user.click("3D view", find_magenta(user).value());
  REQUIRE(user.bench.selected_object == "scan");

  constexpr int frames = 20;
  const glm::vec2 from = user.place("Gizmo");
  user.point(from);
  user.screen.step(1);
  user.hold(true);
  double seconds = 0;
  for (int i = 1; i <= frames; ++i) {
    ImGui::GetIO().AddMousePosEvent(from.x + 2 * i, from.y - i);
    seconds += user.screen.frame();
  }
  user.hold(false);
  CHECK(glm::distance(user.place("Gizmo"), from + glm::vec2(2 * frames, -frames)) < 2);
  SUCCEED("A frame of the drag took " << 1e3 * seconds / frames << " ms.");
}

}  // namespace
}  // namespace kinescope::test
