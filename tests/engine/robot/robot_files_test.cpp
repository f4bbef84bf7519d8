#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <cstdlib>

#include "engine/io/files.hpp"
#include "engine/io/png.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/link_solids.hpp"
#include "engine/robot/load_robot.hpp"
#include "engine/robot/mesh_file.hpp"
#include "engine/robot/resource_finder.hpp"
#include "engine/robot/summary.hpp"
#include "engine/robot/triangle_count.hpp"
#include "kernels/collision/mesh.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/fuzz.hpp"
#include "tests/support/resource_limit.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;
using Catch::Approx;
using Kind = ModelProblem::Kind;

// Every mesh is one tetrahedron, with edges of 1, 2 and 3 along the axes and so a volume of 1.
constexpr std::array<float, 12> corners{0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3};
constexpr std::array<std::uint32_t, 12> faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

template <class Numbers>
std::string bytes_of(const Numbers& numbers) {
  return {reinterpret_cast<const char*>(&numbers), sizeof numbers};
}

/// `face` formats three indices, which count from `first`.
std::string faces_text(std::string_view face, std::uint32_t first = 0) {
  std::string text;
  for (size_t i = 0; i < faces.size(); i += 3) {
    const auto a = faces[i] + first, b = faces[i + 1] + first, c = faces[i + 2] + first;
    text += vformatted(face, std::make_format_args(a, b, c));
  }
  return text;
}

std::string obj(std::string_view before = "", std::string_view face = "f {} {} {}\n") {
  return "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n" + std::string(before) + faces_text(face, 1);
}

std::string binary_stl() {
  std::string bytes = formatted("{:80}", "solid part") + bytes_of(std::uint32_t{4});
  for (size_t i = 0; i < faces.size(); ++i) {
    if (i % 3 == 0) bytes.append(12, '\0');
    bytes += bytes_of(corners).substr(12 * size_t{faces[i]}, 12);
    if (i % 3 == 2) bytes.append(2, '\0');
  }
  return bytes;
}

std::string ply(std::string_view comment = "") {
  return formatted(
      "ply\nformat ascii 1.0\n{}element vertex 4\nproperty float x\nproperty float y\n"
      "property float z\nproperty float s\nproperty float t\nelement face 4\n"
      "property list uchar int vertex_indices\nend_header\n"
      "0 0 0 0 0\n1 0 0 1 0\n0 2 0 0 1\n0 0 3 1 1\n{}",
      comment, faces_text("3 {} {} {}\n"));
}

/// In centimetres, and mirrored twice over: in its numbers and by its node.
std::string collada(std::string_view up) {
  return formatted(R"(<COLLADA version="1.4.1">
    <asset><unit meter="0.01"/><up_axis>{}</up_axis></asset>
    <library_geometries><geometry id="g"><mesh>
      <source id="s"><float_array id="a" count="12">0 0 0 -50 0 0 0 200 0 0 0 300</float_array>
        <technique_common><accessor source="#a" count="4" stride="3"><param name="X" type="float"/>
        <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
      </source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
      <triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>{}</p></triangles>
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="w">
      <node id="n"><scale>-2 1 1</scale><instance_geometry url="#g"/></node>
    </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene>
    </COLLADA>)",
                   up, faces_text("{2} {1} {0} "));
}

/// Its node turns it to have Y up.
constexpr std::string_view gltf = R"({"asset": {"version": "2.0"}, "scene": 0,
  "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "rotation": [-0.70710678, 0, 0, 0.70710678]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 48, "componentType": 5125, "count": 12, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 96}],
  "buffers": [{"uri": "part.bin", "byteLength": 96}]})";

std::string red_visual(std::string_view geometry) {
  return formatted(
      "<visual><geometry>{}</geometry><material><color rgba='1 0 0 1'/></material></visual>",
      geometry);
}

Robot with_mesh(const ScratchFolder& folder, std::string_view name, std::string_view scale = "1") {
  const std::string mesh = formatted("<mesh filename='{}' scale='{}'/>", name, scale);
  return load_robot(folder.write(
      "r.urdf", formatted("<robot><link name='a'>{}</link></robot>", red_visual(mesh))));
}

