#include "engine/tuning/reasons.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/io/text.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope {
namespace {

const std::map<std::string, const char*> variant_habits{
    {"staged", "reorders rows in shared memory, so that a warp reads neighbouring addresses"},
    {"tiled", "reorders tiles in shared memory, so that a warp reads neighbouring addresses"},
    {"direct", "lets each thread go straight to its own numbers, wherever they lie"},
    {"team", "shares each item among a block's threads, which wait for each other"},
    {"shared", "keeps its working set in shared memory"},
    {"local", "keeps its working set in local memory"},
    {"global", "reads its working set from global memory"}};

size_t parts_of(size_t count, size_t each) { return (count + each - 1) / each; }

std::string kibibytes(double bytes) { return formatted("{:.1f} KiB", bytes / 1024); }

/// Names and amounts.
using Facts = std::vector<std::pair<std::string_view, std::string>>;

Facts facts_of(const Footprint& footprint, const Knob& knob) {
  using std::to_string;
  const Tuning& tuning = footprint.tuning;
  Facts facts{{"operations an item", to_string(footprint.operations)}};
  if (knob.member == &Tuning::threads)
    facts.emplace_back("items a thread", to_string(parts_of(footprint.batch, tuning.threads)));
  if (knob.member == &Tuning::tile) {
    const size_t items = std::min<size_t>(tuning.tile, footprint.batch);
    facts.insert(facts.end(), {{"tiles to set up", to_string(parts_of(footprint.batch, items))},
                               {"in cache for a tile",
                                kibibytes(1.0 * footprint.bytes * items / footprint.batch)}});
  }
  if (const std::optional<Occupancy>& gpu = footprint.occupancy) {
    facts.insert(facts.end(), {{"multiprocessors at work",
                                to_string(std::min(gpu->shape.blocks, footprint.multiprocessors))},
                               {"blocks", to_string(gpu->shape.blocks)},
                               {"registers", to_string(gpu->registers)},
                               {"spilled", formatted("{} B", gpu->spill_bytes)},
                               {"shared", kibibytes(gpu->shared_bytes)},
                               {"occupancy", formatted("{:.0f}%", 100 * gpu->share)}});
  }
  return facts;
}

}  // namespace

std::optional<Tuning> rival_for(const Knob& knob, const TuneResult& result) {
  const Tuning& winner = result.winner.tuning;
  const auto with = [&](int value) {
    Tuning tuning = winner;
    tuning.*knob.member = value;
    return tuning;
  };
  if (const Tuning usual = with(result.by_default.tuning.*knob.member); usual != winner)
    return usual;

  const Trial* best = nullptr;
  for (const Trial& trial : result.trials) {
    const bool is_beside =
        trial.tuning != winner && trial.tuning == with(trial.tuning.*knob.member);
    if (is_beside && trial.verdict == Verdict::correct &&
        (best == nullptr || trial.seconds < best->seconds))
      best = &trial;
  }
  if (best != nullptr) return best->tuning;
  if (knob.values.size() < 2) return std::nullopt;
  const size_t place = std::ranges::find(knob.values, winner.*knob.member) - knob.values.begin();
  return with(knob.values[place == 0 ? 1 : place - 1]);
}

Footprint footprint_of(const Kernel& kernel, const Arguments& arguments) {
  Footprint footprint{kernel.tuning(), arguments.count, kernel.bytes_moved(arguments),
                      kernel.signature().operations_an_item(arguments.samples),
                      kernel.occupancy(arguments.count)};
  if (footprint.occupancy) footprint.multiprocessors = selected_gpu().multiprocessors;
  return footprint;
}

std::string cause_of(const Knob& knob, const Footprint& winner, const Footprint& rival) {
  std::vector<std::string> changes;
  const auto habit = variant_habits.find(knob.text_of(rival.tuning.*knob.member));
  if (habit != variant_habits.end()) changes.push_back(formatted("it {}", habit->second));

  const Facts before = facts_of(winner, knob);
  const Facts after = facts_of(rival, knob);
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (before[i] != after[i])
      changes.push_back(
          formatted("{} {}, not {}", after[i].second, after[i].first, before[i].second));
  }
  if (rival.tuning.threads > winner.tuning.threads) changes.emplace_back("more threads to wake");
  if (winner.occupancy && rival.occupancy &&
      rival.occupancy->share < winner.occupancy->share - 0.01)
    changes.back() += ", limited by " + rival.occupancy->limiter;
  if (changes.empty()) return "only the generated code";
  return join(changes, std::identity(), "; ");
}

std::string effect_text(const Reason& reason) {
  if (std::isinf(reason.slowdown)) return "cannot run";
  return reason.is_decisive ? formatted("{:.2f}× as long", reason.slowdown) : "no slower";
}

}  // namespace kinescope
