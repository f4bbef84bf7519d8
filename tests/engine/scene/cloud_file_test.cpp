#include <catch2/generators/catch_generators.hpp>

#include "engine/io/bytes.hpp"
#include "engine/io/npy.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/formatted.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using namespace std::string_literals;

template <class... Plain>
std::string bytes_of(const Plain&... values) {
  std::string bytes;
  append_bytes(bytes, values...);
  return bytes;
}

std::string big_endian(std::initializer_list<double> values) {
  std::string bytes;
  for (const double value : values) {
    const std::string little = bytes_of(value);
    bytes.append(little.rbegin(), little.rend());
  }
  return bytes;
}

std::string ply(const char* format, const char* type, const std::string& rest) {
  return formatted(
      "ply\nformat {0} 1.0\ncomment by hand\nelement vertex 3\nproperty {1} x\nproperty {1} y\n"
      "property {1} z\n{2}",
      format, type, rest);
}

std::string pcd(const char* data, const std::string& body) {
  return formatted(
      "# .PCD v0.7\nVERSION 0.7\nFIELDS label x y z\nSIZE 1 4 4 4\nTYPE U F F F\nCOUNT 2 1 1 1\n"
      "WIDTH 1\nHEIGHT 3\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 3\nDATA {}\n{}",
      data, body);
}

/// Two copies overlap what they write, and one of those is long.
std::string compressed_pcd() {
  const std::string packed = "\x00\x07\x60\x00"s + '\x07' + bytes_of(1.5F, NAN) + '\x07' +
                             bytes_of(0.F, -2.F) + "\x03"s + bytes_of(NAN) + '\x0B' +
                             bytes_of(0.25F, 3.F, NAN) + '\x00' + '\x00' + "\x20\x00"s;
  return pcd("binary_compressed", bytes_of(static_cast<int>(packed.size()), 42) + packed);
}

const std::string ascii_ply =
    ply("ascii", "float", "end_header\n1.5 -2 3\nnan nan nan\n0 0.25 0\n");
const std::string faced_ply =
    ply("ascii", "float",
        "element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n"
        "3 0 1 2\n3 2 1 0\n");
const std::string facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

TEST_CASE("A cloud reads the same from each kind of file, without its NaN points") {
  const std::string nothing = bytes_of(NAN, NAN, NAN);
  const auto [name, bytes] = GENERATE_COPY(table<std::string, std::string>({
      {"a.ply", ascii_ply},
      {"a.PLY", ply("ascii", "float",
                    "property uchar red\r\nelement face 0\r\nproperty list uchar int vertex_indices"
                    "\r\nend_header\r\n1.5\t-2  3 9 \r\ninf 0 0 9\r\n0 .25 0 9")},
      {"a.ply", ply("binary_little_endian", "float", "property uchar red\nend_header\n") +
                    bytes_of(1.5F, -2.F, 3.F, 'r') + nothing + 'r' +
                    bytes_of(0.F, 0.25F, 0.F, 'r')},
      {"a.ply", ply("binary_big_endian", "double", "end_header\n") +
                    big_endian({1.5, -2, 3, NAN, NAN, NAN, 0, 0.25, 0})},
      {"a.pcd", pcd("ascii", "7 7 1.5 -2 3\n7 7 nan nan nan\n7 7 0 0.25 0\n")},
      {"a.pcd", pcd("binary", "77" + bytes_of(1.5F, -2.F, 3.F) + "77" + nothing + "77" +
                                  bytes_of(0.F, 0.25F, 0.F))},
      {"a.pcd", compressed_pcd()},
      {"a.npy",
       npy_preamble("<f8", std::array<size_t, 2>{2, 3}) + bytes_of(1.5, -2.0, 3.0, 0.0, 0.25, 0.0)},
      {"a.xyz", "# A scan\n  1.5 -2 3 255 0 0\nNaN NaN NaN 0 0 0\n\n0 2.5e-1 0 255 0 0\n"},
      {"a.xyz", "1,5 -2,0 3,0\n0,0 0,25 0,0\n"},
      {"a.csv", "1.5, -2, +3\r0, 0.25, 0"},
      {"a.csv",
       "\xEF\xBB\xBFScan of 2024\r\nid;Z (m);\"X\";y\r\nA;3;1,5;-2\r\n;;;\r\nB;0;0;0,25\r\n"},
      {"a.xyz", "# z x y\n3 1.5 -2\n0 0 0.25\n"},
  }));
  CAPTURE(name, bytes);
  const ScratchFolder folder;
  const SceneObject object = read_scene_object(folder.write(name, bytes));
  CHECK((object.name == "a" && object.source == folder / name));
  CHECK((object.solids.at(0).form == Form::cloud && object.solids[0].radius == 0.005));
  CHECK(object.solids[0].mesh->vertices() == std::vector<glm::vec3>{{1.5, -2, 3}, {0, 0.25, 0}});
}

