#include <catch2/generators/catch_generators.hpp>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/collision/mesh.hpp"
#include "tests/engine/workspace/project.hpp"
#include "tests/support/command.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* version_2 = "version2/scene.kinescope";

void check_every_scene_field(const WorkspaceFile& file, const fs::path& source) {
  CHECK(file.changes.empty());
  const Workspace& workspace = file.workspace;
  const std::vector<SceneObject>& objects = workspace.scene.objects;
  REQUIRE(objects.size() == 4);
  CHECK(objects[0] ==
        SceneObject{.name = "=bench, \"é\"",
                    .placement = {{0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1}, {1, 2, 0.1 + 0.2}},
                    .solids = {{.form = Form::box, .size = {0.1, 0.2, 0.3}},
                               {.placement = {.translation = {0, 0, 1}}, .radius = 0.25},
                               {.form = Form::cylinder,
                                .placement = {{1, 0, 0, 0, 0, 1, 0, -1, 0}},
                                .radius = 0.1,
                                .length = 0.5},
                               {.form = Form::plane, .placement = {.translation = {0, 0, -2}}}},
                    .colour = {0.1F, 0.2F, 0.3F, 0.5F}});
  CHECK(objects[1] ==
        SceneObject{.name = "pen",
                    .solids = {{.form = Form::capsule, .radius = 0.01, .length = 0.12}},
                    .holder = 2,
                    .touch_links = {1}});
  const Solid& wedge = objects[2].solids.at(0);
  CHECK((wedge.form == Form::mesh && wedge.scale == 0.125 && wedge.mesh->is_closed()));
  CHECK(wedge.mesh->vertices().at(3) == glm::vec3(0, 0, 1));
  const Solid& scan = objects[3].solids.at(0);
  CHECK((scan.form == Form::cloud && scan.scale == 2 && scan.radius == 0.02));
  CHECK(scan.mesh->vertices() == std::vector<glm::vec3>{{1, 2, 3}, {0.5, 0, -1}});
  CHECK(objects[3].source == source);
  CHECK(workspace.scene.allowed ==
        std::map<NamePair, bool>{{{"hand", "scan"}, true}, {{"base", "upper"}, false}});

  CHECK(workspace.move.waypoints.at(0).handover == Handover{"wedge", 2});
  CHECK(workspace.move.waypoints.at(1).handover == Handover{"wedge"});
  CHECK(!workspace.move.waypoints.at(2).handover);
  CHECK(workspace.sphere_count == 24);
  REQUIRE(workspace.field.points);
  CHECK(*workspace.field.points == std::vector{glm::dvec3(1)});
  CHECK(workspace.field == Field{{0.1, 0.2, 0.3}, 2, 0.5, 0.75, workspace.field.points});
}

// If this fails, users' files no longer open. Change the reader, never the fixture.
TEST_CASE("Every field of a version 2 workspace is read, and saved exactly") {
  const Project project(version_2);
  const fs::path scan = fs::canonical(project.folder / "scan.xyz");
  const WorkspaceFile file = read_workspace(project.path);
  check_every_scene_field(file, scan);

  write_workspace(file);
  CHECK_THAT(read_file(project.path), says(R"("file": "scan.xyz")"));
  check_every_scene_field(read_workspace(project.path), scan);

  const ScratchFolder elsewhere;
  write_autosave(elsewhere / "copy.kinescope", file);
  check_every_scene_field(read_workspace(elsewhere / "copy.kinescope"), scan);
}

TEST_CASE("A workspace tells of a cloud that has changed or gone, and keeps one that it has open") {
  const Project project(version_2);
  const WorkspaceFile open = read_workspace(project.path);
  project.folder.write("scan.xyz", "1 2 4\n");
  CHECK_THAT(read_workspace(project.path).changes.at(0), says("scan.xyz has changed"));

  fs::remove(project.folder / "scan.xyz");
  CHECK_THROWS_WITH(read_workspace(project.path),
                    says("scene.objects[3].solids[0].file") && says("scan.xyz. Put it back"));
  write_workspace(open);
  check_every_scene_field(read_workspace(project.path), {});
}

TEST_CASE("A workspace's scene that is wrong is refused, with the place and the cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {R"("box")", R"("cone")", R"(objects[0].solids[0].form: it is "cone")"},
      {R"(, "radius": 0.25)", "", R"(solids[1]: it has no "radius")"},
      {R"("radius": 0.25)", R"("radius": 0.25, "length": 1)", "length: there is no such field"},
      {R"("size": [0.1)", R"("size": [-0.1)", "size[0]: it is -0.1"},
      {"[0.6, -0.8", "[0.6, 0.8", "objects[0].rotation: it is not a rotation"},
      {R"("pen")", R"("wedge")", "objects[2].name: it is empty, or an earlier object's"},
      {R"("pen")", R"("hand")", "a link named 'hand'"},
      {R"("colour")", R"("holder": "hand", "colour")", "no link can hold a plane"},
      {R"(["upper"])", R"(["lower"])", "touch_links[0]: arm has no link 'lower'"},
      {R"("vertices": "AAAA)", R"("vertices": ")", "vertices: it must be base64"},
      {R"("triangles": "AAAA)", R"("triangles": "AQEB)", "uses a vertex that is not there"},
      {R"("scan", true)", R"("scam", true)", "pairs[0][1]"},
      {": 24", ": 0", "sphere_count: it is 0"},
      {"0.75", "0", "field.influence: it is 0"},
  }));
  const Project project(version_2);
  project.folder.edit("scene.kinescope", from, to);
  CHECK_THROWS_WITH(read_workspace(project.path), says(message));
}

TEST_CASE("An object whose holder has left the robot goes to the tool, and that is told") {
  const Project project(version_2);
  for (int mention = 0; mention < 2; ++mention) project.folder.edit("arm.urdf", "hand", "claw");
  const WorkspaceFile file = read_workspace(project.path);
  CHECK(file.workspace.scene.objects.at(1).holder == file.workspace.setup.tool);
  CHECK_THAT(join(file.changes), says("'pen' is held by") && says("left out: hand."));
  CHECK(file.workspace.scene.allowed.size() == 1);
}

}  // namespace
}  // namespace kinescope::test
