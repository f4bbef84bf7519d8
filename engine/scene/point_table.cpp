#include "engine/scene/point_table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// The fields of x, y and z.
std::array<size_t, 3> find_axes(const std::vector<PointField>& fields) {
  std::array<size_t, 3> axes{};
  for (size_t k = 0; k < 3; ++k) {
    const std::string name(1, "xyz"[k]);
    const auto found = std::ranges::find(
        fields, name, [](const PointField& field) { return lowered(field.name); });
    if (found == fields.end() || found->count != 1) {
      throw Error("its points have no '{}', only: {}", name, join(fields, &PointField::name));
    }
    axes[k] = found - fields.begin();
  }
  return axes;
}

template <class Number>
void read_axis(const char* first, size_t stride, bool is_big_endian, int axis, Points& points) {
  for (size_t i = 0; i < points.size(); ++i) {
    std::array<char, sizeof(Number)> bytes;
    std::memcpy(bytes.data(), first + i * stride, bytes.size());
    if (is_big_endian) std::ranges::reverse(bytes);
    points[i][axis] = static_cast<float>(std::bit_cast<Number>(bytes));
  }
}

auto reader_for(const PointField& field) {
  const std::string type = formatted("{}{}", field.kind, field.bytes);
  if (type == "F4") return read_axis<float>;
  if (type == "F8") return read_axis<double>;
  if (type == "I1") return read_axis<std::int8_t>;
  if (type == "I2") return read_axis<std::int16_t>;
  if (type == "I4") return read_axis<std::int32_t>;
  if (type == "U1") return read_axis<std::uint8_t>;
  if (type == "U2") return read_axis<std::uint16_t>;
  if (type == "U4") return read_axis<std::uint32_t>;
  throw Error("'{}' has the type {}. Save it as a float", field.name, type);
}

}  // namespace

size_t PointTable::row_bytes() const {
  size_t total = 0;
  for (const PointField& field : fields) total += field.bytes * field.count;
  return total;
}

Points PointTable::from_rows(CsvRows& rows) const {
  std::vector<size_t> starts{0};
  for (const PointField& field : fields) starts.push_back(starts.back() + field.count);
  std::array<size_t, 3> columns = find_axes(fields);
  for (size_t& column : columns) column = starts[column];
  Points points;
  while (points.size() < count && rows.next())
    points.push_back(point_in(rows, columns, starts.back()));
  if (points.size() < count)
    throw Error("it ends after {} of its {} points. Save it again", points.size(), count);
  return points;
}

Points PointTable::from_bytes(std::string_view bytes, bool is_big_endian, bool by_field) const {
  const std::array<size_t, 3> axes = find_axes(fields);
  if (const size_t found = bytes.size() / row_bytes(); found < count)
    throw Error("it ends after {} of its {} points. Save it again", found, count);
  Points points(count);
  for (int axis = 0; axis < 3; ++axis) {
    const PointField& field = fields[axes[axis]];
    const size_t before = PointTable{{fields.begin(), fields.begin() + axes[axis]}}.row_bytes();
    reader_for(field)(bytes.data() + before * (by_field ? count : 1),
                      by_field ? field.bytes : row_bytes(), is_big_endian, axis, points);
  }
  return points;
}

size_t width_of(const CsvRows& rows) {
  size_t width = rows.cells().size();
  while (width > 0 && rows.cells()[width - 1].empty()) --width;
  return width;
}

std::optional<double> coordinate_in(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error == std::errc{} && end == cell.end()) return value;
  std::string plain(cell);
  constexpr std::string_view minus = "\u2212";
  if (plain.starts_with(minus)) plain.replace(0, minus.size(), "-");
  std::ranges::replace(plain, ',', '.');
  return parse_number(plain);
}

glm::vec3 point_in(const CsvRows& rows, const std::array<size_t, 3>& columns, size_t width) {
  const size_t found = width_of(rows);
  if (found > width || found <= std::ranges::max(columns) || rows.cells().size() < width) {
    throw Error("line {}: it has {} values where a point has {}. Correct it, or remove it",
                rows.line(), found, width);
  }
  glm::vec3 point;
  for (int k = 0; k < 3; ++k) {
    const std::string_view cell = rows.cells()[columns[k]];
    const std::optional<double> value = coordinate_in(cell);
    if (!value) {
      throw Error("line {}: '{:.40}' is not a number. Write one such as 0.25, or nan for no point",
                  rows.line(), cell);
    }
    // A finite number must not become an infinite one, which would be no point.
    point[k] = std::isfinite(*value) ? std::clamp(*value, -1e30, 1e30) : *value;
  }
  return point;
}

std::string with_spaces(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return spaced;
}

void require_end(CsvRows& rows) {
  if (rows.next())
    throw Error("line {}: it has more than its header counts. Correct the header", rows.line());
}

std::vector<std::string_view> take_header_line(std::string_view file, size_t& offset,
                                               std::string_view last) {
  constexpr size_t longest_header = 1 << 20;
  const size_t end = file.find_first_of("\r\n", offset);
  if (end > longest_header) throw Error("its header does not end in a line with '{}'", last);
  const size_t first = std::exchange(offset, end + (file.substr(end, 2) == "\r\n" ? 2 : 1));
  return split(file.substr(first, end - first));
}

size_t count_in(std::string_view word, size_t line) {
  size_t count = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), count);
  if (error != std::errc{} || end != word.end() || count > Mesh::most_elements) {
    throw Error("line {}: '{:.40}' is not a count from 0 to {}. Correct it, or thin the points",
                line, word, Mesh::most_elements);
  }
  return count;
}

}  // namespace kinescope
