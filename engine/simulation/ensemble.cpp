#include "engine/simulation/ensemble.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "engine/robot/coordinates.hpp"
#include "kernels/dynamics/model.hpp"
#include "kernels/runtime/gpu_fault.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

/// Calls `use(robot, normal)` for all but the first robot. A robot's draws depend only on the seed,
/// the purpose and its number.
template <class Use>
void for_each_other(size_t count, unsigned seed, unsigned purpose, const Use& use) {
  constexpr size_t batch = 1024;
  tbb::parallel_for(size_t{0}, (count + batch - 1) / batch, [&](size_t part) {
    std::seed_seq sequence{seed, purpose, static_cast<unsigned>(part)};
    std::mt19937 random(sequence);
    std::normal_distribution<float> normal;
    for (size_t i = std::max<size_t>(part * batch, 1); i < std::min(count, (part + 1) * batch);
         ++i) {
      use(i, [&]() -> double { return normal(random); });
    }
  });
}

std::vector<double> scattered_starts(const Scenario& scenario, std::span<const double> given,
                                     unsigned seed) {
  const SimulationSetup& setup = scenario.workspace.simulation;
  const std::vector<double>& start = scenario.start;
  std::vector<double> all(setup.count * start.size());
  for (size_t i = 0; i < setup.count; ++i) std::ranges::copy(start, all.begin() + i * start.size());
  for (size_t i = 0; !given.empty() && i < all.size(); ++i) {
    const size_t k = i % start.size();
    const double lift = start[k] - scenario.motion.start[k];
    all[i] = given[i % given.size()] + lift;
  }
  if (setup.spreads.start == 0) return all;

  const std::vector<int> joints = scenario.tree.independent_joints();
  const std::vector<Coordinate> coordinates = position_coordinates(scenario.tree, joints);
  for_each_other(setup.count, seed, 0, [&](size_t robot, const auto& normal) {
    const std::span q = std::span(all).subspan(robot * start.size(), start.size());
    for (const int link : joints) {
      const Joint& joint = scenario.tree.links[link].joint;
      const std::span own = q.subspan(joint.q_index, joint.position_count());
      const double nominal = own[0];
      for (int k = joint.q_index; k < joint.q_index + joint.position_count(); ++k) {
        const double scale = coordinates[k].is_length ? 0.1 : joint.has_quaternion() ? 0.5 : 1;
        q[k] += scale * setup.spreads.start * normal();
      }
      if (joint.has_quaternion()) {
        const std::span turn = own.last(4);
        const double length =
            std::sqrt(std::inner_product(turn.begin(), turn.end(), turn.begin(), 0.0));
        for (double& part : turn) part /= length;
      } else if (own.size() == 1 && setup.has_limits) {
        const JointBounds& bounds = scenario.form.bounds[joint.v_index];
        own[0] =
            std::clamp(own[0], std::min(bounds.lower, nominal), std::max(bounds.upper, nominal));
      }
    }
  });
  return all;
}

std::unique_ptr<Kernel> compile(const Scenario& scenario, KernelConfig config,
                                bool takes_wrenches) {
  config.batch = scenario.workspace.simulation.count;
  if (config.device == Device::cuda) {
    // Two states of its own, three snapshots for the window, and its other buffers.
    const size_t rates = scenario.tree.velocity_count;
    const size_t numbers = 5 * (scenario.tree.position_count + rates + 1) + 3 * rates + 2;
    check_gpu_room(config.batch, numbers * size_of(config.precision), "robots");
  }
  const Wrenches wrenches = takes_wrenches ? Wrenches::at_frame : Wrenches::none;
  return rollout_entry(scenario.form)
      .prepare({scenario.tree, scenario.workspace.setup.tool, wrenches}, config);
}

}  // namespace

Ensemble::Ensemble(const Scenario& scenario, KernelConfig config, unsigned seed,
                   bool takes_wrenches)
    : scenario_(scenario),
      seed_(seed),
      kernel_(compile(scenario, std::move(config), takes_wrenches)),
      stream_(kernel_->config().device, {.name = "simulation", .waits_at_end = true}),
      state_(allocate_state()),
      scratch_(allocate_state()),
      torques_(allocate(scenario.form.drive == Drive::torques ? scenario.tree.velocity_count : 0)),
      wrenches_(allocate(takes_wrenches ? 6 : 0)),
      extra_payloads_(allocate(1)),
      gain_factors_(allocate(1)),
      a_(allocate(scenario.tree.velocity_count)),
      effort_(allocate(scenario.tree.velocity_count)) {
  for (const Buffer* zeros : {&torques_, &wrenches_}) stream_.fill(zeros->data(), 0, zeros->size());
  deal_differences();
  reset();
}

void Ensemble::adjust(const Scenario& scenario) {
  const auto differences = [](const Workspace& of) {
    return std::tuple(of.simulation.spreads, of.setup.payload);
  };
  const bool are_same = differences(scenario.workspace) == differences(scenario_.workspace);
  scenario_ = scenario;
  if (!are_same) deal_differences();
}

void Ensemble::deal_differences() {
  const Deviations& spreads = scenario_.workspace.simulation.spreads;
  const double nominal = scenario_.workspace.setup.payload;
  payloads_.assign(count(), nominal);
  gains_.assign(count(), 1);
  std::vector<double> extras(count());
  for_each_other(count(), seed_, 1, [&](size_t i, const auto& normal) {
    payloads_[i] = std::max(nominal + spreads.payload * normal(), 0.0);
    gains_[i] = std::exp(spreads.gain * normal());
    extras[i] = payloads_[i] - nominal;
  });
  upload(extras, extra_payloads_);
  upload(gains_, gain_factors_);
}

