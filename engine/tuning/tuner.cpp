#include "engine/tuning/tuner.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "engine/compute/benchmark.hpp"
#include "engine/tuning/reasons.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

constexpr size_t challengers = 8;
constexpr int final_rounds = 21;
/// Under this, a gain is within what differs from run to run.
constexpr double least_gain = 0.02;

double margin_between(const Trial& a, const Trial& b) {
  return std::max(least_gain,
                  3 * std::hypot(spread_of(a.times).noise, spread_of(b.times).noise) / a.seconds);
}

bool beats(const Trial& a, const Trial& b) {
  return b.seconds > a.seconds * (1 + margin_between(a, b));
}

class Tuner {
 public:
  Tuner(const Problem& problem, const TuneOptions& options, std::stop_token stop,
        std::function<void(const TuneProgress&)> report)
      : problem_(problem),
        budget_(options.strategy == Strategy::budgeted ? options.budget_seconds : unlimited),
        stop_(std::move(stop)),
        report_(std::move(report)),
        incumbents_{problem.default_tuning()},
        search_(problem.knobs(), incumbents_[0], options.strategy, problem.timing.seed),
        workload_(*prepare(incumbents_[0]), *problem.entry->reference(problem.subject()),
                  problem.config.batch, problem.memory(), problem.timing.seed),
        progress_{.space_size = search_.space_size()} {
    if (const TuningSource& source = problem.config.stored_tuning) {
      const auto stored = source(*problem.entry, problem.subject(), problem.config);
      if (stored && *stored != incumbents_[0]) incumbents_.push_back(*stored);
    }
  }

  TuneResult run() {
    for (auto next = incumbents_; !next.empty(); next = search_.propose(trials())) {
      try_all(next);
      if (must_stop()) break;
    }
    TuneResult result{.space_size = search_.space_size()};
    if (!stop_.stop_requested()) hold_finals(result);
    result.trials = std::move(trials());
    if (!stop_.stop_requested()) find_reasons(result);
    result.is_cancelled = stop_.stop_requested();
    result.seconds = profiler::now() - start_;
    return result;
  }

 private:
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  std::vector<Trial>& trials() { return progress_.trials; }

  /// The end of the budget is kept for the finals.
  bool must_stop() const {
    return stop_.stop_requested() || profiler::now() - start_ > 0.8 * budget_;
  }

  std::unique_ptr<Kernel> prepare(const Tuning& tuning) const {
    KernelConfig config = problem_.config;
    config.tuning = tuning;
    return problem_.entry->prepare(problem_.subject(), config);
  }

  /// Null if it is impossible, which the trial then says.
  std::unique_ptr<Kernel> try_to_prepare(Trial& trial) const {
    const double start = profiler::now();
    try {
      std::unique_ptr<Kernel> kernel = prepare(trial.tuning);
      trial.compile_seconds = profiler::now() - start;
      return kernel;
    } catch (const Error& error) {
      trial = {trial.tuning, Verdict::impossible, error.what()};
      return nullptr;
    }
  }

  /// Compiles them side by side, then times them with the cores quiet again.
  void try_all(const std::vector<Tuning>& tunings) {
    const bool is_first = trials().empty();
    std::vector<std::optional<Trial>> batch(tunings.size());
    std::vector<std::unique_ptr<Kernel>> kernels(tunings.size());
    tbb::parallel_for(size_t{0}, tunings.size(), [&](size_t i) {
      if (!is_first && must_stop()) return;
      kernels[i] = try_to_prepare(batch[i].emplace(Trial{tunings[i]}));
    });
    // Timing is quick beside compiling, so what has been compiled is timed even past the budget.
    const double end = std::max(start_ + 0.8 * budget_, profiler::now() + 0.05 * budget_);
    for (size_t i = 0;
         i < batch.size() && !stop_.stop_requested() && (is_first || profiler::now() < end); ++i) {
      if (!batch[i]) continue;
      if (kernels[i]) check_and_time(*kernels[i], *batch[i]);
      trials().push_back(*std::move(batch[i]));
      progress_.share = std::max(1.0 * trials().size() / search_.space_size(),
                                 (profiler::now() - start_) / budget_);
      if (report_) report_(progress_);
    }
  }

