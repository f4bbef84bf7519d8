#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace kinescope {

struct CsvColumn {
  std::string name;
  const double* first;
  size_t stride;  ///< Numbers from one row to the next.
};

/// A cell that reads back as that text, and that a spreadsheet will not run.
std::string csv_text(const std::string& text);

/// A CSV file's cells from its heading on, as spreadsheets save them: with commas, semicolons or
/// tabs.
class CsvTable {
 public:
  /// The heading is the first line with a cell named `key`, in any case. Empty lines are left out.
  CsvTable(const std::filesystem::path& path, std::string_view key);

  const std::vector<std::string>& heading() const { return heading_; }
  size_t key_column() const { return key_column_; }
  /// Throws Error, naming the line, for a cell that is not a finite number.
  std::vector<double> numbers(size_t column) const;

 private:
  struct Row {
    size_t line;
    std::vector<std::string> cells;
  };

  std::filesystem::path path_;
  char separator_ = ',';
  std::vector<std::string> heading_;
  size_t key_column_ = 0;
  std::vector<Row> rows_;
};

/// A heading line, then numbers in the shortest form that reads back exactly.
void write_csv(const std::filesystem::path& path, std::span<const CsvColumn> columns, size_t rows);

}  // namespace kinescope
