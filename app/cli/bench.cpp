#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "engine/compute/benchmark.hpp"
#include "engine/tuning/record.hpp"

namespace kinescope::cli {
namespace {

Json occupancy_json(const Occupancy& occupancy) {
  return {{"blocks", occupancy.shape.blocks},     {"registers", occupancy.registers},
          {"spill_bytes", occupancy.spill_bytes}, {"shared_bytes", occupancy.shared_bytes},
          {"occupancy", occupancy.share},         {"limiter", occupancy.limiter}};
}

Json result_json(const Problem& problem, const Measurement& measured) {
  Json json = problem_json(problem);
  json.update({{"median_us", measured.time.median * 1e6},
               {"mean_us", measured.time.mean * 1e6},
               {"stddev_us", measured.time.deviation * 1e6},
               {"min_us", measured.time.least * 1e6},
               {"max_us", measured.time.most * 1e6},
               {"first_result_ms", measured.first_result * 1e3},
               {"gigabytes_per_second", measured.bytes_a_second() / 1e9},
               {"operations", measured.operations},
               {"error", measured.error},
               {"tuning", tuning_text(measured.tuning, problem.knobs())},
               {"throttling", measured.throttling}});
  if (measured.occupancy) json.update(occupancy_json(*measured.occupancy));
  return json;
}

void print_results(const Json& results, const Console& console) {
  std::vector<std::vector<std::string>> rows{{"kernel", "batch", "median us", "stddev", "ns/item",
                                              "GB/s", "ops/item", "first ms", "error", "tuning"}};
  for (const Json& result : results) {
    const auto cell = [&](const char* key, int decimals, double scale = 1) {
      return formatted("{:.{}f}", scale * result[key].get<double>(), decimals);
    };
    rows.push_back({result["kernel"], cell("batch", 0), cell("median_us", 2), cell("stddev_us", 2),
                    cell("median_us", 3, 1e3 / result["batch"].get<double>()),
                    cell("gigabytes_per_second", 1), cell("operations", 0),
                    cell("first_result_ms", 1), formatted("{:.1e}", result["error"].get<double>()),
                    result["tuning"]});
  }
  print_table(console, rows);
}

}  // namespace

void bench(const Options& options, const Console& console) {
  std::vector<Problem> problems = problems_from(options, console);
  Json results = Json::array();
  for (Problem& problem : problems) {
    if (options.tuning) {
      problem.config.tuning = parse_tuning(*options.tuning == "default" ? "" : *options.tuning,
                                           problem.knobs(), problem.default_tuning());
    }
    const Measurement measured = benchmark(problem);
    warn_of_throttling(console, problem, measured.throttling);
    results.push_back(result_json(problem, measured));
  }
  if (options.json) return print_json(console, results);
  console.out << problem_heading(problems.front());
  print_results(results, console);
}

}  // namespace kinescope::cli