  void check_and_time(Kernel& kernel, Trial& trial) {
    const profiler::Range range(profiler::Domain::work, "trial");
    trial.reason =
        complaint_about(workload_.error_of(kernel), problem_.entry->tolerance(kernel.config()));
    if (!trial.reason.empty()) {
      trial.verdict = Verdict::wrong;
      return;
    }
    if (best_ == unlimited) best_ = rough_seconds(workload_, kernel, problem_.timing);
    Rounds rounds(workload_, kernel, problem_.timing, 3e-4 / best_);
    // One that is far behind is not worth timing well.
    for (int i = 0; i < 5 && (i < 2 || std::ranges::min(trial.times) < 1.3 * best_); ++i) {
      trial.times.push_back(rounds.next());
    }
    trial.seconds = spread_of(trial.times).median;
    best_ = trials().empty() ? trial.seconds : std::min(best_, trial.seconds);
  }

  /// The incumbents that work, then the fastest of the rest.
  std::vector<Trial*> choose_finalists(size_t& incumbents) {
    if (trials()[0].verdict != Verdict::correct) {
      throw Error("{} fails with its default tuning. {}", problem_.entry->name, trials()[0].reason);
    }
    std::vector<Trial*> chosen;
    for (Trial& trial : trials()) {
      if (trial.verdict == Verdict::correct) chosen.push_back(&trial);
    }
    incumbents = incumbents_.size() == 2 && trials()[1].verdict == Verdict::correct ? 2 : 1;
    std::ranges::sort(chosen | std::views::drop(incumbents), {}, &Trial::seconds);
    chosen.resize(std::min(chosen.size(), incumbents + challengers));
    return chosen;
  }

  /// In turn, so that a change of clock or of load falls on all alike. False if it is stopped.
  bool time_in_turn(std::span<Trial* const> chosen,
                    std::span<const std::unique_ptr<Kernel>> kernels, std::string& throttling) {
    std::deque<Rounds> rounds;
    for (size_t i = 0; i < chosen.size(); ++i) {
      rounds.emplace_back(workload_, *kernels[i], problem_.timing, 1e-3 / best_);
      chosen[i]->times.clear();
    }
    for (int round = 0; round < final_rounds; ++round) {
      if (stop_.stop_requested()) return false;
      if (round >= 5 && profiler::now() - start_ > 0.97 * budget_) break;
      for (size_t k = 0; k < chosen.size(); ++k) {
        const size_t i = (round + k) % chosen.size();
        chosen[i]->times.push_back(rounds[i].next());
      }
      if (round % 10 == 4 && throttling.empty()) throttling = throttling_of(problem_.config.device);
    }
    for (Trial* trial : chosen) trial->seconds = spread_of(trial->times).median;
    return true;
  }

  void hold_finals(TuneResult& result) {
    const profiler::Range range(profiler::Domain::work, "finals");
    size_t incumbents = 0;
    const std::vector<Trial*> chosen = choose_finalists(incumbents);
    std::vector<std::unique_ptr<Kernel>> kernels(chosen.size());
    for (size_t i = 0; i < chosen.size(); ++i) kernels[i] = prepare(chosen[i]->tuning);
    if (!time_in_turn(chosen, kernels, result.throttling)) return;
    std::vector<Trial> finalists(chosen.size());
    std::ranges::transform(chosen, finalists.begin(), [](const Trial* trial) { return *trial; });
    judge(finalists, incumbents, problem_.knobs(), result);
  }

