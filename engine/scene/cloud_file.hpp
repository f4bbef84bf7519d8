#pragma once

#include <glm/vec3.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace kinescope {

/// The finite points of a PLY, PCD, text or .npy file. None if it is a mesh's file. Throws Error,
/// which lacks the file's name.
std::optional<std::vector<glm::vec3>> read_cloud(const std::filesystem::path& path);

}  // namespace kinescope
