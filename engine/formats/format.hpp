#pragma once

#include "engine/formats/outgoing.hpp"
#include "engine/formats/readings.hpp"

namespace kinescope::formats {

struct Format {
  std::string_view extension;
  void (*write)(Outgoing&);
  Readings (*read)(const Incoming&) = nullptr;
  bool has_meshes = false;
};

std::vector<std::string> extensions(bool only_readable);

/// By extension. Null for any other.
const Format* find_format(const std::filesystem::path& path);

/// Reads a file by its extension, and tidies what it says. Any other extension is taken for CSV.
Readings read_readings(const Incoming& in);

}  // namespace kinescope::formats
