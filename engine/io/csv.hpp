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

/// A heading line, then numbers in the shortest form that reads back exactly.
void write_csv(const std::filesystem::path& path, std::span<const CsvColumn> columns, size_t rows);

}  // namespace kinescope
