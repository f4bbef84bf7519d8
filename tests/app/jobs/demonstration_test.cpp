#include "app/workbench/navigator.hpp"
#include "engine/robot/summary.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"
#include "tests/support/video.hpp"

namespace kinescope::test {
namespace {

struct Presenter : User {
  explicit Presenter(Device device) : User("pendulum", device, small_window) {}

  Navigator& navigator = *screen.interface().tools().navigator;

  /// While the window paints twice.
  void talk(double seconds, const char* step) {
    for (int i = 0; i < 2; ++i) screen.frame(seconds / 2);
    wait();
    picture(formatted("job-3-{}", step));
  }
  void nudge(const char* handle, glm::vec2 by) {
    drag(place(handle), place(handle) + by);
    wait();
  }
  void click_at(const glm::dvec3& point) {
    const glm::vec2 size = place("3D view", {1, 1}) - place("3D view", {0, 0});
    const Camera& camera = screen.interface().viewport().camera();
    const glm::vec4 clip = camera.view_projection(size.x / size.y, {}) * glm::vec4(point, 1);
    click("3D view", glm::vec2(clip.x, -clip.y) / (2 * clip.w) + 0.5F);
  }
  glm::dvec3 tool_at(double progress) const {
    const auto poses =
        link_poses_at(bench.workspace.tree(), bench.preview().configuration_at(progress));
    return placement_in(poses, bench.workspace.setup.tool).translation;
  }
  double nearest_approach(const glm::dvec3& point) const {
    double least = unlimited;
    for (int i = 0; i <= 100; ++i)
      least = std::min(least, glm::distance(tool_at(i / 100.0), point));
    return least;
  }
};

DEVICE_TEST("Job 3: five minutes of planners at a shelf are given and recorded") {
  const ScratchFolder folder;
  Presenter user(device);
  user.click("Demos");
  user.click("Roadmap");
  user.wait();
  user.press(ImGuiKey_F9);
  user.picture("job-3-1-record");
  user.enter(folder / "talk");
  const double began = ImGui::GetTime();

  user.talk(40, "2-roadmap");
  CHECK((user.sees("Solved") && user.sees("Route on it, before shortening key")));

  const glm::dvec3 first_goal = user.tool_at(1);
  user.nudge("Arrow y", 0.6F * (user.place("Gizmo") - user.place("Arrow y")));
  user.talk(40, "3-goal");
  REQUIRE(user.navigator.is_valid());
  CHECK(user.tool_at(1).y < first_goal.y - 0.03);

  // A ball, put where the tool goes now.
  const glm::dvec3 on_the_way = user.tool_at(0.4);
  user.click("Add an obstacle");
  user.click("Scene");
  for (int k = 0; k < 3; ++k)
    user.set(formatted("Position {}", "xyz"[k]), formatted("{:.3f}", on_the_way[k]));
  user.click("Plan");
  user.press(ImGuiKey_End);
  user.click_at(on_the_way);
  REQUIRE(user.bench.selected_object == "sphere");
  user.nudge("Arrow z", {0, -4});
  user.press(ImGuiKey_Escape);
  user.talk(40, "4-obstacle");
  REQUIRE(user.navigator.is_valid());
  const SceneObject& ball = user.bench.workspace.scene.objects.back();
  CHECK(user.nearest_approach(ball.placement.translation) > ball.solids[0].radius);

  user.click("Race");
  user.set("Seeds", "3");
  user.click("MPPI##race");
  user.click("Start the race");
  user.talk(60, "5-race");
  for (const PlannerKind planner : {PlannerKind::rrt_connect, PlannerKind::roadmap})
    CHECK(user.navigator.racer.entrant(planner).standing.solved == 3);

  user.press(ImGuiKey_F5);
  user.click("RRT-Connect");
  user.talk(40, "6-presenting");
  CHECK((user.sees("Solved") && user.sees("Tree from the goal key")));
  user.click("Optimiser");
  CHECK(user.navigator.attempt()->problem.planning.planner == PlannerKind::optimiser);
  user.talk(300 - (ImGui::GetTime() - began), "7-optimiser");
  user.press(ImGuiKey_F9);
  user.press(ImGuiKey_Escape);
  user.picture("job-3-8-written");

  CHECK_THAT(user.bench.messages.shown.back().text, says("talk.mkv: 5:00 long"));
  const Video video(folder / "talk.mkv");
  // A picture is passed over if the one before is still being written.
  REQUIRE(video.times.size() >= 6);
  CHECK((video.duration > 220 && video.duration < 301));
  CHECK(std::ranges::adjacent_find(video.times, std::greater_equal()) == video.times.end());
  const Image first = decode_image(video.pictures.front());
  CHECK(glm::ivec2(first.width, first.height) == User::small_window);
  CHECK(difference_between(first, decode_image(video.pictures.back())) > 5);
}

}  // namespace
}  // namespace kinescope::test
