#pragma once

#include <filesystem>

namespace kinescope {

/// Throws Error at the faults in a mesh's file on which assimp would crash, or fill the memory.
void check_safe_to_import(const std::filesystem::path& path);

}  // namespace kinescope
