#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kinescope {

/// None if it is absent or damaged.
std::optional<std::string> read_cached(const std::filesystem::path& path);
/// A cache that cannot be written is no fault.
void write_cached(const std::filesystem::path& path, const std::string& bytes);

}  // namespace kinescope
