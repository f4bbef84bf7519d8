#include <strings.h>

#include <algorithm>
#include <cmath>

#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') {
      is_quoted = !is_quoted;
      if (is_quoted && i > 0 && line[i - 1] == '"') cells.back() += '"';
    } else if (line[i] == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

CsvTable::CsvTable(const std::filesystem::path& path, std::string_view key) : path_(path) {
  const std::string bytes = read_file(path);
  std::string_view text = bytes;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') < text.size())
    throw Error("{}: it is not UTF-8 text. Save it as CSV UTF-8.", path.string());

  const auto is_key = [&](const std::string& cell) {
    return strcasecmp(cell.c_str(), std::string(key).c_str()) == 0;
  };
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(
        text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
    if (!heading_.empty()) {
      if (auto cells = cells_of(line, separator_); !cells.empty())
        rows_.push_back({number, std::move(cells)});
      continue;
    }
    for (const char separator : {',', ';', '\t'}) {
      const std::vector<std::string> cells = cells_of(line, separator);
      const auto found = std::ranges::find_if(cells, is_key);
      if (found == cells.end() || cells.size() <= heading_.size()) continue;
      separator_ = separator;
      heading_ = cells;
      key_column_ = found - cells.begin();
    }
  }
  if (heading_.empty())
    throw Error("{}: no line is a heading with a column named '{}'.", path.string(), key);
  for (const Row& row : rows_) {
    if (row.cells.size() <= heading_.size()) continue;
    throw Error("{}, line {}: it has {} cells, and the heading {}. Use a point for decimals.",
                path.string(), row.line, row.cells.size(), heading_.size());
  }
}

std::vector<double> CsvTable::numbers(size_t column) const {
  std::vector<double> values;
  values.reserve(rows_.size());
  for (const auto& [line, cells] : rows_) {
    const std::string cell = column < cells.size() ? cells[column] : "";
    std::string word = cell;
    // Semicolons are what spreadsheets use where the comma is for decimals.
    if (separator_ == ';') std::ranges::replace(word, ',', '.');
    const std::optional<double> value = parse_number(word);
    if (!value || std::isinf(*value)) {
      throw Error("{}, line {}: '{}' under '{}' is not a number. Write one such as 0.25.",
                  path_.string(), line, cell, heading_[column]);
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace kinescope
