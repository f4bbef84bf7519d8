#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json_fwd.hpp>

#include <map>
#include <string>
#include <vector>

namespace kinescope::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs `kinescope ARGUMENTS` in this process.
Outcome run(std::vector<std::string> arguments);
/// Requires success.
Outcome succeed(std::vector<std::string> arguments);
/// Requires success with --json, and parses what it prints.
nlohmann::json run_json(std::vector<std::string> arguments);
/// Requires exit status 1, and returns the message.
std::string refusal(std::vector<std::string> arguments);

/// Columns by heading, from a CSV file that needs no quoting.
std::map<std::string, std::vector<double>> read_columns(const std::string& path);

inline auto says(const std::string& words) { return Catch::Matchers::ContainsSubstring(words); }

}  // namespace kinescope::test
