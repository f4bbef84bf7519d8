#include "engine/io/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/io/text.hpp"

namespace kinescope {

void append_number(std::string& text, double value) {
  std::array<char, 32> digits;
  // Adding zero avoids "-0".
  const char* end = std::to_chars(digits.begin(), digits.end(), value + 0.0).ptr;
  text.append(digits.data(), end - digits.data());
}

void append_real(std::string& text, double value) {
  if (!std::isfinite(value)) {
    text += "null";
    return;
  }
  const size_t first = text.size();
  append_number(text, value);
  if (text.find('.', first) == std::string::npos)
    text.insert(std::min(text.find('e', first), text.size()), ".0");
}

std::optional<double> parse_reading(std::string_view word) {
  if (word.empty()) return NAN;
  double value = 0;
  if (const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
      error != std::errc{} || end != word.end()) {
    static const auto missing = split("null none na n/a #n/a .nan ~");
    if (std::ranges::count(missing, lowered(word)) > 0) return NAN;
    value = parse_number(word).value_or(INFINITY);
  }
  return std::isinf(value) ? std::nullopt : std::optional(value);
}

long double precise_stamp(std::string_view word, double value) {
  long double precise = value;
  if (value > 1e6) std::from_chars(word.begin(), word.end(), precise);
  // Rounding twice must not change it.
  return static_cast<double>(precise) == value ? precise : value;
}

double widened(float value) {
  std::array<char, 32> digits;
  double wide = value;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  return wide;
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

}  // namespace kinescope
