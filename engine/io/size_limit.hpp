#pragma once

#include <filesystem>
#include <string>

namespace kinescope {

inline constexpr double most_xml_bytes = 20e6;
/// A binary STL of this size has the most triangles that a mesh may.
inline constexpr double most_mesh_bytes = 1e9;

/// Throws Error, before a byte is read, if the file is larger than that. `kind` is such as "a
/// mesh".
void check_file_size(const std::filesystem::path& path, double most_bytes, std::string_view kind);

/// read_file, after that check.
std::string read_file(const std::filesystem::path& path, double most_bytes, std::string_view kind);

}  // namespace kinescope