TEST_CASE("A file with faces is a mesh, not a cloud") {
  const ScratchFolder folder;
  const Solid solid = read_scene_object(folder.write("a.ply", faced_ply)).solids.at(0);
  CHECK((solid.form == Form::mesh && solid.mesh->triangles().size() == 2));
  CHECK(read_scene_object(folder.write("a.stl", "solid a\n" + facet + "endsolid a\n"))
            .solids.at(0)
            .form == Form::mesh);
}

TEST_CASE("A cloud or a mesh that is damaged is refused, and loses nothing in silence") {
  const auto cut = [](const std::string& text, size_t count) {
    return text.substr(0, text.size() - count);
  };
  const auto [name, bytes, message] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"a.ply", cut(ascii_ply, 9), "it ends after 2 of its 3 points"},
      {"a.ply", ascii_ply + "1 1 1\n", "line 12: it has more than"},
      {"a.ply", ply("binary_little_endian", "float", "end_header\n1234"), "it ends after 0"},
      {"a.ply", ply("ascii", "half", "end_header\n"), "line 5: 'half'"},
      {"a.ply", ply("ascii", "float", ""), "end_header"},
      {"a.ply", "ply\nformat ascii 1.0\nelement vertex 99999999999\nend_header\n", "20000000"},
      {"a.ply", cut(faced_ply, 8), "it ends"},
      {"a.stl", "solid a\n" + facet + cut(facet, 40), "it ends"},
      {"a.pcd", pcd("ascii", "7 7 1 2 3\n7 7 1 2\n"), "line 13: it has 4 values"},
      {"a.pcd", cut(compressed_pcd(), 1), "damaged"},
      {"a.pcd", "FIELDS u v\nPOINTS 1\nDATA ascii\n1 2\n", "no 'x', only: u, v"},
      {"a.npy", npy_preamble("<f8", std::array<size_t, 2>{3, 2}), "(3, 2)"},
      {"a.npy", npy_preamble("<f8", std::array<size_t, 2>{2, 3}), "ends early"},
      {"a.xyz", "1 two 3\n4 5 6\n", "line 1: 'two'"},
      {"a.xyz", "1 2\n4 5 6\n", "line 1"},
      {"a.xyz", "1 2 3\n4 5\n", "line 2"},
      {"a.xyz", "1 2 3\n4 5 1e300\n", "huge"},
      {"a.xyz", "nan nan nan\n", "no points"},
      {"a.csv", "time,a/position,b/position\n0,1,2\n", "no x, y and z"},
      {"a.csv", "x (mm),y (mm),z (mm)\n0,1,2\n", "in metres"},
      {"a.csv", ",0,1,2\n0,1.5,2.5,3.5\n", "line 1"},
      {"a.csv", "x,y,z\n1,2,3\n#N/A,2,3\n", "line 3: '#N/A'"},
      {"a.csv", "", "no points"},
      {"a.step", "", ".stl"},
  }));
  CAPTURE(bytes);
  CHECK_THROWS_WITH(read_scene_object(ScratchFolder().write(name, bytes)),
                    says(name) && says(message));
}

}  // namespace
}  // namespace kinescope::test
