#include "engine/io/text.hpp"

#include <charconv>
#include <cmath>

namespace kinescope {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t first = text.find_first_not_of(separators); first < text.size();) {
    const size_t end = text.find_first_of(separators, first);
    pieces.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  return first < text.size() ? text.substr(first, text.find_last_not_of(blanks) + 1 - first) : "";
}

std::pair<std::string_view, std::string_view> name_and_value(std::string_view pair) {
  const size_t equals = pair.rfind('=');
  return {trim(pair.substr(0, equals)), equals < pair.size() ? trim(pair.substr(equals + 1)) : ""};
}

std::optional<double> parse_number(std::string_view word) {
  word = trim(word);
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc{} || end != word.end() || std::isnan(value)) return std::nullopt;
  return value;
}

}  // namespace kinescope
