#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <regex>

#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/gallery.hpp"
#include "engine/robot/limits_file.hpp"
#include "engine/robot/load_robot.hpp"
#include "engine/robot/summary.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

constexpr std::string_view arm = R"(<?xml version="1.0"?>
<robot name="arm">
  <link name="base"/>
  <joint name="swing" type="revolute">
    <parent link="base"/><child link="boom"/>
    <origin xyz="0 0 0.5"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" effort="30" velocity="4"/>
  </joint>
  <link name="boom">
    <inertial><mass value="2.5"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><geometry><box size="0.2 0.4 0.6"/></geometry></visual>
  </link>
</robot>)";

std::string edited(const char* pattern, const char* replacement) {
  return std::regex_replace(std::string(arm), std::regex(pattern), replacement);
}

Bounds bounds_of(const Robot& robot) {
  return visual_bounds(robot, link_poses_at(robot.tree, robot.tree.neutral_configuration()));
}

std::string as_utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : text) bytes += {letter, '\0'};
  return bytes;
}

TEST_CASE("A URDF as people save it reads as the clean one does") {
  const std::string text = GENERATE(
      std::string(arm), edited("\n", "\r\n"), "\xEF\xBB\xBF\n" + std::string(arm), as_utf16(arm),
      edited("\"2.5\"", "\" +25e-1 \""), edited("0 0 0.5", "0\t0\n  .5"), edited("0 1 0", "0 3 0"));
  CAPTURE(text);
  const Robot robot = load_robot(ScratchFolder().write("arm.urdf", text));
  CHECK(total_mass(robot.tree) == 2.5);
  CHECK(robot.tree.links[1].joint.axis == glm::dvec3(0, 1, 0));
  CHECK(robot.limits[0] == Limits{.lower = -1, .upper = 2, .velocity = 4, .effort = 30});
  CHECK(bounds_of(robot).high.z == Approx(0.8));
  CHECK(robot.warnings().empty());
}

