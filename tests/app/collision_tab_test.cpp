#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include "app/view/palette.hpp"
#include "engine/scene/editing.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

Inspector& inspector_of(User& user) { return user.screen.interface().tools().inspector; }

void add_box(User& user, const glm::dvec3& place, double size) {
  SceneObject box = primitive_object(Form::box, size);
  box.placement.translation = place;
  add_object(user.bench.workspace, box);
  user.wait();
}

void finish_slice(User& user) {
  REQUIRE(inspector_of(user).slice());
  do {
    user.screen.step();
  } while (!inspector_of(user).slice()->is_finished());
}

DEVICE_TEST("Links turn red while a joint is dragged into an obstacle") {
  User user("panda", device);
  const auto red_pixels = [&] {
    return std::ranges::count_if(user.view_pixels(0.4),
                                 [](glm::ivec3 rgb) { return rgb.r > 2 * std::max(rgb.g, rgb.b); });
  };
  const glm::dvec3 tool = user.screen.interface().tools().designer.tool_poses()[0].translation;
  add_box(user, {0, tool.x, tool.z}, 0.12);
  const int before = red_pixels();
  user.point(user.place("Goal panda_joint1"));
  user.hold(true);
  user.point(user.place("Goal panda_joint1", {0.76, 0.5}));
  const std::vector<std::string> touching = inspector_of(user).proximity()->touching();
  CHECK(std::ranges::count(touching, "box") == 1);
  CHECK(red_pixels() > before + 200);
  user.hold(false);
  CHECK(user.sees("Impact"));

  user.press(ImGuiKey_Home);
  CHECK(inspector_of(user).proximity()->touching().empty());
  user.click("Export…");
  CHECK(user.sees("Export it although it collides"));
}

TEST_CASE("The Collision tab shows the clearance, refits spheres and edits pairs") {
  User user("panda");
  const Inspector& inspector = inspector_of(user);
  user.set("Goal panda_joint1", "150");
  const glm::dvec3 tool = user.screen.interface().tools().designer.tool_poses()[0].translation;
  add_box(user, {0, tool.x, tool.z}, 0.12);
  user.click("Collision");
  CHECK((user.sees("Free") && user.sees("Nearest points")));
  const ClearanceCurve curve = inspector_of(user).clearance_curve().value();
  CHECK(curve.clearances.back() == Approx(inspector.proximity()->nearest().clearance));
  CHECK(std::ranges::min(curve.clearances) < 0);
  user.bench.playback.seek(
      curve.times[std::ranges::min_element(curve.clearances) - curve.clearances.begin()] /
      curve.times.back());
  user.wait();
  REQUIRE(user.sees("Colliding"));

  const std::shared_ptr<const World> world = inspector.situation()->world;
  const std::vector<PartPair> contacts = inspector.proximity()->contacts();
  const auto cell = [&](const PartPair& pair) {
    return world->parts[pair[0]].name + " with " + world->parts[pair[1]].name;
  };
  for (const PartPair& pair : contacts) user.click(cell(pair));
  CHECK(user.sees("Free"));
  CHECK(user.bench.workspace.scene.allowed.size() == contacts.size());
  for (const PartPair& pair : contacts) user.click(cell(pair));
  CHECK(user.bench.workspace.scene.allowed.empty());

  const auto excess = [&] {
    return std::ranges::max(inspector.situation()->world->parts, {}, &Part::excess).excess;
  };
  const double usual = excess();
  user.set("Sphere count", "15");
  CHECK(user.bench.workspace.sphere_count == 15);
  CHECK(excess() > usual);
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(excess() == usual);
}

DEVICE_TEST("The slice agrees with the checker, moves the robot, and then lets the window sleep") {
  User user("panda", device);
  add_box(user, {0, 0.5, 0.7}, 0.5);
  user.click("Collision");
  user.click("Slice y");
  user.click("panda_joint4");
  finish_slice(user);
  const ConfigurationSlice& slice = *inspector_of(user).slice();
  CHECK(slice.coarse().side == (device == Device::cuda ? 1024 : 256));
  CHECK(slice.checks_a_second() > 0);

  const Image image = user.screen.capture();
  CHECK_FALSE(user.bench.is_changing());
  const auto is_all = [&](glm::ivec2 at, glm::vec3 colour) {
    for (int i = 0; i < 25; ++i) {
      const std::uint8_t* rgb =
          &image.rgba[size_t{4} * ((at.y + i / 5 - 2) * image.width + at.x + i % 5 - 2)];
      if (glm::distance(glm::vec3(rgb[0], rgb[1], rgb[2]), 255.F * colour) > 3) return false;
    }
    return true;
  };
  const Situation& situation = *inspector_of(user).situation();
  Checker checker;
  checker.follow(situation.tree, situation.world);
  std::array<int, 2> counts{};
  glm::vec2 blocked(0);
  for (int i = 0; i < 400; ++i) {
    const glm::vec2 share = (glm::vec2(i % 20, i / 20) + 0.5F) / 20.F;
    const bool is_blocked = is_all(user.place("Slice", share), palette::meets_obstacle);
    if (!is_blocked && !is_all(user.place("Slice", share), palette::free_space)) continue;
    std::vector<double> q = user.bench.workspace.move.goal;
    const std::vector<Dial>& dials = user.bench.dials();
    q[0] = std::lerp(dials[0].low, dials[0].high, share.x);
    q[3] = std::lerp(dials[3].high, dials[3].low, share.y);
    CHECK(checker.verdicts(q)[0].has_value() == is_blocked);
    ++counts[is_blocked ? 1 : 0];
    if (is_blocked) blocked = share;
  }
  REQUIRE(std::min(counts[0], counts[1]) > 10);

  const Move before = user.bench.workspace.move;
  user.drag(user.place("Slice", {0.1, 0.1}), user.place("Slice", blocked));
  user.wait();
  CHECK(user.sees("Colliding"));
  CHECK(user.bench.workspace.move.goal[1] == Approx(before.goal[1]));
  CHECK(slice.is_finished());
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK((user.bench.workspace.move == before));
}

TEST_CASE("The Collision and Field tabs draw for robots of one joint, and of every kind") {
  User user("pendulum");
  for (const char* robot : {"pendulum", "rover", "solo12"}) {
    CAPTURE(robot);
    user.bench.open(robot);
    user.wait();
    user.click("Collision");
    CHECK(user.sees("Slice") == (user.bench.dials().size() > 1));
    user.click("Field");
    CHECK(user.sees("Potential legend"));
    CHECK(std::ranges::count(user.bench.messages.shown, true, &Message::is_error) == 0);
  }
}

DEVICE_TEST("The Kernels tab times a collision kernel in the scene") {
  User user("panda", device);
  add_box(user, {0.45, 0.3, 0.4}, 0.3);
  Lab& lab = user.bench.lab;
  lab.choose_kernel(&find_kernel("collision-verdict"));
  lab.experiment.batch = 1024;
  user.click("Kernels");
  REQUIRE(lab.reading());
  CHECK(lab.reading()->refusal.empty());
  CHECK(lab.reading()->problem.world->parts.back().name == "box");
}

DEVICE_TEST("A humanoid, whose links are many, is drawn with its slice") {
  const ScratchFolder folder;
  const nlohmann::json report =
      run_json({"screenshot", "talos", "--to", "arm_left_4_joint=-1", "--tab", "Collision",
                "--frames", "2", "--size", "800x600", "--device", std::string(to_string(device)),
                "-o", folder / "talos.png"});
  CHECK(report["checks_a_frame"] >= 256);
}

}  // namespace
}  // namespace kinescope::test
