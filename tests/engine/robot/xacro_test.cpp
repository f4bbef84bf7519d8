#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "engine/io/text.hpp"
#include "engine/robot/summary.hpp"
#include "engine/robot/urdf_edit.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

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

TEST_CASE("Xacro that cannot be expanded is refused with the cause") {
  const auto [inside, cause] = GENERATE(table<std::string, std::string>({
      {"<xacro:include filename='$(find hand)/hand.xacro'/>", "no package 'hand'"},
      {"<xacro:include filename='cut.xacro'/>", "cut.xacro:2: this is not well-formed XML"},
      {"<xacro:if value='1'><link name='${lenght}'/></xacro:if>", "lenght"},
      {"<xacro:macro name='m'><xacro:m/></xacro:macro><xacro:m/>", "uses itself"},
      {"<xacro:macro name='m'><link name='a'/></xacro:macro>", "makes no links"},
      {"<xacro:if value='1'><link name='a'/><link name='b'/></xacro:if>", "r.urdf: link 'b'"},
  }));
  const ScratchFolder folder;
  folder.write("cut.xacro", xacro("<link"));
  CHECK_THROWS_WITH(load_robot(folder.write("r.urdf", xacro(inside))), says(cause));
}

}  // namespace
}  // namespace kinescope::test
