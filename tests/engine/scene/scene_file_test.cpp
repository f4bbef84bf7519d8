#include "engine/scene/scene_file.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <glm/geometric.hpp>

#include <cmath>

#include "engine/io/files.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/collision/mesh.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;

Robot arm(bool floating = false) {
  return load_robot(fixture("scenes/arm.urdf"), {.floating = floating});
}

/// The echoed message, with its first `from` changed.
std::string edited(const std::string& from, const std::string& to) {
  std::string text = read_file(fixture("scenes/echoed.yaml"));
  REQUIRE(text.find(from) < text.size());
  return text.replace(text.find(from), from.size(), to);
}

Scene scene_of(const std::string& text, const Robot& robot = arm(),
               const Placement& mounting = {}) {
  return read_scene(ScratchFolder().write("scene.yaml", text), robot, mounting);
}

bool is_near(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-12; }

bool is_near(const Placement& a, const Placement& b) {
  return is_near(a.translation, b.translation) && is_near(a.rotation[0], b.rotation[0]) &&
         is_near(a.rotation[1], b.rotation[1]) && is_near(a.rotation[2], b.rotation[2]);
}

Placement place_of(const SceneObject& object, size_t solid = 0) {
  return object.placement * object.solids.at(solid).placement;
}

/// Apart from rounding in the placements.
void check_same(Scene read, const Scene& written) {
  REQUIRE(read.objects.size() == written.objects.size());
  for (const SceneObject& wanted : written.objects) {
    CAPTURE(wanted.name);
    SceneObject& object = read.objects.at(read.find(wanted.name).value());
    REQUIRE(object.solids.size() == wanted.solids.size());
    CHECK(is_near(std::exchange(object.placement, wanted.placement), wanted.placement));
    for (size_t i = 0; i < wanted.solids.size(); ++i) {
      const Solid& solid = wanted.solids[i];
      CHECK(is_near(std::exchange(object.solids[i].placement, solid.placement), solid.placement));
      if (const auto mesh = std::exchange(object.solids[i].mesh, solid.mesh); mesh && solid.mesh)
        CHECK((mesh->vertices() == solid.mesh->vertices() &&
               mesh->triangles() == solid.mesh->triangles()));
    }
    CHECK(object == wanted);
  }
}

TEST_CASE("A scene that ROS has echoed is read whole") {
  const Scene scene = read_scene(fixture("scenes/echoed.yaml"), arm());
  REQUIRE(scene.objects.size() == 5);
  const SceneObject& crate = scene.objects[0];
  CHECK(crate.solids.at(0).size == glm::dvec3(0.1, 0.2, 0.3));
  CHECK(is_near(place_of(crate), {{0, 1, 0, -1, 0, 0, 0, 0, 1}, {1, 0.5, 0.15}}));
  CHECK(crate.colour == glm::vec4(1, 0.5, 0.25, 0.75));
  CHECK(is_near(place_of(scene.objects[1]).translation, {1, 0.5, 0.3}));
  CHECK(scene.objects[1].solids[0].mesh->vertices().at(2) == glm::vec3(0, 0, 0.2));
  // The ceiling is solid above.
  CHECK(is_near(place_of(scene.objects[2]) * glm::dvec3(0, 0, -1), {0, 0, 4}));
  CHECK(is_near(scene.objects[3].placement.translation, {0.3, 0.25, 0.75}));

  const SceneObject& pen = scene.objects[4];
  CHECK((pen.holder == 2 && pen.touch_links == std::vector{1}));
  CHECK(pen.solids == std::vector<Solid>{{.form = Form::cylinder, .radius = 0.01, .length = 0.12}});
  CHECK(is_near(pen.placement.translation, {0.2, 0, 0}));
  CHECK(scene.allowed == std::map<NamePair, bool>{{{"base", "hand"}, false},
                                                  {{"base", "crate"}, true},
                                                  {{"boom", "crate"}, true},
                                                  {{"ceiling", "crate"}, true},
                                                  {{"crate", "moth"}, true},
                                                  {{"crate", "sail"}, true}});
}

