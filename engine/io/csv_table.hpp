#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace kinescope {

/// A CSV file of numbers against time, as spreadsheets and people save it.
class CsvTable {
 public:
  using Cells = std::vector<std::string>;

  struct Numbers {
    std::vector<size_t> lines;  ///< Of each row.
    std::vector<long double> times;
    std::vector<std::vector<double>> columns;
  };

  /// The heading is the early row that scores highest, with whichever separator makes it do so.
  CsvTable(std::filesystem::path path, const std::function<size_t(const Cells&)>& score);

  /// Empty if no row scored.
  const Cells& heading() const { return heading_; }
  size_t heading_line() const { return heading_line_; }
  /// The row under the heading, if it passes the test. It is then no longer among the numbers.
  Cells take_subheading(const std::function<bool(const Cells&)>& test);

  /// With NaN for a blank cell. Blank rows and comments are left out, and `check_rows` is told the
  /// count as it grows. Throws Error, naming the line, for a cell that is not clearly one number.
  Numbers numbers(size_t time_column, std::span<const size_t> columns,
                  const std::function<void(size_t)>& check_rows) const;

 private:
  std::filesystem::path path_;
  std::string head_;  ///< The file's start.
  char separator_ = ',';
  Cells heading_;
  size_t heading_line_ = 0;
  size_t body_offset_ = 0;
  size_t body_line_ = 0;
};

}  // namespace kinescope
