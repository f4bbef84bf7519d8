#include <catch2/catch_approx.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <numbers>
#include <sstream>

#include "engine/io/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Rows = std::vector<std::vector<double>>;

/// The numbers in each line that has that key.
Rows rows_in(const std::string& path, const std::string& key) {
  Rows rows;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    if (line.find(key) == std::string::npos) continue;
    line.erase(0, line.find(key) + key.size());
    std::ranges::replace(line, ',', ' ');
    std::istringstream numbers(line);
    rows.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
  }
  return rows;
}

/// Between the fingertips, by the Denavit-Hartenberg table that Franka publishes.
glm::dvec3 fingertips_at(const std::vector<double>& q) {
  constexpr std::array a{0.0, 0.0, 0.0, 0.0825, -0.0825, 0.0, 0.088};
  constexpr std::array d{0.333, 0.0, 0.316, 0.0, 0.384, 0.0, 0.107 + 0.1034};
  constexpr std::array quarter_turns{0, -1, 1, 1, -1, 1, 1};
  glm::dmat4 pose(1);
  for (size_t i = 0; i < 7; ++i) {
    pose = glm::rotate(pose, quarter_turns[i] * std::numbers::pi / 2, {1, 0, 0});
    pose = glm::rotate(glm::translate(pose, {a[i], 0, d[i]}), q.at(i), {0, 0, 1});
  }
  return pose[3];
}

void export_for_ros(User& user, const char* joints, const std::string& path, const char* picture) {
  user.click("Export…");
  user.click("Format");
  user.click("ROS 2 JointTrajectory (.yaml)");
  user.picture(picture);
  user.click("Exported joints");
  user.click(joints);
  user.click("File name");
  user.enter(path);
}

DEVICE_TEST("Job 4: a cube is picked, placed in a tray, and exported for two ROS 2 controllers") {
  const ScratchFolder folder;
  User user("panda", device, User::small_window);
  user.click("Scene");
  user.click("Open…##scene");
  user.click("Table");
  user.click("Trajectory");
  user.point(user.place("3D view", {0.9, 0.5}));
  user.scroll(2);
  user.click("Pick up…");
  user.picture("job-4-1-scene");
  user.click("cube");
  user.picture("job-4-2-picked");
  user.click("Place on…");
  user.click("tray");
  user.click("Add");
  user.click("Goal…");
  user.click("From the start");
  user.click("Time", {0.5, 0.5});
  user.picture("job-4-3-carrying");
  REQUIRE(user.bench.timed().violations.empty());
  CHECK(user.bench.timed().notes.empty());
  export_for_ros(user, "The arm's", folder / "arm", "job-4-4-export");
  export_for_ros(user, "The gripper's", folder / "gripper", "job-4-4-export");
  user.press(ImGuiKey_End);
  user.picture("job-4-5-done");

  CHECK_THAT(read_file(folder / "arm.yaml"), says(R"("panda_joint7"])"));
  CHECK_THAT(read_file(folder / "gripper.yaml"), says(R"(["panda_finger_joint1"])"));
  const Rows arm = rows_in(folder / "arm.yaml", "positions: [");
  const Rows fingers = rows_in(folder / "gripper.yaml", "positions: [");
  REQUIRE(arm.size() == fingers.size());
  CHECK(rows_in(folder / "arm.yaml", "nanosec: ") == rows_in(folder / "gripper.yaml", "nanosec: "));
  CHECK(arm.front() == arm.back());

  // The scene's cube is 50 mm wide. It is held for as long as the fingers keep one gap.
  size_t grasp = 1;
  while (fingers.at(grasp) != fingers.at(grasp + 1) || std::abs(fingers[grasp][0] - 0.025) > 2e-4)
    ++grasp;
  size_t release = grasp;
  while (fingers.at(release + 1) == fingers[grasp]) ++release;
  CHECK(glm::distance(fingertips_at(arm[grasp]), {0.38, -0.3, 0.021}) < 1e-3);
  // The tray's floor is at 0.006, and the cube is let go 1 mm above that.
  CHECK(glm::distance(fingertips_at(arm[release]), {0.16, 0.5, 0.032}) < 1e-3);
  CHECK(fingers[release + 100][0] == Approx(0.04));
  for (size_t i = grasp; i < release; ++i) {
    const glm::dvec3 cube = fingertips_at(arm[i]);
    const bool is_low = cube.z < 0.08;
    const double off_line = std::min(glm::distance(glm::dvec2(cube), {0.38, -0.3}),
                                     glm::distance(glm::dvec2(cube), {0.16, 0.5}));
    REQUIRE((!is_low || off_line < 1e-3));
  }
}

