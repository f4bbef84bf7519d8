#pragma once

#include <filesystem>
#include <span>

#include "kernels/runtime/profiler.hpp"

namespace kinescope {

/// Throws Error unless the path ends in .json and its folder exists.
void check_trace_path(const std::filesystem::path& path);

/// In the Trace Event Format, which Perfetto opens. Each lane is a thread.
void write_trace(const std::filesystem::path& path, std::span<const profiler::Event> events);

}  // namespace kinescope
