#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "engine/io/text.hpp"
#include "engine/robot/summary.hpp"
#include "engine/robot/urdf_edit.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/fuzz.hpp"

namespace kinescope::test {
namespace {

std::string xacro(std::string_view inside) {
  return formatted(
      "<robot xmlns:xacro='http://wiki.ros.org/xacro' name='$(arg name)'>"
      "<xacro:arg name='name' default='r'/>\n{}</robot>",
      inside);
}

/// A package in a folder of another name. As Universal Robots', its model's default is no model.
struct Kit : ScratchFolder {
  Kit() {
    write("kit main/package.xml", "<package><name>kit</name></package>");
    write("kit main/config/heavy/mass.yaml", "mass: 4");
    write("kit main/meshes/part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    write("kit main/parts/body.xacro", xacro(R"x(<xacro:macro name="body" params="name mass">
      <link name="${name}">
        <inertial><mass value="${mass / 2}"/><inertia ixx="1" iyy="1" izz="1"/></inertial>
        <visual><geometry><mesh filename="file://$(find kit)/meshes/part.obj"/></geometry></visual>
      </link></xacro:macro>)x"));
  }

  std::string arm = write("kit main/urdf/arm.urdf.xacro",
                          "\xEF\xBB\xBF\r\n<!-- Licence --><?xml version='1.0'?>" + xacro(R"x(
    <xacro:arg name="model" default="choose"/><xacro:arg name="link"/>
    <xacro:include filename="$(find kit)/parts/*.xacro"/>
    <xacro:include filename="$(find extras)/more.xacro" optional="true"/>
    <xacro:property name="file" value="$(find kit)/config/$(arg model)/mass.yaml"/>
    <xacro:body name="$(arg link)" mass="${xacro.load_yaml(file)['mass']}"/>
    <gazebo><parameters>$(find simulator)/controllers.yaml</parameters></gazebo>)x"));
};

TEST_CASE("Xacro is expanded with its arguments and packages, and a workspace keeps them") {
  const Kit kit;
  const std::string name = "é 'a'; `b` <c> = d";
  const Robot robot = load_robot(kit.arm, {.arguments = {{"model", "heavy"}, {"link", name}}});
  CHECK(robot.tree.links.at(0).name == name);
  CHECK(total_mass(robot.tree) == 2);
  CHECK(robot.visuals.size() == 1);
  CHECK(join(robot.warnings()).empty());
  CHECK(robot.files == std::set<std::filesystem::path>{kit.arm, kit / "kit main/parts/body.xacro",
                                                       kit / "kit main/config/heavy/mass.yaml",
                                                       kit / "kit main/meshes/part.obj"});

  write_workspace({.workspace = Workspace(robot), .path = kit / "w.kinescope"});
  const nlohmann::json read =
      run_json({"inspect", kit / "w.kinescope", "--arg", "link:=x=y", "--arg", "modle=light"});
  CHECK(read["links"][0] == "x=y");
  CHECK(read["mass"] == 2);
  CHECK_THAT(read["warnings"].dump(), says("no argument 'modle'. It has link, model, name."));

  write_edited_urdf(kit / "plain.urdf", robot, robot.tree);
  CHECK(load_robot(kit / "plain.urdf").visuals.size() == 1);
}

TEST_CASE("A missing xacro argument is asked for by name") {
  const Kit kit;
  CHECK_THAT(refusal({"inspect", kit.arm, "--arg", "model=heavy"}), says("--arg link=VALUE"));
  CHECK_THAT(refusal({"inspect", kit.arm, "--arg", "link=a"}), says("--arg model=VALUE"));
  CHECK_THAT(refusal({"inspect", kit.arm, "--arg", "link=a", "--arg", "model=light"}),
             says("config/light/mass.yaml"));
  CHECK_THAT(run({"inspect", kit.arm, "--arg", "link"}).err, says("NAME=VALUE"));
}

TEST_CASE("An SRDF may be xacro, and is run unasked only for a robot that is xacro too") {
  const ScratchFolder folder;
  const std::string links = R"(<link name="a"/><link name="b"/>
    <joint name="j" type="continuous"><parent link="a"/><child link="b"/></joint>)";
  const std::string srdf = folder.write("config/arm.srdf.xacro", xacro(R"x(
    <xacro:arg name="group" default="all"/><group name="$(arg group)"><joint name="j"/></group>
    <group_state name="home" group="$(arg group)"><joint name="j" value="${3 / 4}"/></group_state>)x"));
  const Robot robot = load_robot(folder.write("urdf/arm.urdf.xacro", xacro(links)),
                                 {.arguments = {{"group", "limb"}}});
  CHECK(robot.groups.at(0).name == "limb");
  CHECK(robot.home == std::vector{0.75});
  CHECK(robot.files.contains(srdf));
  CHECK_THAT(join(robot.warnings()), !says("argument"));

  const std::string plain = folder.write("urdf/arm.urdf", "<robot>" + links + "</robot>");
  CHECK(load_robot(plain).groups.empty());
  CHECK(load_robot(plain, {.srdf = srdf}).groups.at(0).name == "all");
  CHECK_THROWS_WITH(load_robot(srdf), says("only adds to a robot"));
}

TEST_CASE("Changed xacro is expanded or refused", "[fuzz]") {
  const Kit kit;
  const auto load = [&](const std::filesystem::path&) {
    try {
      load_robot(kit.arm,
                 {.settles_home = false, .arguments = {{"model", "heavy"}, {"link", "a"}}});
    } catch (const Error& error) {
      CHECK_THAT(error.what(), !says("did not finish"));
      throw;
    }
  };
  for (const char* name : {"urdf/arm.urdf.xacro", "parts/body.xacro"})
    fuzz(kit / formatted("kit main/{}", name), load, 20);
}

TEST_CASE("Xacro that never ends is stopped", "[.slow]") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "silent.yaml").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(load_robot(folder.write(
                        "r.xacro", xacro("<link name='${xacro.load_yaml(\"silent.yaml\")}'/>"))),
                    says("30 s"));
}

TEST_CASE("Xacro that cannot be expanded is refused with the cause") {
  const auto [inside, cause] = GENERATE(table<std::string, std::string>({
      {"<xacro:include filename='$(find hand)/hand.xacro'/>", "no package 'hand'"},
      {"<xacro:include filename='cut.xacro'/>", "cut.xacro:2: this is not well-formed XML"},
      {"<xacro:if value='1'><link name='${lenght}'/></xacro:if>", "lenght"},
      {"<xacro:macro name='m'><xacro:m/></xacro:macro><xacro:m/>", "uses itself"},
      {"<xacro:if value='${\"a\" * 3 * 2**30}'/>", "over 2 GB"},
      {"<xacro:if value='1'><link name='${\"a\" * 21 * 10**6}'/></xacro:if>", "over 20 MB"},
      {"<xacro:if value='${open(\"cut.xacro\")}'/>", "'open' is not defined"},
      {"<xacro:if value='${pi.__class__}'/>", "invalid name"},
      {"<xacro:macro name='m'><link name='a'/></xacro:macro>", "makes no links"},
      {"<xacro:if value='1'><link name='a'/><link name='b'/></xacro:if>", "r.urdf: link 'b'"},
  }));
  const ScratchFolder folder;
  folder.write("cut.xacro", xacro("<link"));
  CHECK_THROWS_WITH(load_robot(folder.write("r.urdf", xacro(inside))), says(cause));
}

}  // namespace
}  // namespace kinescope::test