double volume_of(const Robot& robot) {
  double volume = 0;
  for (const Shape& shape : robot.visuals) {
    const auto at = [&](size_t i) { return shape.vertices[shape.indices[i]].position; };
    for (size_t i = 0; i < shape.indices.size(); i += 3)
      volume += glm::dot(at(i), glm::cross(at(i + 1), at(i + 2))) / 6;
  }
  return volume;
}

std::string joint(std::string_view name, std::string_view parent, std::string_view inside = "",
                  std::string_view link = "") {
  return formatted(
      "<joint name='{0}' type='revolute'><parent link='{1}'/><child link='{0}_link'/>{2}</joint>"
      "<link name='{0}_link'>{3}</link>",
      name, parent, inside, link);
}

Robot with_joints(const std::string& joints) {
  return load_robot(
      ScratchFolder().write("r.urdf", "<robot><link name='base'/>" + joints + "</robot>"));
}

TEST_CASE("Each mesh format gives the same solid, the right way out when mirrored") {
  const auto [name, bytes] = GENERATE(table<std::string, std::string>({
      {"part.STL", binary_stl()},
      {"part.ply", ply()},
      {"part.dae", collada("Z_UP")},
      {"part.DAE", collada("Y_UP")},
      {"part.gltf", std::string(gltf)},
      {"part.obj", obj()},
      {"part.obj", "mtllib lost.mtl\n" + obj("usemtl steel\n")},
      {"part.obj", obj("", "f {0}/{0} {1}/{1} {2}/{2}\n")},
      {"part.obj", obj("vt 0 0\n", "f {0}/{0} {1}/{1} {2}/{2}\n")},
      {"part.obj", obj("vn 0 0 1\n", "f {0}/{0}/1 {1}/{1}/1 {2}/{2}/1\n")},
      {"part.obj", obj("vn 0 0 1\n", "f {0}/0/1 {1}/0/1 {2}/0/1\r\n")},
      {"part.obj", obj("", "f {0}//{0} {1}//{1} {2}//{2}\n")},
      {"part.obj", obj("", "  f {0}/1/1 \\\n{1}/1/1\t{2}/1/1 # a/b\n")},
      {"part.obj", "\xEF\xBB\xBF" + obj()},
  }));
  CAPTURE(name, bytes);
  const ScratchFolder folder;
  folder.write(name, bytes);
  folder.write("part.bin", bytes_of(corners) + bytes_of(faces));
  const Robot robot = with_mesh(folder, name, "1 -2 1");
  CHECK(join(robot.warnings()).empty());
  const Bounds bounds = visual_bounds(robot, link_poses_at(robot.tree, {}));
  CHECK(glm::distance(bounds.low, {0, -4, 0}) < 1e-5);
  CHECK(glm::distance(bounds.high, {1, 0, 3}) < 1e-5);
  CHECK(volume_of(robot) == Approx(2));
  CHECK(robot.visuals.at(0).colour == glm::vec4(1, 0, 0, 1));
  CHECK(read_link_solids(robot)[0].solids.size() == 1);
  CHECK(robot.files.contains(folder / "part.bin") == (name == "part.gltf"));
}

TEST_CASE("A mesh keeps its own materials, and finds textures that its exporter misplaced") {
  const ScratchFolder folder;
  folder.write("meshes/part.obj", "mtllib part.mtl\n" + obj("vt 0 0\nusemtl blue\n") +
                                      "usemtl printed\nf 1/1 2/1 3/1\n");
  folder.write("meshes/part.mtl",
               "newmtl blue\nKd 0 0 1\nnewmtl printed\nmap_Kd C:\\Users\\me\\Skin.png\n");
  const Robot bare = with_mesh(folder, "meshes/part.obj");
  CHECK(bare.problems.at(0).kind == Kind::missing_file);

  const std::string skin =
      folder.write("materials/textures/skin.png", encode_png(Image{1, 1, {10, 20, 30, 255}}));
  const Robot robot = with_mesh(folder, "meshes/part.obj");
  CHECK(robot.visuals.at(0).colour == glm::vec4(0, 0, 1, 1));
  REQUIRE(robot.visuals.at(1).texture);
  CHECK(robot.visuals[1].texture->rgba[1] == 20);
  CHECK(robot.files == std::set<fs::path>{folder / "r.urdf", folder / "meshes/part.obj",
                                          folder / "meshes/part.mtl", skin});

  folder.write("meshes/part.ply", ply("comment TextureFile skin.png\n"));
  CHECK(with_mesh(folder, "meshes/part.ply").visuals.at(0).texture);
}

