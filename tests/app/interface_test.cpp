#include <catch2/catch_approx.hpp>

#include <numbers>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

/// Pixels of the 3D view in which red is over twice green and blue.
int red_pixels(User& user) {
  return std::ranges::count_if(user.view_pixels(0.4),
                               [](glm::ivec3 rgb) { return rgb.r > 2 * std::max(rgb.g, rgb.b); });
}

DEVICE_TEST("A user opens a robot, drags a goal and exports what the command line would") {
  const ScratchFolder folder;
  User user("cart-pole", device);
  user.click("File");
  user.click("Open…");
  user.enter(share_folder() / "assets/robots/pendulum.urdf");
  REQUIRE(user.bench.robot().name == "pendulum");
  CHECK(user.bench.device() == device);

  user.point(user.place("Goal pivot"));
  user.hold(true);
  user.point(user.place("Goal pivot", {0.75, 0.5}));
  // The button is still down, and this is the frame of the move.
  const double goal = user.bench.workspace.move.goal[0];
  CHECK(goal == Approx(std::numbers::pi / 2).margin(0.3));
  CHECK(user.bench.preview().samples().tau.host().back() == Approx(9.81 * 0.5 * std::sin(goal)));
  user.hold(false);

  user.click("Export…");
  user.enter(folder / "window");
  succeed({"trajectory", "pendulum", "--to", formatted("{}", goal), "-o", folder / "shell.csv"});
  CHECK(read_file(folder / "window.csv") == read_file(folder / "shell.csv"));
}

TEST_CASE("The demo opens in motion, and the timeline pauses, steps and scrubs") {
  User user("");
  Playback& playback = user.bench.playback;
  CHECK((playback.playing() && playback.progress() > 0));
  user.press(ImGuiKey_Space);
  CHECK_FALSE(user.bench.is_changing());

  user.press(ImGuiKey_Home);
  user.press(ImGuiKey_RightArrow);
  CHECK(playback.progress() == Approx(1.0 / (user.bench.timed().samples - 1)));
  user.click("Time", {0.75, 0.5});
  CHECK(playback.progress() == Approx(0.75).margin(0.02));
}

DEVICE_TEST("A move that breaks a limit is red, and needs an override to export") {
  const ScratchFolder folder;
  User user("pendulum", device);
  user.set("Goal pivot", "90");
  CHECK(user.bench.workspace.move.goal[0] == Approx(std::numbers::pi / 2));
  const int before = red_pixels(user);
  user.set("Duration", "0.1");
  CHECK(red_pixels(user) > before + 300);

  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.enter(folder / "fast.csv");
  user.click("Save");
  CHECK(is_empty(folder.path()));
  user.click("Export it although it breaks limits");
  user.click("Save");
  CHECK(read_columns(folder / "fast.csv")["time"].back() == 0.1);
}

TEST_CASE("Exporting asks before it replaces a file") {
  const ScratchFolder folder;
  const std::string path = folder.write("kept.csv", "earlier");
  User user("pendulum");
  user.click("Export…");
  user.enter(path);
  CHECK(read_file(path) == "earlier");
  user.click("Replace");
  CHECK(read_file(path).starts_with("time,"));
}

TEST_CASE("A bad file gets a message, and the open robot stays") {
  const ScratchFolder folder;
  User user("pendulum");
  user.set("Goal pivot", "45");
  const Workspace before = user.bench.workspace;
  for (const auto& [path, cause] : {std::pair{folder / "absent.urdf", "No such file"},
                                    {folder.write("cut.urdf", "<robot>\n<link"), "cut.urdf:2"}}) {
    user.press(ImGuiKey_O, ImGuiMod_Ctrl);
    user.enter(path);
    CHECK_THAT(user.bench.messages.shown.at(0).text, says(cause));
    CHECK((user.bench.workspace == before));
    user.click("Dismiss");
    CHECK(user.bench.messages.shown.empty());
  }
}

TEST_CASE("Undo takes back a whole drag, a payload and the opening of a robot") {
  User user("pendulum");
  const Workspace first = user.bench.workspace;
  user.drag(user.place("Goal pivot"), user.place("Goal pivot", {0.9, 0.5}));
  const Workspace dragged = user.bench.workspace;
  user.click("Setup");
  user.set("Payload", "2");
  CHECK(user.bench.preview().workspace().setup.payload == 2);
  user.click("Gallery");
  user.click("Small examples");
  user.click("rover");
  user.click("Don't save");
  CHECK(user.bench.robot().name == "rover");

  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((user.bench.workspace == dragged));
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((user.bench.workspace == first));
  user.press(ImGuiKey_Y, ImGuiMod_Ctrl);
  CHECK((user.bench.preview().workspace() == dragged));
}

TEST_CASE("The recent list outlasts the window") {
  {
    User first("pendulum");
    first.bench.open("rover");
    first.wait();
  }
  User user("pendulum");
  user.click("File");
  user.click("Open recent");
  user.click("rover");
  CHECK(user.bench.robot().name == "rover");
}

DEVICE_TEST("The mouse picks links, and orbits, pans, zooms and frames") {
  User user("pendulum", device);
  const Camera& camera = user.screen.interface().viewport().camera();
  const Camera first = camera;
  const int rod = *user.bench.robot().tree.find_link("rod");
  user.click("Robot");
  user.click("stand");
  user.press(ImGuiKey_F);
  user.click("3D view", {0.98, 0.9});
  CHECK_FALSE(user.bench.selected);

  user.click("rod");
  user.press(ImGuiKey_F);
  user.click("stand");
  user.click("3D view");
  CHECK(user.bench.selected == rod);

  const glm::vec2 middle = user.place("3D view");
  user.drag(middle, middle + glm::vec2(40, 0));
  CHECK(camera.azimuth < first.azimuth);
  CHECK(user.bench.selected == rod);
  const Camera turned = camera;
  user.drag(middle, middle + glm::vec2(0, 40), ImGuiMouseButton_Right);
  CHECK(camera.target.z > turned.target.z);
  user.scroll(2);
  CHECK(camera.distance < turned.distance);
}

TEST_CASE("Splitters resize the panels, and every tab draws for a robot with every joint type") {
  User user("rover");
  const glm::vec2 corner = user.place("3D view", {0, 1});
  user.drag(user.place("Side splitter"), user.place("Side splitter") + glm::vec2(60, 0));
  user.drag(user.place("Lower splitter"), user.place("Lower splitter") - glm::vec2(0, 50));
  user.wait();
  CHECK(glm::distance(user.place("3D view", {0, 1}), corner + glm::vec2(60, -50)) < 2);

  user.click("Goal…");
  user.click("Random");
  CHECK(user.bench.timed().violations.empty());
  CHECK(user.bench.workspace.move.goal != user.bench.workspace.move.start);
  user.click("Degrees");
  CHECK(user.sees("Radians"));
}

TEST_CASE("On a GPU, poses reach OpenGL through interop", "[gpu]") {
  User user("pendulum", available(Device::cuda));
  CHECK(user.screen.interface().viewport().path() ==
        (gl::renderer_name().find("NVIDIA") != std::string_view::npos ? DrawPath::interop
                                                                      : DrawPath::pinned));
}

}  // namespace
}  // namespace kinescope::test