TEST_CASE("A URDF with no one meaning is refused with the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {std::string(arm.substr(0, 200)), "arm.urdf:7"},
      {edited("2\\.5", "heavy"), "heavy"},
      {edited("2\\.5", "2,5"), "2,5"},
      {edited("0 0 0.5", "0 0 nan"), "arm.urdf:6"},
      {edited("0 1 0", "0 0 0"), "axis"},
      {edited("child link=\"boom", "child link=\"beam"), "beam"},
      {edited("</robot>", "<link name='stray'/></robot>"), "stray"},
      {edited("revolute", "wobbly"), "wobbly"},
      {edited("</joint>", "<mimic joint='swing'/></joint>"), "swing"},
      {edited("robot", "sdf"), "sdf"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(load_robot(ScratchFolder().write("arm.urdf", text)), says(cause));
}

TEST_CASE("A missing file, and a name that is not in the gallery, are refused") {
  CHECK_THROWS_WITH(load_robot("nowhere.urdf"), says("nowhere.urdf") && says("No such file"));
  CHECK_THROWS_WITH(load_robot("pandas"), says("ur5"));
}

TEST_CASE("Zeros in limits mean not given, except for one bound") {
  const auto limits = [](const char* attributes) {
    const std::string text = edited("lower=.*\"4\"", attributes);
    return load_robot(ScratchFolder().write("arm.urdf", text)).limits[0];
  };
  CHECK(limits("lower='0' upper='0' effort='0' velocity='0'") == Limits{});
  CHECK(limits("lower='0' upper='1' effort='0' velocity='0'") == Limits{.lower = 0, .upper = 1});
}

TEST_CASE("Meshes are found by package, scaled, and missed with a warning") {
  const ScratchFolder folder;
  const std::string urdf =
      folder.write("kit/urdf/arm.urdf", edited("<box.*6\"/>",
                                               "<mesh filename='package://kit/meshes/part.obj' "
                                               "scale='2 2 -3'/>"));
  CHECK_THAT(load_robot(urdf).warnings().at(0), says("part.obj"));

  folder.write("kit/meshes/part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
  const Bounds bounds = bounds_of(load_robot(urdf));
  CHECK(bounds.low == glm::dvec3(0, 0, -2.5));
  CHECK(bounds.high == glm::dvec3(2, 2, 0.5));

  folder.write("kit/meshes/part.obj", "v 0 0 0\nf 1 2 3\n");
  CHECK_THAT(load_robot(urdf).warnings().at(0), says("part.obj"));
}

TEST_CASE("An SRDF beside the robot gives its poses, groups and home") {
  const ScratchFolder folder;
  folder.write("arm.srdf", R"(<robot name="arm">
    <virtual_joint name="world" type="floating" parent_frame="world" child_link="base"/>
    <group name="all"><chain base_link="base" tip_link="boom"/></group>
    <group_state name="up" group="all"><joint name="swing" value="1.25"/></group_state></robot>)");
  const Robot robot = load_robot(folder.write("arm.urdf", arm));
  CHECK(robot.home == std::vector{1.25});
  CHECK(robot.groups.at(0).joints == std::vector{1});
  CHECK(parse_configuration(robot, 0, "up", {0}) == std::vector{1.25});
}

TEST_CASE("A limits file replaces only the limits that it turns on") {
  const ScratchFolder folder;
  const std::string urdf = folder.write("arm.urdf", arm);
  const auto load = [&](const std::string& entry) {
    return load_robot(urdf, {.limits = folder.write("limits.yaml", "joint_limits:\n  " + entry)});
  };
  CHECK(load("swing: {has_velocity_limits: false, max_velocity: 9, max_acceleration: 3.75}")
            .limits[0] ==
        Limits{.lower = -1, .upper = 2, .velocity = 4, .acceleration = 3.75, .effort = 30});
  CHECK_THROWS_WITH(load("swing: {max_jerk: fast}"), says("limits.yaml:2") && says("max_jerk"));
  CHECK_THROWS_WITH(load("elbow: {max_jerk: 1}"), says("none of arm's joints"));
}

TEST_CASE("A limits file's braking and soft limits count, and its slips are warned of") {
  const ScratchFolder folder;
  Robot robot = load_robot(folder.write("arm.urdf", arm));
  apply_limits_file(folder.write("first.yaml", R"(joint_limits:
  swing: {max_acceleration: 3, has_deceleration_limits: 1, max_deceleration: -0.5,
          soft_upper_limit: 1, max_velocty: 1, max_effort: 99, has_jerk_limits: true})"),
                    robot);
  CHECK(robot.limits[0] ==
        Limits{.lower = -1, .upper = 1, .velocity = 4, .acceleration = 0.5, .effort = 99});
  CHECK_THAT(join(robot.warnings()),
             says("max_velocty") && says("no max_jerk") && says("30 to 99"));

  apply_limits_file(folder.write("second.yaml", "joint_limits: {swing: {max_velocity: 2}}"), robot);
  CHECK(robot.limits[0] == Limits{.lower = -1, .upper = 2, .velocity = 2, .effort = 30});
  CHECK(robot.warnings().empty());
}

TEST_CASE("A safety controller may give one bound, and a limit may be written negative") {
  const Robot robot = load_robot(ScratchFolder().write(
      "arm.urdf", edited("\"4\"/>", "'-0.5'/><safety_controller soft_upper_limit='1.5'/>")));
  CHECK(robot.limits[0] == Limits{.lower = -1, .upper = 1.5, .velocity = 0.5, .effort = 30});
}

TEST_CASE("A state that two groups share follows the group, and unknown names are warned of") {
  const ScratchFolder folder;
  folder.write("arm.srdf", R"(<robot name="arm">
    <group name="hi"><joint name="swing"/><joint name="swung"/></group>
    <group name="lo"><joint name="swing"/></group>
    <group_state name="work" group="hi"><joint name="swing" value="1"/></group_state>
    <group_state name="work" group="lo"><joint name="swing" value="-1"/></group_state></robot>)");
  const Robot robot = load_robot(folder.write("arm.urdf", arm));
  CHECK(parse_configuration(robot, 1, "work", {0}) == std::vector{-1.0});
  CHECK_THROWS_WITH(parse_configuration(robot, {}, "work", {0}), says("--group"));
  CHECK_THAT(robot.warnings().at(0), says("swung"));
}

TEST_CASE("Every gallery robot opens inside its limits") {
  for (const GalleryEntry& entry : gallery()) {
    CAPTURE(entry.name);
    const Robot robot = load_robot(entry.name, {.visuals = false});
    CHECK(robot.tree.velocity_count > 0);
    CHECK(clamped(robot.tree, robot.limits, robot.home) == robot.home);
  }
}

}  // namespace
}  // namespace kinescope::test