TEST_CASE("TIFF and TGA textures have the pixels that Pillow wrote") {
  const auto [name, width, height, channels] =
      GENERATE(table<std::string, int, int, int>({{"lzw.tif", 64, 48, 4},
                                                  {"plain.tif", 12, 5, 3},
                                                  {"runs.tga", 12, 5, 4},
                                                  {"plain.tga", 12, 5, 3}}));
  CAPTURE(name);
  std::vector<std::uint8_t> expected;
  for (int i = 0; i < 4 * width * height; ++i) {
    const int k = i % 4, x = i / 4 % width, y = i / 4 / width;
    const int level = x < 8 ? 60 * k + y : (x * x + 7) * (y * y + k + 3) * 31 % 257;
    expected.push_back(k < channels ? level % 256 : 255);
  }
  const std::string file = read_file(fixture("formats/" + name));
  CHECK(decode_texture(file)->width == width);
  CHECK(std::ranges::equal(decode_texture(file)->rgba, expected));
  CHECK_THROWS_AS(decode_texture(file.substr(0, file.size() / 2)), Error);
}

/// Two triangles, each with a colour of its own.
std::string painted_ply(std::string_view first, std::string_view second) {
  return formatted(
      "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\n"
      "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
      "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
      "0 0 0 {0}\n1 0 0 {0}\n0 1 0 {0}\n0 0 1 {1}\n1 0 1 {1}\n0 1 1 {1}\n3 0 1 2\n3 3 4 5\n",
      first, second);
}

TEST_CASE("Vertices' colours are drawn, and stand over the URDF's unless they are all one") {
  const ScratchFolder folder;
  folder.write("part.ply", painted_ply("0 51 255", "255 102 0"));
  const Robot robot = with_mesh(folder, "part.ply");
  REQUIRE(robot.visuals.size() == 2);
  for (const Shape& shape : robot.visuals) {
    const bool is_first = shape.vertices.at(0).position.z == 0;
    CHECK(glm::distance(shape.colour,
                        is_first ? glm::vec4(0, 0.2, 1, 1) : glm::vec4(1, 0.4, 0, 1)) < 1e-6);
  }
  folder.write("part.ply", painted_ply("192 192 192", "192 192 192"));
  CHECK(with_mesh(folder, "part.ply").visuals.at(0).colour == glm::vec4(1, 0, 0, 1));

  // glTF's are linear, and 0.214 is sRGB's half.
  folder.write("part.bin", bytes_of(corners) + bytes_of(faces) +
                               bytes_of(std::array<float, 12>{0, 0.214, 1, 0, 0.214, 1, 0, 0.214, 1,
                                                              0, 0.214, 1}));
  folder.write("part.gltf", gltf);
  folder.edit("part.gltf", R"("POSITION": 0)", R"("POSITION": 0, "COLOR_0": 2)");
  folder.edit("part.gltf", R"("SCALAR"})", R"("SCALAR"},
    {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 4, "type": "VEC3"})");
  for (int i = 0; i < 2; ++i)
    folder.edit("part.gltf", R"("byteLength": 96)", R"("byteLength": 144)");
  CHECK(glm::distance(read_mesh_file(folder / "part.gltf").parts.at(0).shape.colour,
                      glm::vec4(0, 0.5, 1, 1)) < 1e-3);
}

