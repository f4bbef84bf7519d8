#pragma once

#include "engine/io/pipeline.hpp"

namespace kinescope::formats {

enum class YamlEvent { map, list, end, scalar };

/// `text` is a key's or a value's.
using YamlListener = std::function<void(YamlEvent event, std::string_view text, size_t line)>;

/// Parses YAML with libyaml. Throws Error, naming the line, and adds that to the listener's too.
void feed_yaml(const std::filesystem::path& path, const TextBlock& block,
               const YamlListener& listener);

}  // namespace kinescope::formats
