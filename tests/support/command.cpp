#include "tests/support/command.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

#include "app/cli/cli.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"

namespace kinescope::test {

Outcome run(std::vector<std::string> arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(std::move(arguments), {out, err});
  return {status, out.str(), err.str()};
}

Outcome succeed(std::vector<std::string> arguments) {
  Outcome outcome = run(std::move(arguments));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome;
}

nlohmann::json run_json(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  return nlohmann::json::parse(succeed(std::move(arguments)).out);
}

std::string refusal(std::vector<std::string> arguments) {
  const Outcome outcome = run(std::move(arguments));
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 1);
  return outcome.err;
}

std::map<std::string, std::vector<double>> read_columns(const std::string& path) {
  const std::string text = read_file(path);
  const auto lines = split(text, "\n");
  const auto names = split(lines.at(0), ",");
  std::map<std::string, std::vector<double>> columns;
  for (size_t row = 1; row < lines.size(); ++row) {
    const auto cells = split(lines[row], ",");
    for (size_t k = 0; k < names.size(); ++k) {
      columns[std::string(names[k])].push_back(std::stod(std::string(cells.at(k))));
    }
  }
  return columns;
}

}  // namespace kinescope::test
