#include "engine/io/csv.hpp"

#include <oneapi/tbb/parallel_pipeline.h>

#include <array>
#include <charconv>
#include <ostream>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"

namespace kinescope {
namespace {

std::string heading(const CsvColumn& column) { return csv_text(column.name); }

std::string format_rows(std::span<const CsvColumn> columns, size_t first, size_t end) {
  std::string text;
  std::array<char, 32> digits{};
  for (size_t row = first; row < end; ++row) {
    for (const CsvColumn& column : columns) {
      const double value = column.first[row * column.stride] + 0.0;  // Not "-0".
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr) += ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

std::string csv_text(const std::string& text) {
  // A spreadsheet would run text that starts with one of these as a formula.
  std::string cell = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + text;
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void write_csv(const std::filesystem::path& path, std::span<const CsvColumn> columns, size_t rows) {
  constexpr size_t rows_a_task = 1024;
  constexpr size_t tasks_in_flight = 32;
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  write_file(path, [&](std::ostream& stream) {
    stream << join(columns, heading, ",") << '\n';
    size_t next = 0;
    const auto deal = [&](tbb::flow_control& control) {
      if (next >= rows || !stream) control.stop();
      return std::exchange(next, next + rows_a_task);
    };
    const auto format = [&](size_t first) {
      return format_rows(columns, first, std::min(first + rows_a_task, rows));
    };
    const auto write = [&](const std::string& text) { stream << text; };
    tbb::parallel_pipeline(
        tasks_in_flight,
        tbb::make_filter<void, size_t>(in_order, deal) &
            tbb::make_filter<size_t, std::string>(tbb::filter_mode::parallel, format) &
            tbb::make_filter<std::string, void>(in_order, write));
  });
}

}  // namespace kinescope
