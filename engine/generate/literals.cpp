#include "engine/generate/literals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::generate {
namespace {

/// C++'s keywords, and likely names that the usual headers and compilers have taken.
constexpr std::string_view taken_names =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq "
    "abs assert clock cos div errno exit exp floor free gamma index j0 j1 jn link linux log main "
    "max min nan norm pipe pow rand random read round select signal sin sqrt std system tan time "
    "unix write y0 y1 yn";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_plain(char letter) {
  return is_digit(letter) || is_upper(letter) || (letter >= 'a' && letter <= 'z');
}

bool is_taken(std::string_view name) { return std::ranges::count(split(taken_names), name) > 0; }

template <class Real>
std::string literal_of(Real value, std::string_view suffix) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  std::string text = formatted("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text.append(suffix);
}

/// Of the character that the text starts with. Zero if that is not UTF-8, or may break a line or
/// turn its direction.
size_t printable_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return first >= ' ' && first != 0x7f ? 1 : 0;
  const size_t length = std::countl_one(first);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = first & 0x7fU >> length;
  for (const unsigned char next : text.substr(1, length - 1)) {
    if (next >> 6 != 2) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  const auto is_in = [&](char32_t low, char32_t high) { return code >= low && code <= high; };
  const char32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool is_text = is_in(least, 0x10ffff) && !is_in(0xd800, 0xdfff) && !is_in(0x2000, 0x206f);
  return is_text ? length : 0;
}

}  // namespace

std::string literal(float value) { return literal_of(value, "f"); }
std::string literal(double value) { return literal_of(value, ""); }

std::string literal(double value, Precision precision) {
  return precision == Precision::f64 ? literal(value) : literal(static_cast<float>(value));
}

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  while (!text.empty()) {
    const size_t length = printable_length(text);
    const char first = text[0];
    if (length == 0) {
      result += formatted("\\{:03o}", static_cast<unsigned char>(first));
    } else {
      // Two question marks may begin a trigraph.
      if (first == '"' || first == '\\' || (first == '?' && result.back() == '?')) result += '\\';
      result += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result + '"';
}

std::string function_name(std::string operation) {
  std::ranges::replace(operation, '-', '_');
  return operation;
}

std::string namespace_for(std::string_view robot_name) {
  std::string words(robot_name);
  for (char& letter : words)
    letter = is_upper(letter) ? static_cast<char>(letter | 0x20) : is_plain(letter) ? letter : ' ';
  std::string name = join(split(words), {}, "_");
  if (name.empty()) return "robot";
  return is_digit(name[0]) || is_taken(name) ? "robot_" + name : name;
}

void check_namespace(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, ":");
  const auto is_name = [](std::string_view part) {
    return !is_digit(part[0]) && !is_taken(part) &&
           std::ranges::all_of(part, [](char letter) { return is_plain(letter) || letter == '_'; });
  };
  if (parts.empty() || join(parts, {}, "::") != name || !std::ranges::all_of(parts, is_name)) {
    throw Error(
        "{} cannot be a namespace. Give a name such as arm or cell::left, which neither C++ nor "
        "its library has taken.",
        string_literal(name));
  }
}

}  // namespace kinescope::generate
