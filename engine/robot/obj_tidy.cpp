#include "engine/robot/obj_tidy.hpp"

#include <algorithm>
#include <charconv>

#include "engine/io/text.hpp"

namespace kinescope {
namespace {

bool is_statement(std::string_view line, std::string_view keyword) {
  return line.substr(0, line.find_first_of(" \t")) == keyword;
}

/// "7/3/5" becomes "7/3", or "7".
std::string_view tidy_corner(std::string_view corner, int uv_count) {
  const size_t slash = corner.find('/');
  if (slash == std::string_view::npos) return corner;
  int uv = 0;
  const char* end =
      std::from_chars(corner.data() + slash + 1, corner.data() + corner.size(), uv).ptr;
  const bool exists = uv != 0 && uv >= -uv_count && uv <= uv_count;
  return corner.substr(0, exists ? end - corner.data() : slash);
}

}  // namespace

std::string tidy_obj(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines = split(text, "\r\n");
  std::ranges::transform(lines, lines.begin(), trim);
  const int uv_count =
      std::ranges::count_if(lines, [](std::string_view line) { return is_statement(line, "vt"); });

  std::string tidy;
  tidy.reserve(text.size());
  bool continues_face = false;
  for (const std::string_view line : lines) {
    if (continues_face || is_statement(line, "f")) {
      continues_face = line.ends_with('\\');
      for (const std::string_view word : split(line.substr(0, line.find('#')), " \t\\"))
        tidy.append(tidy_corner(word, uv_count)) += ' ';
      if (!continues_face) tidy += '\n';
    } else if (!is_statement(line, "vn")) {
      tidy.append(line) += '\n';
    }
  }
  return tidy;
}

}  // namespace kinescope
