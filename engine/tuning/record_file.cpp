#include "engine/tuning/record_file.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using Json = nlohmann::ordered_json;

void write_rows(std::ostream& stream, std::span<const TuningRecord> records) {
  std::vector<std::string> knobs;
  for (const TuningRecord& record : records) {
    for (const auto& [name, value] : record.settings) {
      if (std::ranges::count(knobs, name) == 0) knobs.push_back(name);
    }
  }
  stream << "device,kernel,subject,mode,batch,";
  for (const std::string& knob : knobs) stream << csv_text(knob) << ',';
  stream << "verdict,median_us,winner\n";
  for (const auto& [key, label, batch, settings, trial, is_winner] : records) {
    stream << join(std::array{key.device, key.kernel, label, key.mode}, csv_text, ",") << ','
           << batch << ',';
    for (const std::string& knob : knobs) {
      const auto setting =
          std::ranges::find(settings, knob, [](const auto& pair) { return pair.first; });
      stream << (setting != settings.end() ? csv_text(setting->second) : "") << ',';
    }
    stream << formatted(
        "{},{},{:d}\n", to_string(trial.verdict),
        trial.verdict == Verdict::correct ? formatted("{:.6g}", 1e6 * trial.seconds) : "",
        is_winner);
  }
}

Json t4_result(const TuningRecord& record) {
  const Trial& trial = record.trial;
  Json configuration;
  for (const auto& [name, value] : record.settings) {
    const std::optional<double> number = parse_number(value);
    configuration[name] = number ? Json(static_cast<int>(*number)) : Json(value);
  }
  Json runtimes = Json::array();
  for (const double seconds : trial.times) runtimes.push_back(1e3 * seconds);
  Json measurements = Json::array();
  const auto measure = [&](const char* name, const Json& value, const char* unit = "") {
    measurements.push_back({{"name", name}, {"value", value}, {"unit", unit}});
  };
  // Kernel Tuner puts these words in the place of a time.
  const auto verdict = static_cast<size_t>(trial.verdict);
  measure("time",
          std::array<Json, 3>{1e3 * trial.seconds, "InvalidConfig", "RuntimeFailedConfig"}[verdict],
          "ms");
  measure("device", record.key.device);
  measure("kernel", record.key.kernel);
  measure("subject", record.label);
  measure("mode", record.key.mode);
  measure("batch", record.batch);
  measure("winner", record.is_winner ? 1 : 0);
  return {{"configuration", configuration},
          {"times", {{"compilation", 1e3 * trial.compile_seconds}, {"runtimes", runtimes}}},
          {"invalidity", std::array{"correct", "constraints", "correctness"}[verdict]},
          {"correctness", trial.verdict == Verdict::correct ? 1 : 0},
          {"measurements", measurements},
          {"objectives", {"time"}}};
}

}  // namespace

void check_record_format(const std::filesystem::path& path) {
  if (extension_of(path) != ".csv" && extension_of(path) != ".json") {
    throw Error("{}: its extension chooses the format. Use .csv, or .json for T4.", path.string());
  }
  check_folder_of(path);
}

void export_records(const std::filesystem::path& path, std::span<const TuningRecord> records) {
  check_record_format(path);
  write_file(path, [&](std::ostream& stream) {
    if (extension_of(path) == ".csv") return write_rows(stream, records);
    Json json{{"schema_version", "1.0.0"},
              {"metadata", {{"timeunit", "milliseconds"}}},
              {"results", Json::array()}};
    for (const TuningRecord& record : records) json["results"].push_back(t4_result(record));
    stream << json.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
  });
}

}  // namespace kinescope