void Ensemble::set_starts(std::vector<double> q) {
  starts_ = std::move(q);
  reset();
}

void Ensemble::reset() {
  state_.time = 0;
  upload(scattered_starts(scenario_, starts_, seed_), state_.q);
  for (const Buffer* zeros : {&state_.v, &state_.diverged})
    stream_.fill(zeros->data(), 0, zeros->size());
}

void Ensemble::advance(size_t steps) {
  while (steps > 0) {
    const size_t taken = std::min(steps, aim());
    launch(count(), taken, state_);
    state_.time += taken * scenario_.controls.step;
    steps -= taken;
  }
}

/// Each piece is a parabola that has the motion's velocity at both ends. Pieces begin at fixed
/// times, so a run does not depend on how it is sliced.
size_t Ensemble::aim() {
  constexpr double longest_piece = 0.004;
  RolloutControls& controls = scenario_.controls;
  controls.time = state_.time;
  if (!scenario_.is_followed_in_pieces()) return SIZE_MAX;
  const size_t steps = std::max(longest_piece / controls.step + 1e-6, 1.0);
  const size_t now = std::llround(state_.time / controls.step);
  const double begin = (now - now % steps) * controls.step;
  const double length = steps * controls.step;

  const Tree& tree = scenario_.tree;
  const size_t width = tree.velocity_count;
  controls.start.resize(2 * tree.position_count);
  for (auto* rates : {&controls.velocity, &controls.acceleration}) rates->resize(2 * width);
  scenario_.motion.sample(tree, std::array{begin, begin + length},
                          {controls.start, controls.velocity, controls.acceleration, 2});
  for (size_t k = 0; k < width; ++k)
    controls.acceleration[k] = (controls.velocity[width + k] - controls.velocity[k]) / length;
  controls.start.resize(tree.position_count);
  for (auto* rates : {&controls.velocity, &controls.acceleration}) rates->resize(width);
  controls.time -= begin;
  return begin > controls.duration ? SIZE_MAX : steps - now % steps;
}

void Ensemble::launch(size_t robots, size_t steps, const Snapshot& to) {
  std::vector<double> parameters =
      config().live_parameters ? dynamics::live_parameters(scenario_.tree) : std::vector<double>{};
  std::ranges::copy(rollout_parameters(scenario_.tree, scenario_.controls),
                    std::back_inserter(parameters));
  kernel_->set_parameters(parameters);

  std::vector<const void*> inputs{state_.q.data(), state_.v.data()};
  if (scenario_.form.drive == Drive::torques) inputs.push_back(torques_.data());
  inputs.insert(inputs.end(),
                {extra_payloads_.data(), gain_factors_.data(), state_.diverged.data()});
  if (wrenches_.size() > 0) inputs.push_back(wrenches_.data());
  const std::array<void*, 5> outputs{to.q.data(), to.v.data(), to.diverged.data(), a_.data(),
                                     effort_.data()};
  kernel_->launch({inputs, outputs, robots, steps}, stream_);
}

Observation Ensemble::observe(size_t robots) {
  aim();
  launch(robots, 1, scratch_);
  const auto fetch = [&](const Buffer& from) {
    Array rows({robots, from.size() / count() / size_of(config().precision)}, config().precision);
    stream_.copy(rows.data(), from.data(), rows.bytes());
    return rows;
  };
  Observation seen{fetch(state_.q), fetch(state_.v), fetch(a_), fetch(effort_),
                   fetch(state_.diverged)};
  stream_.synchronize();
  return seen;
}

size_t Ensemble::count_diverged() {
  const Array flags({count()}, config().precision);
  stream_.copy(flags.data(), state_.diverged.data(), flags.bytes());
  stream_.synchronize();
  return with_real_type(flags.precision(), [&]<class Real>(Real) -> size_t {
    return std::ranges::count_if(flags.values<Real>(), [](Real flag) { return flag > 0; });
  });
}

Snapshot Ensemble::snapshot() const {
  Snapshot saved = allocate_state();
  copy(state_, saved);
  stream_.synchronize();
  return saved;
}

Buffer Ensemble::allocate(size_t width) const {
  return Buffer(own_memory(stream_.device()), count() * width * size_of(config().precision),
                stream_);
}

Snapshot Ensemble::allocate_state() const {
  return {0, allocate(scenario_.tree.position_count), allocate(scenario_.tree.velocity_count),
          allocate(1)};
}

void Ensemble::copy(const Snapshot& from, Snapshot& to) const {
  to.time = from.time;
  for (const auto part : {&Snapshot::q, &Snapshot::v, &Snapshot::diverged}) {
    stream_.copy((to.*part).data(), (from.*part).data(), (to.*part).size());
  }
}

void Ensemble::upload(std::span<const double> values, const Buffer& to) const {
  const Array converted = Array({values.size()}, values).converted_to(config().precision);
  stream_.copy(to.data(), converted.data(), converted.bytes());
  for (size_t done = converted.bytes(); done < to.size(); done *= 2)
    stream_.copy(to.data() + done, to.data(), std::min(done, to.size() - done));
}

}  // namespace kinescope
