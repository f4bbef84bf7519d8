#include "engine/generate/execution_space.hpp"

#include <algorithm>

#include "engine/io/text.hpp"

namespace kinescope::generate {
namespace {

constexpr std::string_view kernel_heading = "extern \"C\" __global__";

std::string without_comments(std::string_view source) {
  std::string text;
  for (std::string_view line : split(source, "\n")) {
    line = line.substr(0, line.find("//"));
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (!line.empty()) text.append(line) += '\n';
  }
  return text;
}

/// Up to the end of the first `open` and what it encloses.
size_t length_through(std::string_view text, char open, char close) {
  size_t end = text.find(open) + 1;
  for (int depth = 1; depth > 0; ++end)
    depth += text.at(end) == open ? 1 : text[end] == close ? -1 : 0;
  return end;
}

}  // namespace

std::string with_execution_space(std::string_view source, std::string_view space,
                                 std::string_view kernel) {
  const std::string bare = without_comments(source);
  std::string_view rest = bare;
  std::string text;
  const auto pass = [&](size_t length) {
    text += rest.substr(0, length);
    rest.remove_prefix(std::min(length, rest.size()));
  };
  const auto starts_with = [&](auto... words) { return (rest.starts_with(words) || ...); };

  // Each turn takes a declaration, or a piece of one, outside any function.
  for (pass(rest.find_first_not_of(" \n")); !rest.empty(); pass(rest.find_first_not_of(" \n"))) {
    const size_t end = rest.find_first_of("{;");
    if (starts_with("#", "public:", "private:")) {
      pass(rest.find('\n'));
    } else if (starts_with("template <")) {
      pass(length_through(rest, '<', '>'));
    } else if (starts_with("struct ", "class ", "}")) {
      pass(end + 1);
    } else {
      const std::string_view heading = trim(rest.substr(0, end));
      const bool has_braces = rest.at(end) == '{';
      if (starts_with(kernel_heading)) {
        rest.remove_prefix(kernel_heading.size());
        text += kernel;
      } else if (has_braces && heading.find('(') != std::string::npos && !heading.ends_with('=')) {
        text.append(space) += ' ';
      } else if (starts_with("constexpr Real ", "constexpr Contact ")) {
        text += "KINESCOPE_CONSTANT ";
      }
      pass(has_braces ? length_through(rest, '{', '}') : end + 1);
    }
  }
  return text;
}

}  // namespace kinescope::generate
