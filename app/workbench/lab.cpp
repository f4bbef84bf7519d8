#include "app/workbench/lab.hpp"

#include "app/workbench/workbench.hpp"
#include "engine/collision/surround.hpp"
#include "engine/reach/reaching_of.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// On the CPU, it is what a GPU would run.
std::string listing_of(Problem problem) {
  if (std::exchange(problem.config.device, Device::cuda) == Device::cpu) {
    problem.config.tuning = problem.default_tuning();
  }
  return problem.entry->cuda_source(problem.subject(), problem.config).source;
}

Problem by_default(Problem problem) {
  problem.config.tuning.reset();
  problem.config.stored_tuning = {};
  return problem;
}

Reading take_reading(const Problem& problem, const Workspace& workspace,
                     const std::stop_token& stop) {
  Reading reading{problem};
  std::optional<Tuning>& tuning = reading.problem.config.tuning;
  try {
    surround(reading.problem, workspace);
    reading.measured = benchmark(reading.problem, stop);
    tuning = reading.measured->tuning;
    reading.source = listing_of(reading.problem);
    const Problem& timed = reading.problem;
    reading.is_default = tuning == timed.default_tuning();
    reading.is_stored = tuning == TuningStore().find(*timed.entry, timed.subject(), timed.config);
  } catch (const Error& error) {
    reading.refusal = error.what();
  }
  return reading;
}

}  // namespace

Problem Lab::problem() const {
  Problem problem{.entry = experiment.entry,
                  .robot_name = bench_.robot().name,
                  .tree = bench_.workspace.tree(),
                  .frame = bench_.workspace.setup.tool,
                  .reaching = reaching_of(bench_.workspace),
                  .config = bench_.options().compute.config(bench_.device())};
  problem.set_timing(experiment.timing);
  KernelConfig& config = problem.config;
  config.precision = experiment.precision;
  config.layout = experiment.layout;
  config.fast_math = experiment.fast_math;
  config.live_parameters = experiment.live_parameters;
  config.batch = experiment.batch;
  config.tuning = experiment.tuning;
  return problem;
}

bool Lab::can_start() const { return !is_busy_ && !bench_.is_changing_device(); }

void Lab::start(std::string label, std::function<Jobs::Finish()> work) {
  is_busy_ = true;
  bench_.jobs.start(std::move(label), [this, work = std::move(work)] {
    std::promise<Jobs::Finish> outcome;
    try {
      outcome.set_value(work());
    } catch (...) {
      outcome.set_exception(std::current_exception());
    }
    return [this, finish = outcome.get_future().share()] {
      is_busy_ = is_tuning_ = false;
      finish.get()();
    };
  });
}

const std::optional<Reading>& Lab::reading() {
  const Workspace& workspace = bench_.workspace;
  const std::tuple wanted(
      experiment, workspace.robot, workspace.setup,
      experiment.entry->needs_world
          ? Surroundings(workspace.scene, workspace.sphere_count, workspace.field)
          : Surroundings());
  if (measured_ == wanted) return reading_;
  is_current_ = false;
  if (!is_tuning_) cancel();
  if (!can_start()) return reading_;
  measured_ = wanted;
  stop_ = {};
  start("Timing " + experiment.entry->name,
        [this, problem = problem(), workspace, stop = stop_.get_token(), both = wants_default_] {
          std::optional<Reading> usual;
          if (both) usual = take_reading(by_default(problem), workspace, stop);
          return [this, stop, usual, reading = take_reading(problem, workspace, stop)] {
            is_current_ = !stop.stop_requested();
            if (!is_current_) return measured_.reset();
            reading_ = reading;
            if (usual) wants_default_ = false;
            if (usual && usual->measured) pinned = usual;
          };
        });
  return reading_;
}

const std::optional<Ceilings>& Lab::ceilings() {
  if (ceilings_ || !can_start()) return ceilings_;
  ceilings_.emplace();  // A failure is reported once, and leaves these zeros.
  start("Measuring the ceilings", [this, config = problem().config] {
    return [this, measured = measure_ceilings(config)] { ceilings_ = measured; };
  });
  return ceilings_;
}

void Lab::choose_kernel(const KernelEntry* entry) {
  experiment.entry = entry;
  experiment.tuning = bench_.scene_tuning(entry->name);
}

void Lab::reset() {
  choose_kernel(experiment.entry);
  experiment.timing.memory.reset();
  measured_.reset();
  reading_.reset();
  ceilings_.reset();
}

void Lab::set_tuning(const std::optional<Tuning>& tuning) {
  if (std::exchange(experiment.tuning, tuning) != tuning)
    bench_.tune_scene(experiment.entry->name, tuning);
}

void Lab::pin_default() {
  wants_default_ = true;
  measure_again();
}

void Lab::keep() {
  if (!can_start() || !is_current_ || !reading_->measured) return;
  start("Storing a tuning", [this, kept = *reading_] {
    const Trial trial{.tuning = kept.measured->tuning,
                      .times = {kept.measured->time.median},
                      .seconds = kept.measured->time.median};
    TuningStore().save(record_of(kept.problem, trial, true));
    return [this, name = kept.problem.entry->name] { take_up_winner(name); };
  });
}

void Lab::start_tuning() {
  if (!can_start()) return;
  is_tuning_ = true;
  stop_ = {};
  result_.reset();
  shared_ = std::make_shared<SharedProgress>();
  tuned_ = problem();
  start("Tuning " + experiment.entry->name,
        [this, asked = *tuned_, of = bench_.workspace, options = search, stop = stop_.get_token(),
         shared = shared_] {
          Problem problem = asked;
          surround(problem, of);
          const TuneResult result = tune(problem, options, stop, [&](const TuneProgress& progress) {
            const std::scoped_lock lock(shared->mutex);
            shared->progress = progress;
          });
          return [this, problem, result] {
            tuned_ = problem;
            result_ = result;
            if (store_winner(problem, result, TuningStore())) take_up_winner(problem.entry->name);
          };
        });
}

TuneProgress Lab::progress() const {
  if (result_) return {result_->trials, result_->space_size, 1};
  const std::scoped_lock lock(shared_->mutex);
  return shared_->progress;
}

const std::vector<TuningRecord>& Lab::winners() {
  if (!winners_) winners_ = TuningStore().winners();
  return *winners_;
}

void Lab::forget(const TuningKey& key) {
  bench_.jobs.start("Forgetting a winner", [this, key] {
    TuningStore().forget(key);
    return [this, key] { take_up_winner(key.kernel); };
  });
}

void Lab::take_up_winner(const std::string& kernel) {
  winners_.reset();
  measured_.reset();
  if (kernel == experiment.entry->name) experiment.tuning.reset();
  bench_.tune_scene(kernel, std::nullopt);
}

}  // namespace kinescope
