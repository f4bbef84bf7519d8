#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kinescope {

/// The pieces between runs of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t\r\n");

std::string_view trim(std::string_view text);

/// NAME=VALUE, with both trimmed. The name may hold an equals sign. With none, the value is empty.
std::pair<std::string_view, std::string_view> name_and_value(std::string_view pair);

/// A number in any locale, "+.5" and "inf" included. None for anything else, and for NaN.
std::optional<double> parse_number(std::string_view word);

/// "a, b, c", of what `text_of` gives for each item.
template <class Range, class TextOf = std::identity>
std::string join(const Range& items, TextOf text_of = {}, std::string_view separator = ", ") {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(std::invoke(text_of, item));
    before = separator;
  }
  return text;
}

}  // namespace kinescope
