#pragma once

#include <stop_token>

#include "engine/tuning/search.hpp"
#include "engine/tuning/store.hpp"

namespace kinescope {

struct TuneOptions {
  Strategy strategy = Strategy::budgeted;
  double budget_seconds = 10;  ///< For the budgeted search, compiling included.
};

struct TuneProgress {
  std::vector<Trial> trials;
  size_t space_size = 0;
  double share = 0;  ///< Of the work that may have to be done.
};

/// What one of the winner's settings is worth, from timing it with only that one changed.
struct Reason {
  std::string knob;
  std::string value;
  std::string rival;    ///< The default's value, or else the best of the others that were tried.
  double slowdown = 1;  ///< The time with the rival, over the winner's.
  bool is_decisive = false;  ///< Whether the rival is slower by more than the noise.
  std::string cause;         ///< What the rival changes in the launch.
};

struct TuneResult {
  std::vector<Trial> trials;
  size_t space_size = 0;
  bool is_cancelled = false;  ///< There is then no winner.
  // These three are as the finals timed them.
  Trial by_default;
  Trial fastest;
  Trial winner;
  std::vector<Reason> reasons;  ///< The weightiest first.
  double margin = 0;            ///< The least gain that counts, as a share.
  double seconds = 0;
  std::string throttling;

  std::vector<TuningRecord> records(const Problem& problem) const;
};

/// Searches the problem's knobs, and nothing that changes its results. Every candidate is checked
/// against f64 before it is timed. Throws Error if the default tuning does not work.
TuneResult tune(const Problem& problem, const TuneOptions& options,
                const std::stop_token& stop = {},
                const std::function<void(const TuneProgress&)>& report = {});

/// Picks from finalists that were timed in turn: the default comes first, then the stored winner if
/// there is one. Each keeps its place unless it is beaten by more than the noise, and among the
/// rest a tie goes to the one nearest the default, so that runs agree.
void judge(std::span<const Trial> finalists, size_t incumbents, std::span<const Knob> knobs,
           TuneResult& result);

/// Stores the winner. False if there is none, or if it is for a cold cache.
bool store_winner(const Problem& problem, const TuneResult& result, const TuningStore& store);

}  // namespace kinescope
