#include "engine/tuning/tuner.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <cmath>
#include <future>

#include "engine/io/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

const std::vector<Knob> knobs{block_x_knob({32, 64, 96, 128, 192, 256, 512, 1024}),
                              items_knob({1, 2, 4, 8}), grid_knob(),
                              registers_knob({0, 40, 64, 128})};

/// A valley that runs across two knobs, so that neither can be set alone.
Trial modelled(const Tuning& tuning) {
  if (tuning.block_x == 1024 && tuning.registers == 128) return {tuning, Verdict::impossible};
  const double slowness = std::abs(std::log2(tuning.block_x * tuning.items / 768.0)) +
                          0.1 * std::abs(tuning.items - 4) + 0.01 * std::abs(tuning.grid - 8) +
                          (tuning.registers == 64 ? 0 : 0.2);
  return {.tuning = tuning, .seconds = 1 + slowness};
}

std::vector<Trial> search_model(Strategy strategy, unsigned seed) {
  Search search(knobs, {}, strategy, seed);
  std::vector<Trial> trials;
  for (std::vector<Tuning> next(1); !next.empty(); next = search.propose(trials)) {
    std::ranges::transform(next, std::back_inserter(trials), modelled);
  }
  return trials;
}

TEST_CASE("The budgeted search finds the exhaustive winner with a fraction of the trials") {
  CHECK(search_model(Strategy::exhaustive, 0).size() == 8 * 4 * 6 * 4);
  const std::vector<Trial> trials = search_model(Strategy::budgeted, GENERATE(0, 1, 2, 3, 4));
  CHECK(trials.size() < 256);
  CHECK(std::ranges::count(trials, Tuning{.block_x = 192, .items = 4, .grid = 8, .registers = 64},
                           &Trial::tuning) == 1);
}

Trial timed(Tuning tuning, double seconds, double wobble = 0.001) {
  return {
      .tuning = tuning, .times = {seconds - wobble, seconds, seconds + wobble}, .seconds = seconds};
}

Tuning winner_of(const std::vector<Trial>& finalists, size_t incumbents = 1) {
  TuneResult result;
  judge(finalists, incumbents, knobs, result);
  return result.winner.tuning;
}

TEST_CASE("Only a gain beyond the noise changes the winner") {
  const Tuning usual;
  const Tuning near{.items = 2};
  const Tuning far{.block_x = 64, .items = 4};
  CHECK(winner_of({timed(usual, 1), timed(near, 0.99)}) == usual);
  CHECK(winner_of({timed(usual, 1), timed(near, 0.9)}) == near);
  CHECK(winner_of({timed(usual, 1, 0.1), timed(near, 0.9, 0.1)}) == usual);
  CHECK(winner_of({timed(usual, 1), timed(far, 0.8), timed(near, 0.803)}) == near);
  CHECK(winner_of({timed(usual, 1), timed(far, 0.81), timed(near, 0.8)}, 2) == far);
  CHECK(winner_of({timed(usual, 1.03), timed(far, 1.08, 0.1), timed(near, 1)}, 2) == near);
  CHECK(winner_of({timed(usual, 1.025), timed(near, 1.009), timed(far, 1)}) == far);
}

Problem small_problem(const KernelEntry& entry) {
  return {.entry = &entry, .config = {.threads = 1, .batch = 64}};
}

TEST_CASE("The tuner rejects a tuning whose output is wrong") {
  KernelEntry faulty = find_kernel("add-scalar");
  faulty.build = [build = faulty.build](Subject subject, const KernelConfig& config) {
    if (config.tuning->tile == 1 << 12) subject.number = 5;
    return build(subject, config);
  };
  const TuneResult result = tune(small_problem(faulty), {Strategy::exhaustive});
  CHECK(result.trials.size() == result.space_size);
  for (const Trial& trial : result.trials) {
    CHECK(trial.verdict == (trial.tuning.tile == 1 << 12 ? Verdict::wrong : Verdict::correct));
  }
  CHECK(result.winner.verdict == Verdict::correct);
}

TEST_CASE("A cancelled search stores nothing") {
  const ScratchFolder folder;
  const Problem problem = small_problem(find_kernel("abs"));
  std::stop_source stop;
  const TuneResult result =
      tune(problem, {}, stop.get_token(), [&](const TuneProgress&) { stop.request_stop(); });
  CHECK((result.is_cancelled && result.trials.size() == 1));
  CHECK_FALSE(store_winner(problem, result, TuningStore(folder.path())));
}

TEST_CASE("A winner serves its own range of sizes and precision, and a damaged one is replaced") {
  const ScratchFolder folder;
  const TuningStore store(folder.path());
  const Problem problem = small_problem(find_kernel("abs"));
  const auto tile_for = [&](size_t batch, Precision precision = Precision::f64) {
    const KernelConfig config{.precision = precision,
                              .threads = 1,
                              .batch = batch,
                              .stored_tuning = std::bind_front(&TuningStore::find, store)};
    return problem.entry->prepare(problem.subject(), config)->tuning().tile;
  };
  const int usual = tile_for(64);
  const TuningRecord record = record_of(problem, {.tuning = {.tile = 4096}}, true);
  store.save(record);
  CHECK((tile_for(64) == 4096 && tile_for(255) == 4096));
  CHECK((tile_for(63) == usual && tile_for(256) == usual && tile_for(64, Precision::f32) == usual));

  const auto file = std::filesystem::directory_iterator(folder.path())->path();
  std::string text = read_file(file);
  for (const std::string& damaged :
       {text.substr(0, 50), std::string("[]"), text.replace(text.find("4096"), 4, "-1")}) {
    folder.write(file.filename().string(), damaged);
    CHECK(tile_for(64) == usual);
  }
  store.save(record);
  CHECK(tile_for(64) == 4096);
}

TEST_CASE("Two writers share a store") {
  const ScratchFolder folder;
  const auto write = [&](const char* kernel) {
    const TuningStore store(folder.path());
    bool is_always_whole = true;
    for (int i = 0; i < 50; ++i) {
      for (const char* name : {kernel, "sign"}) {
        const Problem problem = small_problem(find_kernel(name));
        store.save(record_of(problem, {.tuning = {.tile = 4096}}, true));
        is_always_whole &=
            store.find(*problem.entry, problem.subject(), problem.config).has_value();
      }
    }
    return is_always_whole;
  };
  auto other = std::async(std::launch::async, write, "abs");
  CHECK(write("min"));
  CHECK(other.get());
  CHECK(TuningStore(folder.path()).winners().size() == 3);
}

}  // namespace
}  // namespace kinescope::test
