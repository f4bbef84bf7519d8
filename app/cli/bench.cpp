#include <nlohmann/json.hpp>

#include <format>
#include <ostream>

#include "app/cli/command.hpp"
#include "engine/compute/benchmark.hpp"

namespace kinescope::cli {
namespace {

std::vector<KernelEntry> chosen_kernels(const std::vector<std::string>& names) {
  if (names.empty()) return registry();
  std::vector<KernelEntry> entries(names.size());
  std::ranges::transform(names, entries.begin(), find_kernel);
  return entries;
}

Json result_json(const std::string& kernel, const KernelConfig& config,
                 const BenchmarkRequest& request, const Measurement& measured) {
  return {{"kernel", kernel},
          {"device", to_string(config.device)},
          {"batch", request.batch},
          {"median_us", measured.median * 1e6},
          {"mean_us", measured.mean * 1e6},
          {"stddev_us", measured.deviation * 1e6},
          {"min_us", measured.least * 1e6},
          {"max_us", measured.most * 1e6},
          {"precision", to_string(config.precision)},
          {"memory", to_string(request.memory)},
          {"first_result_ms", measured.first_result * 1e3},
          {"gigabytes_per_second", measured.bytes / measured.median / 1e9},
          {"operations", measured.operations},
          {"error", measured.error}};
}

void print_results(const Json& results, const Console& console) {
  std::vector<std::vector<std::string>> rows{{"kernel", "batch", "median us", "stddev", "ns/item",
                                              "GB/s", "ops/item", "first ms", "error"}};
  for (const Json& result : results) {
    const auto cell = [&](const char* key, int decimals, double scale = 1) {
      return std::format("{:.{}f}", scale * result[key].get<double>(), decimals);
    };
    rows.push_back({result["kernel"], cell("batch", 0), cell("median_us", 2), cell("stddev_us", 2),
                    cell("median_us", 3, 1e3 / result["batch"].get<double>()),
                    cell("gigabytes_per_second", 1), cell("operations", 0),
                    cell("first_result_ms", 1),
                    std::format("{:.1e}", result["error"].get<double>())});
  }
  print_table(console, rows);
}

}  // namespace

void bench(const Options& options, const Console& console) {
  const std::vector<KernelEntry> entries = chosen_kernels(options.kernels);
  const Workspace workspace = workspace_from(options, false);
  const Tree tree = workspace.tree();
  KernelConfig config =
      options.compute.config(choose_device(options.compute.device), Precision::f32);
  config.layout = options.layout;
  config.block_size = options.block_size;
  config.live_parameters = options.live_parameters;
  const Memory memory = options.memory.value_or(own_memory(config.device));

  Json results = Json::array();
  for (const KernelEntry& entry : entries) {
    for (const size_t batch : options.batches) {
      const BenchmarkRequest request{batch, memory, options.seconds, options.seed};
      results.push_back(
          result_json(entry.name, config, request,
                      benchmark(entry, {tree, workspace.setup.tool}, config, request)));
    }
  }
  if (options.json) return print_json(console, results);
  console.out << std::format("{} on {}, {}, {} memory\n", workspace.robot->name,
                             describe(config.device), to_string(config.precision),
                             to_string(memory));
  print_results(results, console);
}

}  // namespace kinescope::cli
