#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/robot/shape.hpp"

namespace kinescope {

struct MeshPart {
  Shape shape;
  bool has_material = false;  ///< The file gives its look, which then stands over the URDF's.
};

struct MeshFile {
  std::vector<MeshPart> parts;  ///< One for each material.
  std::vector<std::string> warnings;
};

/// Reads STL, COLLADA, OBJ, PLY or glTF, in metres where the format has units. Throws Error.
MeshFile read_mesh_file(const std::filesystem::path& path);

/// A surface with no look, anticlockwise seen from outside.
struct Triangles {
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> corners;
};

/// All of the same file's parts as one, in the same coordinates, with equal vertices shared.
Triangles read_triangles(const std::filesystem::path& path);

}  // namespace kinescope