  /// Times the winner against itself with each knob changed.
  void find_reasons(TuneResult& result) {
    const profiler::Range range(profiler::Domain::work, "reasons");
    std::vector<Knob> knobs = problem_.knobs();
    std::erase_if(knobs, [&](const Knob& knob) { return !rival_for(knob, result); });
    // The winner comes last.
    std::vector<Trial> entrants(knobs.size() + 1, result.winner);
    std::vector<std::unique_ptr<Kernel>> kernels(entrants.size());
    tbb::parallel_for(size_t{0}, entrants.size(), [&](size_t i) {
      if (i < knobs.size()) entrants[i] = {*rival_for(knobs[i], result)};
      kernels[i] = try_to_prepare(entrants[i]);
    });
    if (!kernels.back()) return;

    std::vector<Trial*> timed;
    std::vector<Footprint> footprints(entrants.size());
    for (size_t i = 0; i < entrants.size(); ++i) {
      if (!kernels[i]) continue;
      timed.push_back(&entrants[i]);
      footprints[i] = footprint_of(*kernels[i], workload_.arguments());
    }
    std::erase(kernels, nullptr);
    if (!time_in_turn(timed, kernels, result.throttling)) return;

    const Trial& winner = entrants.back();
    for (size_t i = 0; i < knobs.size(); ++i) {
      const Knob& knob = knobs[i];
      const Trial& rival = entrants[i];
      const bool runs = rival.verdict == Verdict::correct;
      result.reasons.push_back(
          {knob.name, knob.text_of(winner.tuning.*knob.member),
           knob.text_of(rival.tuning.*knob.member),
           runs ? rival.seconds / winner.seconds : unlimited, !runs || beats(winner, rival),
           runs ? cause_of(knob, footprints.back(), footprints[i]) : rival.reason});
    }
    std::ranges::sort(result.reasons, std::greater(), [](const Reason& reason) {
      return std::pair(reason.is_decisive, reason.slowdown);
    });
  }

  const Problem& problem_;
  double start_ = profiler::now();
  double budget_;
  std::stop_token stop_;
  std::function<void(const TuneProgress&)> report_;
  std::vector<Tuning> incumbents_;
  Search search_;
  Workload workload_;
  TuneProgress progress_;
  double best_ = unlimited;
};

}  // namespace

TuneResult tune(const Problem& problem, const TuneOptions& options, const std::stop_token& stop,
                const std::function<void(const TuneProgress&)>& report) {
  Stream(problem.config.device).synchronize();  // Starting the driver is not part of the budget.
  return Tuner(problem, options, stop, report).run();
}

void judge(std::span<const Trial> finalists, size_t incumbents, std::span<const Knob> knobs,
           TuneResult& result) {
  const Trial& fastest = *std::ranges::min_element(finalists, {}, &Trial::seconds);
  const auto rank = [&](const Trial& trial) {
    const size_t place = std::min<size_t>(&trial - finalists.data(), incumbents);
    const bool is_beaten = place < incumbents
                               ? beats(fastest, trial)
                               : trial.seconds > fastest.seconds * (1 + least_gain / 2);
    const bool is_no_gain = place > 0 && !beats(trial, finalists[0]);
    return std::tuple(is_no_gain, is_beaten, place,
                      distance(trial.tuning, finalists[0].tuning, knobs), trial.tuning);
  };
  result.by_default = finalists[0];
  result.fastest = fastest;
  result.winner = *std::ranges::min_element(finalists, {}, rank);
  result.margin = margin_between(fastest, finalists[0]);
}

std::vector<TuningRecord> TuneResult::records(const Problem& problem) const {
  std::vector<TuningRecord> all;
  all.reserve(trials.size());
  for (const Trial& trial : trials) {
    all.push_back(record_of(problem, trial, !is_cancelled && trial.tuning == winner.tuning));
  }
  return all;
}

bool store_winner(const Problem& problem, const TuneResult& result, const TuningStore& store) {
  if (result.is_cancelled || problem.timing.cold) return false;
  store.save(record_of(problem, result.winner, true));
  return true;
}

}  // namespace kinescope
