#include "engine/tuning/store.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

std::optional<TuningRecord> read_record(const fs::path& path) {
  std::ifstream stream(path);
  if (!stream) return std::nullopt;
  try {
    const Json json = Json::parse(stream);
    if (json.at("version") != format_version) return std::nullopt;
    TuningRecord record{.key = {json.at("device"), json.at("kernel"), json.at("subject"),
                                json.at("mode"), json.at("least_batch")},
                        .label = json.at("label"),
                        .batch = json.at("batch"),
                        .trial = {.seconds = json.at("seconds")},
                        .is_winner = true};
    for (const auto& [name, value] : json.at("settings").items())
      record.settings.emplace_back(name, value);
    return record;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

TuningStore::TuningStore(fs::path folder) : folder_(std::move(folder)) {}

TuningStore::TuningStore() : TuningStore(state_folder() / "tunings") {}

fs::path TuningStore::path_of(const TuningKey& key) const {
  const std::string rest =
      formatted("{}|{}|{}|{}", key.device, key.subject, key.mode, key.least_batch);
  return folder_ / formatted("{}-{}.json", key.kernel, digest(rest));
}

std::optional<Tuning> TuningStore::find(const KernelEntry& entry, const Subject& subject,
                                        const KernelConfig& config) const {
  const auto record = read_record(path_of(key_of(entry, subject, config)));
  if (!record) return std::nullopt;
  try {
    return parse_tuning(record->settings_text(), entry.knobs(config),
                        entry.default_tuning(subject, config));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<TuningRecord> TuningStore::winners() const {
  std::vector<TuningRecord> records;
  std::error_code absent;
  for (const auto& file : fs::directory_iterator(folder_, absent)) {
    if (file.path().extension() != ".json") continue;
    if (auto record = read_record(file)) records.push_back(*std::move(record));
  }
  std::ranges::sort(records, {}, [](const TuningRecord& record) {
    return std::tie(record.key.device, record.key.kernel, record.label, record.key.mode,
                    record.batch);
  });
  return records;
}

void TuningStore::save(const TuningRecord& record) const {
  const TuningKey& key = record.key;
  Json json{
      {"version", format_version}, {"device", key.device},  {"kernel", key.kernel},
      {"subject", key.subject},    {"mode", key.mode},      {"least_batch", key.least_batch},
      {"label", record.label},     {"batch", record.batch}, {"seconds", record.trial.seconds}};
  for (const auto& [name, value] : record.settings) json["settings"][name] = value;
  std::error_code reported_by_the_write;
  fs::create_directories(folder_, reported_by_the_write);
  write_file(path_of(key), [&](std::ostream& stream) {
    stream << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  });
}

void TuningStore::forget(const TuningKey& key) const { fs::remove(path_of(key)); }

}  // namespace kinescope
