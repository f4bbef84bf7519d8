#pragma once

#include <mutex>

#include "engine/compute/benchmark.hpp"
#include "engine/compute/ceilings.hpp"
#include "engine/motion/workspace.hpp"
#include "engine/tuning/tuner.hpp"

namespace kinescope {

class Workbench;

/// What the user has chosen to time.
struct Experiment {
  const KernelEntry* entry = &find_kernel("inverse-dynamics");
  size_t batch = 65536;
  Precision precision = Precision::f32;
  Layout layout = Layout::batch_first;
  bool fast_math = false;
  bool live_parameters = false;
  TimingOptions timing{.seconds = 0.12};
  std::optional<Tuning> tuning;  ///< The stored winner, or else the default, unless given.

  bool operator==(const Experiment&) const = default;
};

struct Reading {
  Problem problem;  ///< With the tuning that was used.
  std::optional<Measurement> measured;
  std::string refusal;
  std::string source;
  bool is_default = false;
  bool is_stored = false;  ///< Whether its tuning is the stored winner.
};

/// Times and tunes kernels for the panels, on a worker and one job at a time.
class Lab {
 public:
  explicit Lab(Workbench& bench) : bench_(bench) {}
  ~Lab() { cancel(); }
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;

  Experiment experiment;
  TuneOptions search;
  std::optional<Reading> pinned;

  /// The experiment, for the open robot and the device in use.
  Problem problem() const;
  bool is_busy() const { return is_busy_; }

  // Panels call these every frame that they are shown. They start whatever is out of date.
  const std::optional<Reading>& reading();
  const std::optional<Ceilings>& ceilings();

  /// Whether the reading is of the experiment as it now is.
  bool is_current() const { return is_current_; }
  void choose_kernel(const KernelEntry* entry);
  void measure_again() { measured_.reset(); }
  void forget_ceilings() { ceilings_.reset(); }
  /// Lets go of what belongs to another device.
  void reset();
  /// For the experiment, and for the scene if it runs that kernel.
  void set_tuning(const std::optional<Tuning>& tuning);

  /// Has the next reading time the default tuning too, and pin that.
  void pin_default();
  /// Stores the reading's tuning, as if the tuner had found it.
  void keep();

  void start_tuning();
  void cancel() { stop_.request_stop(); }
  bool is_tuning() const { return is_tuning_; }
  /// Of the search that is running, or of the last.
  const std::optional<Problem>& tuned_problem() const { return tuned_; }
  TuneProgress progress() const;
  const std::optional<TuneResult>& result() const { return result_; }

  const std::vector<TuningRecord>& winners();
  void forget(const TuningKey& key);

 private:
  bool can_start() const;
  /// `work` runs on the worker, and what it returns on the interface's thread.
  void start(std::string label, std::function<std::function<void()>()> work);
  void take_up_winner(const std::string& kernel);

  struct SharedProgress {
    std::mutex mutex;
    TuneProgress progress;
  };

  Workbench& bench_;
  bool is_busy_ = false;
  bool is_tuning_ = false;
  bool is_current_ = false;
  bool wants_default_ = false;
  /// The scene, the sphere count and the field, for a kernel that reads them.
  using Surroundings = std::tuple<Scene, std::optional<int>, Field>;
  std::optional<std::tuple<Experiment, std::shared_ptr<const Robot>, Setup, Surroundings>>
      measured_;
  std::optional<Reading> reading_;
  std::optional<Ceilings> ceilings_;
  std::stop_source stop_;
  std::optional<Problem> tuned_;
  std::shared_ptr<SharedProgress> shared_ = std::make_shared<SharedProgress>();
  std::optional<TuneResult> result_;
  std::optional<std::vector<TuningRecord>> winners_;
};

}  // namespace kinescope