TEST_CASE("Grip grasps what the fingers close on, and releases it") {
  User user("panda");
  user.bench.open("table", FileKind::scene);
  user.wait();
  const auto put_tool = [&](const std::array<const char*, 3>& place) {
    user.click("Goal…");
    for (int k = 0; k < 3; ++k) user.set(formatted("Position {}", "xyz"[k]), place[k]);
    user.press(ImGuiKey_Escape);
  };
  user.click("Grip");
  user.click("Add");
  put_tool({"0.5", "-0.2", "0.09"});
  user.click("Grip");
  const Move& move = user.bench.workspace.move;
  CHECK(move.waypoints.back().handover == Handover{"can", user.bench.workspace.setup.tool});
  CHECK(move.goal[7] == Approx(0.03).margin(3e-4));
  put_tool({"0.6", "0", "0.2"});
  user.click("Grip");
  CHECK(move.waypoints.back().handover == Handover{"can"});
  CHECK(move.goal[7] == 0.04);
  const Scene& after = user.bench.timed().stages.back().scene;
  CHECK(glm::distance(after.objects[*after.find("can")].placement.translation,
                      {0.6, 0, 0.056 + 0.11}) < 1e-3);
}

TEST_CASE("A command picks from a shelf's side, or says what stops it") {
  const ScratchFolder folder;
  const auto call = [&](const char* scene, std::vector<std::string> steps) {
    steps.insert(steps.begin(), {"trajectory", "panda", "--scene", scene, "--to",
                                 "panda_finger_joint1=0.04", "-o", folder / "out.yaml"});
    return steps;
  };
  succeed(call("table", {"--pick", "ball", "--place", "down"}));
  CHECK_THAT(refusal(call("shelf", {"--pick", "can", "--place", "down"})),
             says("nothing under it"));
  succeed(call("shelf", {"--pick", "can"}));
  double nearest = unlimited;
  for (const auto& q : rows_in(folder / "out.yaml", "positions: ["))
    nearest = std::min(nearest, glm::distance(fingertips_at(q), {0.05, 0.76, 0.441}));
  CHECK(nearest < 1e-3);

  const auto block = [&](const char* place, const char* size) {
    return folder.write(
        "block.yaml",
        formatted("world: {{collision_objects: [{{id: block, pose: {{position: [{}]}}, "
                  "primitives: [{{type: box, dimensions: [{}]}}]}}]}}",
                  place, size));
  };
  CHECK_THAT(refusal(call(block("0.5, 0, 0.1", "0.2, 0.2, 0.2").c_str(), {"--pick", "block"})),
             says("too wide"));
  CHECK_THAT(refusal(call(block("3, 0, 0.1", "0.05, 0.05, 0.05").c_str(), {"--pick", "block"})),
             says("out of reach"));
  CHECK_THAT(refusal(call("table", {"--place", "tray"})), says("holds nothing"));
  CHECK_THAT(refusal(call("table", {"--pick", "cube", "--pick", "can"})), says("holds cube"));
  CHECK_THAT(refusal(call("table", {"--group", "arm", "--pick", "cube"})),
             says("outside the group"));
}

}  // namespace
}  // namespace kinescope::test
