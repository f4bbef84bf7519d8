#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>

#include "app/cli/command.hpp"
#include "engine/tuning/reasons.hpp"
#include "engine/tuning/record_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

std::string microseconds(double seconds) { return formatted("{:.2f}", 1e6 * seconds); }

void list_winners(const Options& options, const Console& console) {
  for (const std::string& name : options.kernels) find_kernel(name);
  std::vector<TuningRecord> winners = TuningStore().winners();
  std::erase_if(winners, [&](const TuningRecord& winner) {
    return !options.kernels.empty() && std::ranges::count(options.kernels, winner.key.kernel) == 0;
  });
  if (!options.output.empty()) export_records(options.output, winners);
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows{
      {"device", "kernel", "subject", "mode", "batches", "us", "tuning"}};
  for (const TuningRecord& winner : winners) {
    const TuningKey& key = winner.key;
    json.push_back({{"device", key.device},
                    {"kernel", key.kernel},
                    {"subject", winner.label},
                    {"mode", key.mode},
                    {"batch", winner.batch},
                    {"median_us", 1e6 * winner.trial.seconds},
                    {"tuning", winner.settings_text()}});
    rows.push_back({key.device, key.kernel, winner.label, key.mode, key.batches_text(),
                    microseconds(winner.trial.seconds), winner.settings_text()});
  }
  options.json ? print_json(console, json) : print_table(console, rows);
}

TuneResult tune_showing_progress(const Problem& problem, const Options& options,
                                 const Console& console) {
  if (&console.err != &std::cerr || isatty(STDERR_FILENO) == 0)
    return tune(problem, options.search);
  TuneResult result = tune(problem, options.search, {}, [&](const TuneProgress& progress) {
    console.err << formatted("\r{}: {} of {} tunings", problem.entry->name, progress.trials.size(),
                             progress.space_size);
  });
  console.err << "\r\033[K";
  return result;
}

/// A store that cannot be written must not cost the results.
bool try_to_store(const Problem& problem, const TuneResult& result, const Console& console) {
  try {
    return store_winner(problem, result, TuningStore());
  } catch (const Error& error) {
    print_remarks(console, "warning", {error.what()});
    return false;
  }
}

Json result_json(const Problem& problem, const TuneResult& result, bool is_stored) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(result.trials, verdict, &Trial::verdict);
  };
  Json reasons = Json::array();
  for (const Reason& reason : result.reasons) {
    reasons.push_back({{"knob", reason.knob},
                       {"value", reason.value},
                       {"rival", reason.rival},
                       {"slowdown", reason.slowdown},
                       {"decisive", reason.is_decisive},
                       {"cause", reason.cause}});
  }
  Json json = problem_json(problem);
  json.update({{"tuning", tuning_text(result.winner.tuning, problem.knobs())},
               {"median_us", 1e6 * result.winner.seconds},
               {"default_tuning", tuning_text(result.by_default.tuning, problem.knobs())},
               {"default_us", 1e6 * result.by_default.seconds},
               {"fastest_tuning", tuning_text(result.fastest.tuning, problem.knobs())},
               {"fastest_us", 1e6 * result.fastest.seconds},
               {"margin", result.margin},
               {"reasons", reasons},
               {"space", result.space_size},
               {"tried", result.trials.size()},
               {"impossible", count(Verdict::impossible)},
               {"wrong", count(Verdict::wrong)},
               {"seconds", result.seconds},
               {"throttling", result.throttling},
               {"stored", is_stored}});
  return json;
}

/// A line for each setting that matters.
std::string reasons_text(const TuneResult& result) {
  std::string text;
  for (const Reason& reason : result.reasons) {
    if (!reason.is_decisive) continue;
    text += formatted("With {}={} for {}: {} ({}).\n", reason.knob, reason.rival, reason.value,
                      effect_text(reason), reason.cause);
  }
  return text;
}

}  // namespace

void tune(const Options& options, const Console& console) {
  if (!options.output.empty()) check_record_format(options.output);
  if (options.list) return list_winners(options, console);

  const std::vector<Problem> problems = problems_from(options, console);
  Json json = Json::array();
  std::vector<TuningRecord> records;
  std::string reasons;
  std::vector<std::vector<std::string>> rows{
      {"kernel", "batch", "tried", "default us", "winner us", "winner"}};
  for (const Problem& problem : problems) {
    const TuneResult result = tune_showing_progress(problem, options, console);
    const bool is_stored = !options.dry_run && try_to_store(problem, result, console);
    warn_of_throttling(console, problem, result.throttling);
    std::ranges::move(result.records(problem), std::back_inserter(records));
    json.push_back(result_json(problem, result, is_stored));
    if (problems.size() == 1) reasons = reasons_text(result);
    rows.push_back(
        {problem.entry->name, std::to_string(problem.config.batch),
         formatted("{} of {}", result.trials.size(), result.space_size),
         microseconds(result.by_default.seconds), microseconds(result.winner.seconds),
         tuning_text(result.winner.tuning, problem.knobs()) +
             (result.winner.tuning == result.by_default.tuning ? " (the default)" : "")});
  }
  if (!options.output.empty()) export_records(options.output, records);
  if (options.json) return print_json(console, json);
  console.out << problem_heading(problems.front());
  print_table(console, rows);
  console.out << reasons
              << (json.front()["stored"] ? "Winners are stored, and will be used from now on.\n"
                                         : "Nothing was stored.\n");
}

}  // namespace kinescope::cli
