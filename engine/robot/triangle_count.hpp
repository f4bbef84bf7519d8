#pragma once

#include <filesystem>

namespace kinescope {

/// How many triangles an OBJ, COLLADA or PLY file has at least, found at the speed of reading it.
/// Zero for other files.
double least_triangles(const std::filesystem::path& path);

/// Throws Error if a mesh may not have so many.
void check_triangle_count(double count);

}  // namespace kinescope
