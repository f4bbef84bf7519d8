#include <catch2/catch_approx.hpp>

#include <numbers>

#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

Designer& designer_of(User& user) { return user.screen.interface().tools().designer; }

DEVICE_TEST("The gizmo moves and turns the tool, and the joints follow") {
  User user("", device);
  const auto tool = [&] { return designer_of(user).tool_poses().back(); };
  const Placement first = tool();
  const Camera camera = user.screen.interface().viewport().camera();
  user.drag(user.place("Arrow z"), user.place("Arrow z") + glm::vec2(7, 30));
  const Placement lowered = tool();
  CHECK(lowered.translation.z < first.translation.z - 0.03);
  CHECK(glm::length(glm::dvec2(lowered.translation - first.translation)) < 1e-4);
  CHECK(glm::distance(lowered.rotation[0], first.rotation[0]) < 1e-3);
  CHECK((user.screen.interface().viewport().camera() == camera));

  user.drag(user.place("Ring x"), user.place("Ring x") + glm::vec2(12, 12));
  CHECK(glm::distance(tool().translation, lowered.translation) < 1e-4);
  CHECK(glm::distance(tool().rotation[0], lowered.rotation[0]) < 1e-3);
  CHECK(glm::distance(tool().rotation[1], lowered.rotation[1]) > 0.05);

  const glm::vec2 target = user.place("Gizmo") + glm::vec2(-25, 10);
  user.drag(user.place("Gizmo"), target);
  CHECK(glm::distance(user.place("Gizmo"), target) < 1.5);
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(glm::distance(tool().translation, lowered.translation) < 1e-4);

  user.drag(user.place("Gizmo"), user.place("3D view", {0.99, 0.01}));
  CHECK(user.bench.timed().violations.empty());
}

TEST_CASE("A typed tool position is reached") {
  User user("ur5");
  user.click("Goal…");
  user.set("Position z", "0.4");
  user.set("Position x", "0.45");
  const glm::dvec3 place = designer_of(user).tool_poses().back().translation;
  CHECK(place.x == Approx(0.45).margin(1e-4));
}

TEST_CASE("Waypoints are added, edited, reordered and deleted") {
  User user("pendulum");
  const Move& move = user.bench.workspace.move;
  user.set("Goal pivot", "30");
  user.click("Add");
  user.set("Goal pivot", "60");
  user.click("Start");
  user.click("Add");
  user.set("Waypoint 1 pivot", "-20");
  const auto degrees = [&] {
    std::vector<long> all;
    for (const Waypoint& pose : poses_of(move)) all.push_back(std::lround(glm::degrees(pose.q[0])));
    return all;
  };
  CHECK(degrees() == std::vector<long>{0, -20, 30, 60});
  CHECK(user.bench.preview().configuration_at(user.bench.playback.progress())[0] ==
        Approx(glm::radians(-20.0)));

  user.click("##Stop 1");
  const double unpaused = user.bench.timed().duration();
  user.set("Pause 1", "1.5");
  CHECK(user.bench.timed().duration() == Approx(unpaused + 1.5));
  user.click("Down");
  CHECK(degrees() == std::vector<long>{0, 30, -20, 60});
  CHECK(move.waypoints[1].pause == 1.5);
  user.click("Mark 1");
  user.press(ImGuiKey_Delete);
  CHECK(degrees() == std::vector<long>{0, -20, 60});
}

TEST_CASE("A gripper moves while the arm rests, and then holds") {
  User user("panda");
  user.set("Goal panda_joint1", "45");
  user.click("Start");
  user.click("Grip");
  const Move& move = user.bench.workspace.move;
  const double gripped = move.waypoints.at(0).q[7];
  CHECK(std::abs(gripped - move.start[7]) >= 0.02);
  CHECK(move.goal[7] == gripped);
  const TimedMove& timed = user.bench.timed();
  const auto midway =
      user.bench.preview().configuration_at(timed.arrivals[1] / 2 / timed.duration());
  CHECK(midway[0] == move.start[0]);
  CHECK(midway[7] == Approx((gripped + move.start[7]) / 2));
}

TEST_CASE("A line that cannot be followed is marked, and the joints do not jump") {
  User user("ur5");
  user.bench.workspace.move.start = {0, -1, 1.5, 0, 1, 0};
  user.bench.workspace.move.goal = {3.1, -1, 1.5, 0, 1, 0};
  user.click("Route 1");
  user.click("Line");
  REQUIRE(user.bench.timed().dead_end);
  CHECK(user.sees("Dead end"));
  const Samples& samples = user.bench.preview().samples();
  const double step = user.bench.timed().duration() / (samples.count - 1);
  double fastest = 0;
  for (size_t i = 6; i < samples.q.host().size(); ++i)
    fastest = std::max(fastest, std::abs(samples.q.host()[i] - samples.q.host()[i - 6]) / step);
  CHECK((fastest > 0 && fastest < 3.21));
}

TEST_CASE("Every limit can be edited, and restored") {
  User user("pendulum");
  user.set("Goal pivot", "90");
  user.click("Degrees");
  user.click("Limits");
  for (const auto& [kind, value] :
       {std::pair{"jerk", "1"}, {"acceleration", "0.1"}, {"velocity", "0.1"}}) {
    user.set(std::string("pivot ") + kind, value);
    CHECK(user.bench.timed().bottleneck == std::string(kind) + " of pivot");
  }
  CHECK(user.bench.timed().duration() == Approx(1.875 * std::numbers::pi / 2 / 0.1));
  user.set("pivot effort", "3");
  user.set("pivot upper", "1");
  user.set("pivot lower", "5");
  CHECK(user.bench.workspace.limits()[0].lower == 1);
  CHECK(user.bench.timed().violations.size() == 2);
  user.click("Restore all");
  CHECK(user.bench.timed().violations.empty());
}

TEST_CASE("Methods are compared, and one is chosen") {
  User user("");
  const double quintic = user.bench.timed().duration();
  user.click("Compare");
  CHECK(user.sees("torque comparison"));
  user.click("Optimal");
  CHECK(user.bench.timed().duration() < 0.9 * quintic);
}

DEVICE_TEST("The fan and the reach cloud appear in the view, and follow edits") {
  User user("", device);
  user.press(ImGuiKey_Space);
  const auto yellow_green = [&] {
    return std::ranges::count_if(user.view_pixels(), [](glm::ivec3 rgb) {
      return rgb.g > 120 && rgb.g > rgb.b + 25 && rgb.g > rgb.r + 20;
    });
  };
  const int bare = yellow_green();
  user.click("Fan");
  REQUIRE(user.sees("RMS torque legend"));
  CHECK(yellow_green() > bare + 200);
  const double unloaded = designer_of(user).fan()->range.low;
  user.bench.workspace.setup.payload = 3;
  user.wait();
  CHECK(designer_of(user).fan()->range.low > unloaded + 5);

  user.click("Fan");
  user.click("Reach");
  REQUIRE(user.sees("Manipulability legend"));
  CHECK(yellow_green() > bare + 200);
  CHECK(designer_of(user).cloud()->bounds.high.z == Approx(1.25).margin(0.1));
  user.bench.open("rover");
  user.wait();
  CHECK(user.sees("Manipulability legend"));
}

}  // namespace
}  // namespace kinescope::test
