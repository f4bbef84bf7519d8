#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

#include "engine/workspace/json_field.hpp"

namespace kinescope {

/// Relative to a folder, or with none absolute. An empty path is null.
nlohmann::ordered_json path_json(const std::filesystem::path& path,
                                 const std::filesystem::path& folder);
std::filesystem::path path_in(const JsonField& field, const std::filesystem::path& folder);

}  // namespace kinescope
