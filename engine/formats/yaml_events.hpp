#pragma once

#include "engine/formats/document.hpp"
#include "engine/io/pipeline.hpp"

namespace kinescope::formats {

/// Parses YAML for `document`, with libyaml. Throws Error, naming the line.
void feed_yaml(const std::filesystem::path& path, const TextBlock& block, DocumentReader& document);

}  // namespace kinescope::formats
