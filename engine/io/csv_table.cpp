#include "engine/io/csv_table.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/io/csv_rows.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/pipeline.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

constexpr size_t head_bytes = 1 << 20;
constexpr size_t most_title_rows = 200;

/// The first numbers written with each decimal mark. The other mark would be for thousands.
struct Marks {
  struct Example {
    size_t line;
    std::string cell;
  };
  std::optional<Example> point, comma;
  bool is_comma_decimal = false;  ///< Some comma is where none for thousands could be.

  void see(size_t line, std::string_view cell, bool has_comma) {
    if (!has_comma) {
      if (!point && cell.find('.') < cell.size()) point = {line, std::string(cell)};
      return;
    }
    static const std::regex thousands("[-+]?[1-9][0-9]{0,2},[0-9]{3}");
    if (!comma) comma = {line, std::string(cell)};
    is_comma_decimal = is_comma_decimal || !std::regex_match(cell.begin(), cell.end(), thousands);
  }

  void add(const Marks& later) {
    if (!point) point = later.point;
    if (!comma) comma = later.comma;
    is_comma_decimal |= later.is_comma_decimal;
  }

  void check(const fs::path& path, char separator) const {
    // Semicolons are what spreadsheets use where the comma is for decimals.
    if (!comma || (!point && (is_comma_decimal || separator == ';'))) return;
    throw Error(
        "{}, line {}: the comma in '{}' may be for decimals or for thousands{}. Use a point for "
        "decimals, and nothing between thousands.",
        path.string(), comma->line, comma->cell,
        point ? formatted(", as line {} has '{}'", point->line, point->cell) : "");
  }
};

/// Reads the numbers of one block of rows.
struct BlockReader {
  const fs::path& path;
  const CsvTable::Cells& heading;
  CsvRows rows;
  Marks marks{};
  std::string plain{};

  /// False for a comment.
  bool check_row() const {
    const auto& cells = rows.cells();
    if (cells[0].starts_with('#') && cells.size() < heading.size()) return false;
    if (rows.has_open_quote())
      throw Error("{}, line {}: a quote opens, and never closes.", path.string(), rows.line());
    const bool is_short = cells.size() < heading.size();
    if (is_short || !std::all_of(cells.begin() + heading.size(), cells.end(),
                                 [](std::string_view cell) { return cell.empty(); })) {
      throw Error("{}, line {}: it has {} cells, and the heading {}. {}", path.string(),
                  rows.line(), cells.size(), heading.size(),
                  is_short ? "Complete the row, or remove it." : "Use a point for decimals.");
    }
    return true;
  }

  /// A cell with a decimal point and an ASCII minus sign.
  std::string_view in_ascii(std::string_view cell) {
    constexpr std::string_view minus = "\u2212";
    if (cell.find(',') == std::string_view::npos && !cell.starts_with(minus)) return cell;
    plain = cell;
    if (cell.starts_with(minus)) plain.replace(0, minus.size(), "-");
    std::ranges::replace(plain, ',', '.');
    return plain;
  }

  double number(size_t column) {
    const std::string_view cell = rows.cells()[column];
    const std::string_view word = in_ascii(cell);
    const std::optional<double> value = parse_reading(word);
    if (!value) {
      throw Error("{}, line {}: '{:.40}' under '{}' is not a number. Write one such as 0.25.",
                  path.string(), rows.line(), cell, heading[column]);
    }
    marks.see(rows.line(), cell, word.data() != cell.data() && cell.find(',') < cell.size());
    return *value;
  }

  CsvTable::Numbers read(size_t time_column, std::span<const size_t> columns) {
    CsvTable::Numbers numbers;
    numbers.columns.resize(columns.size());
    while (rows.next()) {
      if (!check_row()) continue;
      const double time = number(time_column);
      numbers.times.push_back(precise_stamp(in_ascii(rows.cells()[time_column]), time));
      numbers.lines.push_back(rows.line());
      for (size_t k = 0; k < columns.size(); ++k) numbers.columns[k].push_back(number(columns[k]));
    }
    return numbers;
  }
};

size_t whole_rows(std::string_view text, char separator) {
  // Only in quotes can a line end be inside a row.
  if (const size_t last = text.rfind('\n'); last < text.size() && text.find('"') > last)
    return last + 1;
  size_t whole = 0;
  for (CsvRows rows(text, separator); rows.next() && rows.next_offset() < text.size();)
    whole = rows.next_offset();
  return whole;
}

}  // namespace

CsvTable::CsvTable(fs::path path, const std::function<size_t(const Cells&)>& score)
    : path_(std::move(path)), head_(head_bytes, '\0') {
  head_.resize(open_input(path_).read(head_.data(), head_bytes).gcount());
  const size_t first = head_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  size_t best = 0;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    CsvRows rows(std::string_view(head_).substr(first), separator);
    for (size_t row = 0; row < most_title_rows && rows.next(); ++row) {
      Cells cells = rows.texts();
      while (cells.back().empty()) cells.pop_back();
      // numpy.savetxt writes its heading as a comment.
      if (separator == ' ' && cells[0] == "#") cells.erase(cells.begin());
      if (!cells.empty() && cells[0].starts_with("# ")) cells[0].erase(0, 2);
      const size_t points = score(cells);
      if (points <= best) continue;
      best = points;
      separator_ = separator;
      heading_ = std::move(cells);
      heading_line_ = rows.line();
      body_offset_ = first + rows.next_offset();
      body_line_ = rows.next_line();
    }
  }
  if (best == 0 && head_.find('\0') < head_.size())
    throw Error("{}: it is not UTF-8 text. Save it as CSV UTF-8.", path_.string());
}

CsvTable::Cells CsvTable::take_subheading(const std::function<bool(const Cells&)>& test) {
  CsvRows rows(std::string_view(head_).substr(body_offset_), separator_, body_line_);
  Cells cells = rows.next() ? rows.texts() : Cells{};
  cells.resize(heading_.size());
  if (!test(cells)) return {};
  body_offset_ += rows.next_offset();
  body_line_ = rows.next_line();
  return cells;
}

CsvTable::Numbers CsvTable::numbers(size_t time_column, std::span<const size_t> columns,
                                    const std::function<void(size_t)>& check_rows) const {
  Numbers all;
  all.columns.resize(columns.size());
  Marks marks;
  const auto append = [](auto& to, const auto& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  const auto read = [&](const TextBlock& block) -> Finish {
    BlockReader reader{path_, heading_, {block.text, separator_, block.line}};
    Numbers numbers = reader.read(time_column, columns);
    return [&, more = std::move(numbers), seen = reader.marks] {
      check_rows(all.times.size() + more.times.size());
      marks.add(seen);
      append(all.lines, more.lines);
      append(all.times, more.times);
      for (size_t k = 0; k < columns.size(); ++k) append(all.columns[k], more.columns[k]);
    };
  };
  for_blocks(
      path_, body_offset_, body_line_,
      [&](std::string_view text) { return whole_rows(text, separator_); }, read);
  marks.check(path_, separator_);
  return all;
}

}  // namespace kinescope
