#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/robot/robot.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

struct MeshPart {
  Shape shape;
  bool has_material = false;  ///< The file gives its look, which then stands over the URDF's.
};

struct MeshFile {
  std::vector<MeshPart> parts;            ///< One for each material.
  std::vector<ModelProblem> problems;     ///< Of its textures.
  std::set<std::filesystem::path> files;  ///< It, and those that it names.
};

/// Reads STL, COLLADA, OBJ, PLY or glTF, in metres where the format has units. Throws Error.
MeshFile read_mesh_file(const std::filesystem::path& path,
                        std::vector<std::filesystem::path> package_paths = {});

/// A PNG, JPEG, TIFF or TGA file's bytes. Throws Error.
std::shared_ptr<const Image> decode_texture(std::string_view file);

/// Of what stands in for a link none of whose visuals can be drawn.
inline constexpr glm::vec4 stand_in_colour{1, 0.62F, 0.12F, 1};

/// That `subject` is not drawn, because of what finding or reading it threw.
ModelProblem not_drawn(const std::string& subject, const Error& error);

/// A surface with no look, anticlockwise seen from outside.
struct Triangles {
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> corners;
};

/// All of the same file's parts as one, in the same coordinates, with equal vertices shared.
Triangles read_triangles(const std::filesystem::path& path);

}  // namespace kinescope
