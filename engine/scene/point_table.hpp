#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/csv_rows.hpp"

// What the readers of clouds share. Their points may be NaN.
namespace kinescope {

using Points = std::vector<glm::vec3>;

/// One of the values that each point has.
struct PointField {
  std::string name;
  char kind = 'F';  ///< Or 'I' for signed integers, or 'U' for unsigned ones.
  size_t bytes = 4;
  size_t count = 1;
};

/// The points of a PLY or PCD file, as its header describes them.
struct PointTable {
  std::vector<PointField> fields;
  size_t count = 0;

  size_t row_bytes() const;
  /// Takes `count` rows of text.
  Points from_rows(CsvRows& rows) const;
  /// `by_field` has all of one field before the next.
  Points from_bytes(std::string_view bytes, bool is_big_endian, bool by_field) const;
};

/// A row's cells, without the empty ones that trail.
size_t width_of(const CsvRows& rows);
/// A number with a point or a comma for decimals, NaN and infinity included.
std::optional<double> coordinate_in(std::string_view cell);
glm::vec3 point_in(const CsvRows& rows, const std::array<size_t, 3>& columns, size_t width);

/// With a space for each tab.
std::string with_spaces(std::string_view text);
/// Throws Error if rows are left over.
void require_end(CsvRows& rows);

/// The words of the line at `offset`, which moves past it. `last` is what ends the header.
std::vector<std::string_view> take_header_line(std::string_view file, size_t& offset,
                                               std::string_view last);
/// A header's count, which may not be more than a cloud can have.
size_t count_in(std::string_view word, size_t line);

std::optional<Points> read_ply(std::string_view file);
Points read_pcd(std::string_view file);

}  // namespace kinescope