TEST_CASE("A scene that is malformed, or that we cannot represent, is refused by name") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"type: 1", "type: 4", "line 108: object 'crate': a cone cannot be represented"},
      {"type: 2", "type: torus", "object 'moth': 'torus' is not a type"},
      {"      - 0.3\n", "", "object 'crate': 'dimensions' has 2 numbers"},
      {"      - 0.3\n", "      - -0.3\n", "object 'crate': 'dimensions' has '-0.3'"},
      {"[0.01]", "[.nan]", "object 'moth'"},
      {"[0.01]", "[0]", "object 'moth': it has no size"},
      {"[0, 1, 2]", "[0, 1, 3]", "object 'sail': 'vertex_indices' has '3'"},
      {"[0, 1, 2]", "[0, 1, '...']", "--full-length"},
      {"2.0, -6.0", "0.0, -6.0", "object 'ceiling': a plane has no normal"},
      {"crate/lid", "attic", "object 'sail': its frame 'attic'"},
      {"    - reach", "    - wave", "object 'moth': where 'hand' is depends on joint 'reach'"},
      {"id: moth", "id: crate", "an earlier object has that id"},
      {"id: moth", "id: ''", "an object has no 'id'"},
      {"    planes:\n", "    plains:\n", "object 'ceiling': 'plains' is not a key"},
      {"    planes:\n    - coef: [0.0, 0.0, 2.0, -6.0]\n", "", "'ceiling': it has no shapes"},
      {"    - position: {x: 0.0, y: 0.25, z: 0.0}\n", "", "Give a pose for each"},
      {"  - header:\n      frame_id: hand", "    header:\n      frame_id: hand", "given twice"},
      {"  collision_objects:", "  obstacles:", "'obstacles' is not a key of 'world'"},
      {"world:", "wrold:", "'wrold' is not a key"},
      {"data: []", "data: [1, 2]", "an octomap cannot be represented"},
      {"padding: 0.0", "padding: 0.01", "the padding of link 'hand'"},
      {"scale: 1.0", "scale: 1.1", "the scale of link 'hand'"},
      {"link_name: hand", "link_name: claw", "object 'pen': arm has no link 'claw'"},
      {R"("\0")", R"("\x01")", "object 'pen': its 'operation'"},
      {"z: 1.0, w: 1.0", "z: 1.0", "no 'w'"},
      {"[true, false, false]", "[false, false, false]", "'crate' and 'base' differ"},
      {"[true, false, false]", "[true, false]", "a value for each"},
      {"---", "---\nname: next", "a second message"},
      {"[0.01]", "[0.01", "it is not YAML"},
      {"[0.01]", std::string(100'000, '['), "nested"},
  }));
  CHECK_THROWS_WITH(scene_of(edited(from, to)), says("scene.yaml, line ") && says(message));
}

TEST_CASE("A scene's frames follow the base, and a scene that moves the base moves instead") {
  const Placement mounting{.translation = {0, 0, 2}};
  const Scene mounted = scene_of(edited("", ""), arm(), mounting);
  CHECK(is_near(mounted.objects[0].placement.translation, {1, 0.5, 0}));
  CHECK(is_near(mounted.objects[3].placement.translation, {0.3, 0.25, 2.75}));

  const std::string moved = edited("translation: {x: 0.0", "translation: {x: 10.0");
  CHECK(is_near(scene_of(moved).objects[0].placement.translation, {-9, 0.5, 0}));
  CHECK(is_near(scene_of(moved).objects[3].placement.translation, {0.3, 0.25, 0.75}));
  CHECK(is_near(scene_of(moved, arm(true)).objects[0].placement.translation, {1, 0.5, 0}));
  CHECK(is_near(scene_of(moved, arm(true)).objects[3].placement.translation, {10.3, 0.25, 0.75}));
}

