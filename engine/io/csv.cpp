#include "engine/io/csv.hpp"

#include <ostream>

#include "engine/io/files.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/pipeline.hpp"
#include "engine/io/text.hpp"

namespace kinescope {
namespace {

std::string heading(const CsvColumn& column) { return csv_text(column.name); }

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
  write_file(path, [&](std::ostream& stream) {
    stream << join(columns, heading, ",") << '\n';
    write_rows(stream, rows, [&](std::string& text, size_t row) {
      for (const CsvColumn& column : columns) {
        append_number(text, column.first[row * column.stride]);
        text += ',';
      }
      text.back() = '\n';
    });
  });
}

}  // namespace kinescope
