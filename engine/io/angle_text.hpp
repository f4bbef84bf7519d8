#pragma once

#include <glm/trigonometric.hpp>

#include "engine/io/text.hpp"

namespace kinescope {

/// The radians of a word such as "60deg". None for any other word.
inline std::optional<double> parse_degrees(std::string_view word) {
  word = trim(word);
  if (!word.ends_with("deg")) return std::nullopt;
  const std::optional<double> degrees = parse_number(word.substr(0, word.size() - 3));
  return degrees ? std::optional(glm::radians(*degrees)) : std::nullopt;
}

}  // namespace kinescope