TEST_CASE("A scene written by hand may merge, append, attach an obstacle and name a mesh's file") {
  const ScratchFolder folder;
  folder.write("parts/sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
  const std::string path = folder.write("scene.yaml", R"(
robot_state:
  joint_state: {name: [lift], position: [0.5]}
  attached_collision_objects: [{link_name: boom, object: {id: sail}}]
world:
  collision_objects:
  - &ball {id: base, pose: {position: [1, 0, 0]}, primitives: [{type: SPHERE, dimensions: [0.1]}]}
  - {<<: *ball, pose: {position: [2, 0, 0]}, operation: append}
  - {id: sail, meshes: [{resource: parts/sail.obj, dimensions: [2, 2, 2]}]}
  - {id: jib, meshes: [{resource: parts/sail.obj, dimensions: [1, 2, 3]}]})");
  const std::vector<SceneObject> objects = read_scene(path, arm()).objects;
  REQUIRE(objects.size() == 3);
  CHECK(objects[0].name == "base_object");
  CHECK(is_near(place_of(objects[0], 1).translation, {2, 0, 0}));
  CHECK((objects[1].holder == 1 && objects[1].solids[0].scale == 2));
  CHECK(is_near(objects[1].placement.translation, {0, 0, -1}));
  CHECK(fs::equivalent(objects[1].source, folder / "parts/sail.obj"));
  CHECK((objects[2].solids[0].mesh->vertices().at(2) == glm::vec3(0, 2, 3) &&
         objects[2].source.empty()));
}

TEST_CASE("A scene that is written reads back the same") {
  const Robot robot = arm(GENERATE(false, true));
  const Placement turned{rotation_from_rpy({0.3, -1.1, 2}), {0.1, 1e-7, -3}};
  Scene scene = read_scene(fixture("scenes/echoed.yaml"), robot);
  for (const char* name : {"no", "1e3", "a: \"b\" #é\n", "null"}) {
    scene.objects.push_back(
        {name,
         turned,
         {{.form = Form::capsule, .placement = turned, .radius = 1e-5, .length = 2},
          {.form = Form::plane, .placement = {.translation = {0, 0, 50}}}}});
  }
  const auto points = std::make_shared<Mesh>(std::vector<glm::vec3>{{0.1F, 2, 3}, {-4, 5e-9F, 6}});
  scene.objects.push_back(
      {"scan", turned, {{.form = Form::cloud, .radius = 0.01, .mesh = points}}});

  const ScratchFolder folder;
  CHECK(write_scene(folder / "out.yaml", scene, robot, turned).empty());
  CHECK(is_scene_file(folder / "out.yaml"));
  const Scene read = read_scene(folder / "out.yaml", robot, turned);
  check_same(read, scene);
  for (const auto& [pair, is_allowed] : scene.allowed) CHECK(read.allowed.at(pair) == is_allowed);
  // MoveIt forgets the SRDF's pairs if it is given any.
  CHECK(read.allowed.at({"base", "boom"}));

  write_scene(folder / "out.yaml", {}, robot);
  CHECK(read_scene(folder / "out.yaml", robot) == Scene{});
}

TEST_CASE("A scene's large cloud is written as fewer spheres that cover it") {
  std::vector<glm::vec3> points(40'000);
  for (int i = 0; i < std::ssize(points); ++i)
    points[i] = {std::sin(i), std::sin(i * 1.618034), std::sin(i * 2.414214) / 100};
  const Solid cloud{
      .form = Form::cloud, .radius = 0.01, .mesh = std::make_shared<Mesh>(points), .scale = 2};
  const ScratchFolder folder;
  CHECK_THAT(write_scene(folder / "out.yaml", {{{"scan", {}, {cloud}}}}, arm()).at(0),
             says("'scan'"));

  const Solid read = read_scene(folder / "out.yaml", arm()).objects.at(0).solids.at(0);
  CHECK((read.form == Form::cloud && read.radius < 0.06));
  for (const glm::vec3& point : std::span(points).first(100)) {
    CHECK(std::ranges::any_of(read.mesh->vertices(), [&](const glm::vec3& centre) {
      return glm::distance(centre, 2.F * point) + cloud.radius <= read.radius;
    }));
  }
}

TEST_CASE("A scene's file is told from a trajectory's and a limits file") {
  const ScratchFolder folder;
  const auto is_scene = [&](const std::string& text) {
    return is_scene_file(folder.write("some.yaml", text));
  };
  CHECK(is_scene(edited("", "")));
  CHECK(is_scene("name: broken\nworld: [{"));
  CHECK(!is_scene("header: {frame_id: world}\njoint_names: [world]\npoints: []"));
  CHECK(!is_scene("# world:\njoint_limits: {world: {max_velocity: 1}}"));
  CHECK(!is_scene_file(folder / "gone.yaml"));
  CHECK_THROWS_WITH(scene_of("# Nothing\n"), says("it holds no scene"));
}

TEST_CASE("The shipped scenes are found by name") {
  for (const std::string& name : shipped_scenes()) CHECK(load_scene(name, arm()).find(name));
  CHECK_THROWS_WITH(load_scene("desk", arm()), says("table, shelf, cage"));
  CHECK_THROWS_WITH(load_scene("desk.yaml", arm()), says("desk.yaml") && says("No such file"));
}

TEST_CASE("Every benchmark scene is read, with all of its obstacles") {
  const fs::path folder = optional_data("panda");
  const Robot robot = load_robot(folder / "panda_spherized.urdf", {.visuals = false});
  size_t scenes = 0;
  size_t solids = 0;
  for (const fs::path& path : fs::recursive_directory_iterator(folder / "problems")) {
    CAPTURE(path);
    const bool is_scene = path.stem().string().starts_with("scene");
    REQUIRE(is_scene_file(path) == is_scene);
    if (!is_scene) continue;
    ++scenes;
    for (const SceneObject& object : read_scene(path, robot).objects)
      solids += object.solids.size();
  }
  CHECK(scenes == 700);
  CHECK(solids == 8200);
}

}  // namespace
}  // namespace kinescope::test