TEST_CASE("A text mesh's triangles are counted before it is parsed") {
  const ScratchFolder folder;
  std::string quads = obj();
  for (int i = 0; i < 50'000; ++i) quads += "f 1/1  2/2 3/3 4/4 # a b\r\n";
  CHECK(least_triangles(folder.write("a.obj", quads)) == 100'004);
  CHECK(least_triangles(folder.write("a.dae", collada("Z_UP"))) == 4);
  CHECK(least_triangles(folder.write("a.ply", ply())) == 4);

  folder.edit("a.dae", "triangles count=\"4\"", "triangles count=\"20000001\"");
  folder.edit("a.ply", "face 4", "face 20000001");
  for (const char* name : {"a.dae", "a.ply"})
    CHECK_THROWS_WITH(read_triangles(folder / name), says("more than 20000000 triangles"));
}

TEST_CASE("A mesh on which the importer would crash or fill the memory is refused") {
  const ScratchFolder folder;
  const auto cap = ResourceLimit::on_memory(rlim_t{1} << 30);
  folder.write("a.dae", collada("Z_UP"));
  folder.edit("a.dae", "<p>1 ", "<p>1.0 ");
  CHECK_THROWS_WITH(read_triangles(folder / "a.dae"), says("whole numbers"));
  folder.edit("a.dae", "stride=\"3\"", "stride=\"0\"");
  CHECK_THROWS_WITH(read_triangles(folder / "a.dae"), says("no stride"));
  const auto with_nodes = [&](const std::string& library) {
    folder.write("a.dae", collada("Z_UP"));
    folder.edit("a.dae", "<library_visual_scenes>",
                "<library_nodes>" + library + "</library_nodes><library_visual_scenes>");
    folder.edit("a.dae", "<scale>", R"(<instance_node url="#n"/><scale>)");
    return read_triangles(folder / "a.dae");
  };
  CHECK(with_nodes(R"(<node id="n"/>)").corners.size() == 4);
  CHECK_THROWS_WITH(with_nodes(""), says("holds itself"));
  std::string doubling, name = "n";
  for (; name.size() < 40; name += 'n') {
    doubling += formatted(
        R"(<node id="{0}"><instance_node url="#{0}n"/><instance_node url="#{0}n"/></node>)", name);
  }
  CHECK_THROWS_WITH(with_nodes(doubling), says("over 1000000 nodes"));
  CHECK_THROWS_WITH(read_triangles(folder.write("a.gltf", R"({"asset": {"version": "1.0"}})")),
                    says("no scene"));
  folder.write("a.ply", ply());
  folder.edit("a.ply", "vertex 4", "vertex 2000000000");
  CHECK_THROWS_WITH(read_triangles(folder / "a.ply"), says("its header says"));
}

TEST_CASE("Changed meshes are read or refused, and those that are read can be drawn", "[fuzz]") {
  const ScratchFolder folder;
  folder.write("part.bin", bytes_of(corners) + bytes_of(faces));
  folder.write("part.mtl", "newmtl blue\nKd 0 0 1\n");
  const auto read = [](const fs::path& path) {
    for (const auto& [shape, has_material] : read_mesh_file(path).parts) {
      const auto is_sound = [&](std::uint32_t index) {
        const Vertex& vertex = shape.vertices.at(index);
        return std::isfinite(glm::length(glm::dvec3(vertex.position))) &&
               std::abs(glm::length(vertex.normal) - 1) < 1e-3;
      };
      if (!std::ranges::all_of(shape.indices, is_sound)) FAIL_CHECK("A vertex is not sound.");
    }
    auto [vertices, triangles] = read_triangles(path);
    const Mesh mesh(std::move(vertices), std::move(triangles));
  };
  const std::map<std::string, std::string> meshes{
      {"part.obj",
       "mtllib part.mtl\n" + obj("vt 0 0\nvn 0 0 1\nusemtl blue\n", "f {}/1/1 \\\n{}/2/1 {}//1\n")},
      {"part.stl", binary_stl()},
      {"part.ply", painted_ply("0 51 255", "255 102 0")},
      {"part.dae", collada("Z_UP")},
      {"part.gltf", std::string(gltf)}};
  for (const auto& [name, bytes] : meshes) fuzz(folder.write(name, bytes), read);
}

TEST_CASE("Changed textures are read or refused", "[fuzz]") {
  const ScratchFolder folder;
  for (const std::string name : {"lzw.tif", "plain.tif", "runs.tga", "plain.tga"}) {
    fuzz(folder.write(name, read_file(fixture("formats/" + name))), [](const fs::path& path) {
      const auto image = decode_texture(read_file(path));
      if (image->rgba.size() != size_t{4} * image->width * image->height)
        FAIL_CHECK("Its pixels are not those of its size.");
    });
  }
}

TEST_CASE("A link that has lost all its visuals is drawn by its collision shapes, in amber") {
  const ScratchFolder folder;
  folder.write("hull.obj", obj());
  const std::string shapes = red_visual("<mesh filename='lost.stl'/>") + R"(
    <collision><origin xyz="0 0 -5"/><geometry><box size="1 2 4"/></geometry></collision>
    <collision><geometry><mesh filename="hull.obj" scale="2 1 -1"/></geometry></collision>)";
  const Robot robot = load_robot(folder.write(
      "r.urdf", "<robot><link name='base'/>" + joint("j", "base", "", shapes) + "</robot>"));
  CHECK(volume_of(robot) == Approx(8 + 2));
  CHECK(visual_bounds(robot, link_poses_at(robot.tree, robot.home)).low.z == Approx(-7));
  CHECK(std::ranges::count(robot.visuals, stand_in_colour, &Shape::colour) == 2);
  CHECK_THAT(robot.warnings().at(0), says("lost.stl is not drawn") && says("amber"));
}

TEST_CASE("A faulty collision shape does not keep a robot with no visuals from opening") {
  const Robot robot = with_joints(
      joint("j", "base", "", "<collision><geometry><box size='1 2'/></geometry></collision>"));
  CHECK_THAT(read_link_solids(robot).at(1).problem, says("needs 3 numbers"));
}

TEST_CASE("A visual that cannot be drawn is its link's problem, and the others are drawn") {
  const auto [geometry, kind, word] = GENERATE(table<std::string, Kind, std::string>({
      {"<mesh filename='lost.stl'/>", Kind::missing_file, "Looked in: "},
      {"<mesh filename='cut.stl'/>", Kind::unreadable_file, "cut.stl"},
      {"<mesh filename='bare.dae'/>", Kind::unreadable_file, "bare.dae"},
      {"<mesh filename='ftp:///part.stl'/>", Kind::unreadable_file, "only local files"},
      {"<cone/>", Kind::shape, "cone"},
  }));
  const ScratchFolder folder;
  folder.write("cut.stl", binary_stl().substr(0, 100));
  folder.write("bare.dae", "<COLLADA version='1.4.1'/>");
  const std::string visuals = red_visual(geometry) + red_visual("<box size='1 2 3'/>") +
                              red_visual("<capsule radius='0.5' length='2'/>");
  const Robot robot = load_robot(folder.write(
      "r.urdf", "<robot><link name='base'/>" + joint("j", "base", "", visuals) + "</robot>"));
  CHECK(volume_of(robot) == Approx(6 + std::numbers::pi * (0.5 + 1. / 6)).epsilon(0.01));
  CHECK((robot.problems.at(0).kind == kind && robot.problems[0].link == 1));
  CHECK_THAT(robot.warnings().at(0), says(word) && says("j_link"));
}

TEST_CASE("Files are found by every kind of name") {
  const ScratchFolder folder;
  folder.write("src/kit-main/package.xml", "<package><name> kit </name></package>");
  folder.write("src/vendor/tools/hand-2/package.xml", "<package><name>hand</name></package>");
  const std::string own = folder.write("src/kit-main/meshes/a b.stl", "");
  const std::string hands = folder.write("src/vendor/tools/hand-2/meshes/a b.stl", "");
  const ResourceFinder finder(folder / "src/kit-main/urdf/r.urdf", {});
  folder.write("src/kit-main/urdf/r.urdf", "");

  for (const std::string& name : std::vector<std::string>{
           "package://kit/meshes/a b.stl", "package:///kit//meshes/a%20b.stl",
           "model://kit-main/meshes/a b.stl", "file://$(find kit)/meshes/a b.stl", "file://" + own,
           "file://localhost" + own, own, " ..\\Meshes\\A B.STL", "meshes/a b.stl",
           "file:///home/author/kit/meshes/a b.stl", "C:\\robots\\kit\\meshes\\a b.stl"}) {
    CAPTURE(name);
    CHECK(fs::equivalent(finder.find(name), own));
  }
  CHECK(finder.find("package://hand/meshes/a b.stl") == hands);
  const std::string shell = folder.write("src/kit-main/meshes/long/visual/c.stl", "");
  const auto find_shell = [&] {
    return ResourceFinder(folder / "src/kit-main/urdf/r.urdf", {}).find("package://visual/c.stl");
  };
  CHECK(find_shell() == shell);
  folder.write("src/kit-main/meshes/short/visual/c.stl", "");
  CHECK_THROWS_AS(find_shell(), NotFound);
  CHECK_THROWS_WITH(finder.find("package://foot/meshes/a b.stl"),
                    says("'foot'") && says(folder / "src/kit-main/urdf") && says("--package-path"));
}

TEST_CASE("Packages are found through ROS's variables, or any folder that the user points to") {
  const ScratchFolder folder;
  const std::string urdf = folder.write("mine/r.urdf", "");
  const std::string mesh = folder.write("opt/share/kit/meshes/a.stl", "");
  const std::string name = "package://kit/meshes/a.stl";
  CHECK_THROWS_AS(ResourceFinder(urdf, {}).find(name), NotFound);
  for (const char* own : {"package://renamed/r.urdf", "package://drake/models/mine/r.urdf"})
    CHECK(ResourceFinder(urdf, {}).find(own) == urdf);
  for (const char* given : {"opt/share", "opt/share/kit/", "opt/share/kit/meshes"})
    CHECK(ResourceFinder(urdf, {folder / given}).find(name) == mesh);
  CHECK(ResourceFinder(urdf, {folder / "opt/share/kit/meshes"}).find("../stl/a.stl") == mesh);

  folder.write("opt/share/kit/package.xml", "<package><name>kit</name></package>");
  for (const char* variable : {"ROS_PACKAGE_PATH", "AMENT_PREFIX_PATH"}) {
    setenv(variable, (folder / "none" + ":" + folder / "opt").c_str(), 1);
    const ResourceFinder finder(urdf, {});
    unsetenv(variable);
    CHECK(finder.find(name) == mesh);
  }
}

TEST_CASE("Joints go depth first in file order, and followers reach their leader through chains") {
  const Robot robot = with_joints(
      joint("tip", "z_link", "<mimic joint='middle' multiplier='3' offset='1'/>") +
      joint("middle", "a_link", "<mimic joint='z' multiplier='-2' offset='0.5'/>") +
      joint("z", "base") + joint("a", "base", "<mimic joint='absent'/>") + joint("m", "z_link"));
  const std::vector<Link>& links = robot.tree.links;
  CHECK(join(links, &Link::name) == "base, z_link, tip_link, m_link, a_link, middle_link");
  CHECK(robot.tree.velocity_count == 3);
  CHECK(links[1].joint.axis == glm::dvec3(1, 0, 0));
  const Mimic tip = links[2].joint.mimic.value_or(Mimic{});
  CHECK((tip.leader == 1 && tip.multiplier == -6 && tip.offset == 2.5));
  CHECK((robot.problems.at(0).kind == Kind::joint && robot.problems[0].link == 4));

  CHECK_THROWS_WITH(with_joints(joint("a", "base", "<mimic joint='b'/>") +
                                joint("b", "base", "<mimic joint='a'/>")),
                    says("cycle"));
  CHECK_THROWS_WITH(with_joints(joint("a", "b_link") + joint("b", "a_link")), says("loop"));
}

TEST_CASE("A URDF may leave the world undefined, and may have calls that xacro left in it") {
  const Robot robot = load_robot(ScratchFolder().write(
      "r.urdf", "<robot>" + joint("a", "world", "", "<xacro:grey/><xacro:grey/>") + "</robot>"));
  CHECK(join(robot.tree.links, &Link::name) == "world, a_link");
  CHECK(std::ranges::count(robot.problems, Kind::other_file, &ModelProblem::kind) == 1);
  CHECK_THAT(robot.warnings().at(0), says("link 'a_link': <xacro:grey> is left out"));
}

TEST_CASE("Faults of inertia and limits are their links' problems, and inertia stays as written") {
  const std::string flywheel =
      "<inertial><mass value='2'/><inertia ixx='5' iyy='1' izz='1'/></inertial>";
  const Robot robot = with_joints(joint("a", "base", "<limit lower='1' upper='-2'/>", flywheel) +
                                  joint("b", "a_link", "", flywheel) + joint("c", "b_link"));
  std::vector<std::pair<Kind, int>> found;
  found.reserve(robot.problems.size());
  for (const ModelProblem& problem : robot.problems) found.emplace_back(problem.kind, problem.link);
  CHECK(found == decltype(found){{Kind::limits, 1},
                                 {Kind::impossible_inertia, 1},
                                 {Kind::impossible_inertia, 2},
                                 {Kind::absent_inertia, 3}});
  CHECK_THAT(robot.warnings().at(1), says("Links: a_link, b_link."));
  CHECK(robot.tree.links[1].inertial.inertia[0][0] == 5);
  CHECK(robot.limits[0] == Limits{.lower = -2, .upper = 1});
}

}  // namespace
}  // namespace kinescope::test
