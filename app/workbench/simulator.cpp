#include "app/workbench/simulator.hpp"

#include "app/workbench/workbench.hpp"
#include "engine/motion/workspace_edits.hpp"

namespace kinescope {

/// A few robots run sooner on the CPU, and can afford f64.
KernelConfig Simulator::config() const {
  const ComputeOptions& options = bench_.options().compute;
  const bool is_many = bench_.workspace.simulation.count > 64;
  KernelConfig config = options.config(is_many ? bench_.device() : Device::cpu,
                                       is_many ? Precision::f32 : Precision::f64);
  config.precision = arithmetic_of(config.precision);
  return config;
}

bool Simulator::must_restart() const {
  const auto beginning = [](const Workspace& of) {
    const SimulationSetup& setup = of.simulation;
    return std::tie(of.robot, of.log, of.move.start, setup.count, setup.spreads.start,
                    setup.has_ground);
  };
  if (!asked_ || tape_.empty() || device_ != config().device) return true;
  // Later moments are a record, which other edits leave alone.
  return tape_.now().moment->time == 0 ? *asked_ != bench_.workspace
                                       : beginning(*asked_) != beginning(bench_.workspace);
}

const Instant* Simulator::now() const {
  // Another robot may have been opened earlier in this frame.
  const bool is_current =
      !tape_.empty() && tape_.now().moment->scenario->workspace.robot == bench_.workspace.robot;
  return is_shown && is_current ? &tape_.now() : nullptr;
}

void Simulator::seek(double time) {
  playing_ = false;
  is_unwanted_ = !is_fresh_;
  tape_.seek(time);
}

void Simulator::step_back() {
  if (tape_.empty()) return;
  seek(tape_.now().moment->time);
  tape_.shift(-1);
}

void Simulator::step_forward() {
  playing_ = false;
  if (!tape_.empty() && !tape_.shift(1)) ++steps_asked_;
}

void Simulator::reset() { asked_.reset(); }

void Simulator::advance(double seconds) {
  constexpr double most_owed = 0.1;
  waited_ += seconds;
  if (slice_.valid() && slice_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    collect();
  if (!is_shown) return;
  if (asked_) copy_side_settings(bench_.workspace, *asked_);

  const double step = bench_.workspace.simulation.step.value_or(
      tape_.empty() ? 1 : tape_.now().moment->scenario->controls.step);
  owed_ = playing_ ? std::min(owed_ + speed * seconds, std::max(speed * most_owed, step)) : 0;
  const bool awaits_gpu = bench_.is_changing_device() && config().precision == Precision::f32;
  if (slice_.valid() || awaits_gpu) return;
  const bool is_edited = asked_ != bench_.workspace;
  if (!problem_.empty() && !is_edited) return;
  const size_t steps = std::exchange(steps_asked_, 0) + static_cast<size_t>(owed_ / step + 1e-6);
  if (steps > 0 || must_restart()) start(steps);
}

void Simulator::start(size_t steps) {
  is_fresh_ = must_restart();
  is_unwanted_ = false;
  waited_ = 0;
  asked_ = bench_.workspace;
  LiveSimulation::Slice slice{bench_.workspace, bench_.timed(), config(), bench_.options().seed};
  device_ = slice.config.device;
  if (!is_fresh_) {
    slice.from = tape_.now().state;
    slice.steps = steps;
    slice.pull = pull;
  }
  slice_ = std::async(std::launch::async,
                      [live = live_, slice = std::move(slice)] { return live->run(slice); });
}

void Simulator::collect() {
  try {
    Instant next = slice_.get();
    problem_.clear();
    steps_a_second_ = live_->steps_a_second();
    if (std::exchange(is_fresh_, false)) tape_.clear();
    if (is_unwanted_) return;
    owed_ =
        tape_.empty() ? 0 : std::max(owed_ - (next.moment->time - tape_.now().moment->time), 0.0);
    if (next.moment->has_first_diverged) playing_ = false;
    tape_.add(std::move(next));
  } catch (const std::exception& error) {
    problem_ = error.what();
    playing_ = false;
    tape_.clear();
  }
}

void Simulator::wait() {
  if (slice_.valid()) collect();
}

void Simulator::run_to(double time) {
  constexpr double frame = 1.0 / 60;
  playing_ = false;
  wait();
  advance(0);
  for (wait(); !tape_.empty(); wait()) {
    const Moment& moment = *tape_.now().moment;
    const double step = moment.scenario->controls.step;
    if (moment.time > time - step / 2) return;
    start(std::max(std::round(std::min(time - moment.time, frame) / step), 1.0));
  }
}

void Simulator::release() {
  wait();
  tape_.clear();
  live_ = std::make_shared<LiveSimulation>();
  asked_.reset();
}

}  // namespace kinescope
