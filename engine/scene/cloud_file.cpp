#include "engine/scene/cloud_file.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

#include "engine/io/files.hpp"
#include "engine/io/npy.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"
#include "engine/scene/point_table.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

void check_count(size_t points) {
  if (points > Mesh::most_elements)
    throw Error("it has over {} points. Thin them", Mesh::most_elements);
}

Points read_npy(std::string_view file) {
  const auto take = [&](size_t size) {
    if (size > file.size()) throw Error("it ends early. Save it again");
    return std::exchange(file, file.substr(size)).substr(0, size);
  };
  const NpyHeader header = read_npy_header([&](size_t size) { return std::string(take(size)); });
  // An organised cloud has rows and columns of points.
  if (header.shape.size() < 2 || header.shape.back() != 3 || header.kind() == 'c') {
    throw Error("its shape is {}. Save real numbers as (N, 3)", shape_text(header.shape));
  }
  check_count(byte_count(header.shape, 1) / 3);
  const std::string_view bytes = take(byte_count(header.shape, header.element_bytes()));
  Buffer data(Memory::pageable, bytes.size());
  bytes.copy(reinterpret_cast<char*>(data.data()), bytes.size());
  const Array array = decode_npy_numbers(header, std::move(data)).converted_to(Precision::f32);
  const std::span<glm::vec3> points(reinterpret_cast<glm::vec3*>(array.data()), array.size() / 3);
  return {points.begin(), points.end()};
}

/// How a text file sets out its points.
struct ColumnLayout {
  char separator = ',';
  std::array<size_t, 3> columns{0, 1, 2};
  size_t width = 0;
  size_t line = 0;           ///< The first that may have a point.
  double share = 1;          ///< Of that one's cells, which are numbers.
  size_t other_heading = 0;  ///< The line of one that has other names, if there is one.
};

/// The columns of a heading that has x, y and z, as "X", "//x" or "x (m)".
std::optional<ColumnLayout> heading_in(const CsvRows& rows, char separator) {
  std::vector<std::string> names;
  for (const std::string_view cell : std::span(rows.cells()).first(width_of(rows))) {
    const std::vector<std::string_view> words = split(cell, " #/()[]_");
    const bool is_name = words.size() == 1 || (words.size() == 2 && words[1] == "m");
    // numpy.savetxt writes its heading as a comment.
    if (separator == ' ' && words.empty()) continue;
    names.push_back(is_name ? lowered(words[0]) : "");
  }
  ColumnLayout layout{.separator = separator, .width = names.size(), .line = rows.next_line()};
  for (size_t k = 0; k < 3; ++k) {
    layout.columns[k] = std::ranges::find(names, std::string(1, "xyz"[k])) - names.begin();
    if (layout.columns[k] == names.size()) return std::nullopt;
  }
  return layout;
}

/// A spreadsheet's error, such as #N/A or #REF!, is not one.
bool is_comment(const CsvRows& rows) {
  const std::string_view first = rows.cells()[0];
  if (!first.starts_with('#')) return first.starts_with("//");
  static const std::regex error("#(N/A|##+|[A-Z/0]{3,8}[!?])");
  return width_of(rows) < 3 || !coordinate_in(rows.cells()[1]) || first.size() > 20 ||
         !std::regex_match(first.begin(), first.end(), error);
}

/// From the first row that is a heading or has numbers. Those above it are titles.
std::optional<ColumnLayout> layout_with(std::string_view text, char separator) {
  constexpr size_t most_title_rows = 200;
  std::pair<size_t, size_t> last_title;  // Its line and its width.
  for (CsvRows rows(text, separator); rows.next() && rows.line() < most_title_rows;) {
    if (const std::optional<ColumnLayout> headed = heading_in(rows, separator)) return headed;
    if (is_comment(rows)) continue;
    const auto is_number = [](std::string_view cell) { return coordinate_in(cell).has_value(); };
    const size_t width = width_of(rows);
    if (const double numbers = std::ranges::count_if(rows.cells(), is_number); numbers >= 2) {
      return ColumnLayout{.separator = separator,
                          .width = std::max<size_t>(width, 3),
                          .line = rows.line(),
                          .share = numbers / width,
                          .other_heading = last_title.second == width ? last_title.first : 0};
    }
    last_title = {rows.line(), width};
  }
  return std::nullopt;
}

Points read_text(std::string_view file) {
  if (file.find('\0') < file.size()) throw Error("it is not UTF-8 text. Save it as CSV UTF-8");
  std::optional<ColumnLayout> layout;
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    const std::optional<ColumnLayout> found = layout_with(file.substr(0, 1 << 20), separator);
    const auto rank = [](const ColumnLayout& one) { return std::pair(one.line, -one.share); };
    if (found && (!layout || rank(*found) < rank(*layout))) layout = found;
  }
  if (!layout) throw Error("it has no points. Give x, y and z on each line");
  if (layout->other_heading > 0) {
    throw Error("line {}: this heading has no x, y and z. Name those columns, in metres",
                layout->other_heading);
  }
  Points points;
  for (CsvRows rows(file, layout->separator); rows.next();) {
    if (rows.line() < layout->line || is_comment(rows)) continue;
    points.push_back(point_in(rows, layout->columns, layout->width));
    check_count(points.size());
  }
  return points;
}

std::optional<Points> points_in(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (std::ranges::count(split(".ply .pcd .npy .xyz .csv"), extension) == 0) return std::nullopt;
  constexpr size_t most_bytes = 4'000'000'000;
  if (std::error_code error; std::filesystem::file_size(path, error) > most_bytes && !error)
    throw Error("it is over 4 GB. Thin its points");
  const std::string bytes = read_file(path);
  const auto file = std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  if (extension == ".ply") return read_ply(file);
  if (extension == ".pcd") return read_pcd(file);
  return extension == ".npy" ? read_npy(file) : read_text(file);
}

}  // namespace

std::optional<Points> read_cloud(const std::filesystem::path& path) {
  std::optional<Points> points = points_in(path);
  if (!points) return points;
  // A camera marks the pixels that saw nothing in this way.
  std::erase_if(*points, [](const glm::vec3& point) {
    return !std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z);
  });
  return points;
}

}  // namespace kinescope
