#pragma once

#include <filesystem>

namespace kinescope {

std::filesystem::path home_folder();

/// Holds `assets`, `fonts` and `example-robot-data`. KINESCOPE_SHARE_DIR overrides it.
std::filesystem::path share_folder();

/// Kinescope's XDG folders, which may not exist yet.
std::filesystem::path cache_folder();
std::filesystem::path state_folder();

}  // namespace kinescope
