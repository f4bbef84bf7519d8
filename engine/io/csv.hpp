#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace kinescope {

struct CsvColumn {
  std::string name;
  const double* first;
  size_t stride;  ///< Numbers from one row to the next.
};

/// A cell that reads back as that text, and that a spreadsheet will not run.
std::string csv_text(const std::string& text);

/// A heading line, then numbers in the shortest form that reads back exactly.
void write_csv(const std::filesystem::path& path, std::span<const CsvColumn> columns, size_t rows);

}  // namespace kinescope
