#include "engine/simulation/live_simulation.hpp"

#include <algorithm>

#include "kernels/dynamics/model.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

constexpr double longest_launch = 0.01;

void add_percentiles(const Array& rows, std::vector<Percentiles>& spread) {
  std::vector<double> columns = rows.with_axes_swapped().to_doubles();
  const size_t count = rows.shape()[0];
  for (auto first = columns.begin(); first != columns.end(); first += count) {
    Percentiles& found = spread.emplace_back();
    auto low = first;
    for (size_t k = 0; const double share : {0.05, 0.25, 0.5, 0.75, 0.95}) {
      const auto place = first + std::lround(share * (count - 1));
      std::nth_element(low, place, first + count);
      found[k++] = *(low = place);
    }
  }
}

std::vector<double> first_row(const Array& rows) {
  std::vector<double> values = rows.to_doubles();
  values.resize(rows.shape()[1]);
  values.shrink_to_fit();
  return values;
}

}  // namespace

void LiveSimulation::prepare(const Slice& slice) {
  const Workspace& workspace = slice.workspace;
  if (!scenario_ || scenario_->workspace != workspace) {
    const bool is_new_robot = !scenario_ || scenario_->workspace.robot != workspace.robot;
    Footing footing = is_new_robot ? find_footing(*workspace.robot) : footing_;
    Scenario scenario(workspace, slice.timed, footing);
    scenario.form.can_be_pulled = true;
    scenario_ = std::make_shared<Scenario>(std::move(scenario));
    footing_ = std::move(footing);
  }
  const auto kind = [](const Workspace& of, const KernelConfig& config) {
    // Losses are constants of the kernel.
    return std::tuple(of.robot, of.setup.tool, of.setup.joint_losses, of.simulation.count,
                      config.device, config.precision);
  };
  const bool is_same_kind = ensemble_ && kind(ensemble_->scenario().workspace,
                                              ensemble_->config()) == kind(workspace, slice.config);
  if (is_same_kind && ensemble_->scenario().form == scenario_->form)
    return ensemble_->adjust(*scenario_);

  KernelConfig config = slice.config;
  config.live_parameters = true;
  ensemble_.reset();  // If what follows throws, the next slice starts over.
  Ensemble ensemble(*scenario_, config, slice.seed);
  if (!is_same_kind) {
    position_ = prepare_for(ensemble, "position");
    crowd_ = std::make_shared<Crowd>(ensemble);
  }
  ensemble_ = std::move(ensemble);
  seconds_a_step_ = 1;
}

Instant LiveSimulation::run(const Slice& slice) {
  prepare(slice);
  const profiler::Range range(profiler::Domain::work, "simulate a slice");
  slice.from ? ensemble_->restore(*slice.from) : ensemble_->reset();
  ensemble_->set_pull(slice.pull);
  if (const size_t steps = std::min<double>(slice.steps, 1 + longest_launch / seconds_a_step_);
      steps > 0) {
    const double began = profiler::now();
    ensemble_->advance(steps);
    ensemble_->stream().synchronize();
    seconds_a_step_ = (profiler::now() - began) / steps;
  }
  return {std::make_shared<Moment>(observe()), std::make_shared<Snapshot>(ensemble_->snapshot()),
          crowd_};
}

Moment LiveSimulation::observe() {
  const size_t robots = std::min(ensemble_->count(), sampled_robots);
  const Observation seen = ensemble_->observe(robots);
  const Array tools({robots, 3}, Precision::f32);
  position_->set_parameters(dynamics::live_parameters(scenario_->tree));
  position_->run(
      {std::array<const void*, 1>{seen.q.data()}, std::array<void*, 1>{tools.data()}, robots});

  const std::span<float> tool = tools.values<float>();
  Moment moment{
      .scenario = scenario_,
      .time = ensemble_->time(),
      .first = {first_row(seen.q), first_row(seen.v), first_row(seen.a), first_row(seen.tau)},
      .tool = {tool[0], tool[1], tool[2]},
      .diverged = ensemble_->count_diverged(),
      .has_first_diverged = first_row(seen.diverged)[0] > 0};
  moment.balance = balance_of(scenario_->tree, moment.first);
  for (const Array* rows : {&seen.q, &tools}) add_percentiles(*rows, moment.spread);
  return moment;
}

}  // namespace kinescope
