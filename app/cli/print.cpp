#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

#include "app/cli/command.hpp"

namespace kinescope::cli {

void print_json(const Console& console, const Json& json) {
  console.out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

void print_remarks(const Console& console, std::string_view kind,
                   const std::vector<std::string>& remarks) {
  for (const std::string& remark : remarks) console.err << kind << ": " << remark << '\n';
}

void print_table(const Console& console, const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows.front().size(), 1);
  for (const auto& row : rows) {
    for (size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t k = 0; k < row.size(); ++k) line += formatted("{:{}}  ", row[k], widths[k]);
    console.out << line.erase(line.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace kinescope::cli
