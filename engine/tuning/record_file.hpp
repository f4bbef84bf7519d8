#pragma once

#include "engine/tuning/record.hpp"

namespace kinescope {

/// Throws Error unless `export_records` knows the path's extension, and its folder exists.
void check_record_format(const std::filesystem::path& path);

/// As CSV, or as Kernel Tuner's T4 results for a .json.
void export_records(const std::filesystem::path& path, std::span<const TuningRecord> records);

}  // namespace kinescope
