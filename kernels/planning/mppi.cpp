#include "kernels/planning/mppi.hpp"

#include <cmath>

#include "kernels/linalg/loops.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

// clang-format off
#include "kernels/planning/random.cuh"
#include "kernels/planning/mppi.cuh"

constexpr std::string_view steps_text =
#include "kernels/planning/random.cuh.inc"
#include "kernels/planning/mppi.cuh.inc"
    ;
// clang-format on

static_assert(sizeof(Measures) == Servo::measure_count * sizeof(float));

constexpr Tariff own_tariff{.least = 0.002F, .margin = 0.01F, .en_route = 0.2F};
constexpr Tariff obstacle_tariff{.least = 0.005F, .margin = 0.06F, .en_route = 0.5F};
constexpr Tariff threat_tariff{.least = -open_space, .margin = 0.15F, .anywhere = 10};

KernelConfig in_f32(KernelConfig config) {
  config.precision = Precision::f32;
  return config;
}

struct Floats : TypedBuffer<float> {
  explicit Floats(const Stream& stream) : TypedBuffer(own_memory(stream.device()), stream) {}
};

/// Clearance from one of the hazards.
struct Lookout {
  Tariff tariff;
  std::unique_ptr<Kernel> kernel;
  std::shared_ptr<const World> world{};
};

/// How many rows the CPU measures between looks at the watch. A row takes from under a microsecond
/// to most of a millisecond, near a large mesh.
class Slice {
 public:
  explicit Slice(size_t threads) : least_(widest_register * threads) {}

  size_t rows() const { return rows_; }
  void forget() { rows_ = least_; }
  void learn(size_t rows, double seconds) {
    const double fitting = std::min(rows * wanted_seconds / (seconds + 1e-9), 2.0 * rows_);
    rows_ = least_ * std::clamp<size_t>(fitting / least_, 1, 128);
  }

 private:
  /// Rows then share a register with the same others, whatever the slices.
  static constexpr size_t widest_register = 16;
  static constexpr double wanted_seconds = 0.004;

  size_t least_;
  size_t rows_ = least_;
};

}  // namespace

struct Mppi::State {
  State(const Tree& tree, const KernelConfig& config);

  void follow(Lookout& lookout, const std::shared_ptr<const World>& world, bool is_remounted) const;
  /// Clearances come first in `readings`, and their gradients second.
  void measure(Lookout& lookout, const float* rows, size_t count);
  Outset set_out(const Frame& frame);
  // These two give false if it was over first.
  bool roll_out(const Frame& frame, const Outset& from, const float* controls, int count,
                float* results, const IsOver& is_over);
  bool propose_plans(const Outset& from, int rollouts, const IsOver& is_over);
  void fetch(std::vector<float>& to, const float* from, size_t count) const {
    to.resize(count);
    stream.copy(to.data(), from, count * sizeof(float));
  }

  Stream stream;
  int width, freedoms;
  int batch;  ///< Rollouts that go through all their stages together.
  Slice slice;
  Servo servo;
  linalg::Loops loops;
  std::vector<Lookout> lookouts;
  std::vector<int> rate_places = std::vector<int>(width, -1);
  TypedBuffer<int> rates{own_memory(stream.device()), stream};
  ServoTask task;
  std::vector<double> spreads;

  Floats outset{stream}, goal_clearances{stream}, offsets{stream}, totals{stream};
  Floats q{stream}, v{stream}, measures{stream}, readings{stream}, costs{stream};
  Floats lows{stream}, weights{stream}, sums{stream};
  Floats plans{stream}, plan_totals{stream}, chosen{stream};
};

Mppi::State::State(const Tree& tree, const KernelConfig& config)
    : stream(config.device, {.name = "MPPI", .waits_at_end = true}),
      width(tree.position_count),
      freedoms(tree.velocity_count),
      batch(config.device == Device::cuda ? 16'384 : troop * config.most_threads()),
      slice(config.most_threads()),
      servo(tree, config),
      loops(stream, config, steps_text) {
  for (const Tariff& tariff : {own_tariff, obstacle_tariff, threat_tariff})
    lookouts.push_back({tariff, find_kernel("collision").prepare({tree}, config)});
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() == 1) rate_places[joint.q_index] = joint.v_index;
  }
  rates.copy_from(rate_places);
}

void Mppi::State::follow(Lookout& lookout, const std::shared_ptr<const World>& world,
                         bool is_remounted) const {
  if ((std::exchange(lookout.world, world) != world || is_remounted) && world)
    lookout.kernel->follow({.tree = task.tree, .world = world});
}

void Mppi::State::measure(Lookout& lookout, const float* rows, size_t count) {
  readings.resize(count * (13 + freedoms));
  float* clearances = readings.data();
  float* rest = clearances + count * (1 + freedoms);
  lookout.kernel->launch({std::array<const void*, 1>{rows},
                          std::array<void*, 6>{rest, clearances, rest + count, rest + 4 * count,
                                               rest + 6 * count, clearances + count},
                          count},
                         stream);
}

Outset Mppi::State::set_out(const Frame& frame) {
  std::vector<float> numbers(frame.q.begin(), frame.q.end());
  numbers.insert(numbers.end(), frame.v.begin(), frame.v.end());
  numbers.insert(numbers.end(), task.goal.begin(), task.goal.end());
  numbers.insert(numbers.end(), spreads.begin(), spreads.end());
  for (const auto& [place, slopes] : frame.walls) {
    numbers.insert(numbers.end(), place.begin(), place.end());
    for (const int rate : rate_places) numbers.push_back(rate < 0 ? 0 : slopes[rate]);
  }
  outset.queue_copy_from(numbers);

  const size_t size = 2 * frame.sizes.horizon * width + 1;
  if (!frame.passed || chosen.size() != size) {
    chosen.resize(size);
    stream.fill(chosen.data(), 0, size * sizeof(float));
  }
  const auto row = [&](size_t index) { return outset.data() + index * width; };
  return {row(0),
          row(1),
          row(2),
          row(3),
          chosen.data(),
          row(4),
          width,
          static_cast<int>(frame.sizes.horizon),
          static_cast<int>(frame.passed.value_or(0))};
}

bool Mppi::State::roll_out(const Frame& frame, const Outset& from, const float* controls, int count,
                           float* results, const IsOver& is_over) {
  const size_t rows = frame.sizes.horizon * count;
  const size_t stride = size_t{1} * count * width;
  q.resize(rows * width + stride);
  v.resize(q.size());
  measures.resize(rows * Servo::measure_count);
  costs.resize(rows);
  auto* measured = reinterpret_cast<Measures*>(measures.data());

  loops.run(stride, SetOut{from, q.data(), v.data()});
  for (size_t step = 0; step < frame.sizes.horizon; ++step) {
    if (step < 2)
      servo.set(task, {step == 0 ? frame.first_seconds : frame.law.seconds, frame.law.lag});
    float* own_q = q.data() + step * stride;
    float* own_v = v.data() + step * stride;
    servo.step({own_q, own_v, controls + step * stride, own_q + stride, own_v + stride,
                measured + step * count},
               count, stream);
  }

  const float seconds = frame.law.seconds;
  const float first_seconds = frame.first_seconds;
  loops.run(rows, ChargeMotion{measured, costs.data(), count, from.horizon, first_seconds / seconds,
                               seconds});
  for (size_t first = 0; first < rows;) {
    if (is_over()) return false;
    const double began = profiler::now();
    const size_t part =
        stream.device() == Device::cuda ? rows : std::min(slice.rows(), rows - first);
    const size_t state = stride + first * width;
    for (size_t i = 0; i < lookouts.size(); ++i) {
      if (!lookouts[i].world) continue;
      measure(lookouts[i], q.data() + state, part);
      loops.run(part, ChargeClearance{lookouts[i].tariff, readings.data(), readings.data() + part,
                                      v.data() + state, rates.data(), measured + first,
                                      goal_clearances.data() + i, costs.data() + first, width,
                                      freedoms, from.horizon, seconds / 2});
    }
    slice.learn(part, profiler::now() - began);
    first += part;
  }
  if (const int walls = frame.walls.size(); walls > 0) {
    loops.run(rows, ChargeWalls{from.walls, q.data() + stride, v.data() + stride, costs.data(),
                                walls, width, seconds / 2});
  }
  loops.run(count, AddCosts{costs.data(), results, count, from.horizon});
  return true;
}

bool Mppi::State::propose_plans(const Outset& from, int rollouts, const IsOver& is_over) {
  const int troops = (rollouts + troop - 1) / troop;
  const int controls = from.horizon * width;
  const size_t columns = controls + 1;
  lows.resize(1 + troops);
  weights.resize(size_t{mean_count} * rollouts);
  sums.resize(columns * mean_count * troops);
  plans.resize(size_t{plan_count} * controls);
  const Softmax softmax{totals.data(), lows.data(), weights.data(), sums.data(),
                        rollouts,      troops,      controls};
  loops.run(troops, FindLeast{totals.data(), lows.data() + 1, rollouts, troop});
  loops.run(1, FindLeast{lows.data() + 1, lows.data(), troops, troops});
  loops.run(rollouts, Weigh{softmax});
  for (int first = 0; first < rollouts; first += batch) {
    if (is_over()) return false;
    const int count = std::min(batch, rollouts - first);
    loops.run(
        columns * ((count + troop - 1) / troop),
        AddOffsets{softmax, offsets.data() + size_t{1} * first * controls, first, count, width},
        256);
  }
  loops.run(plans.size(), ProposePlans{from, softmax, plans.data()});
  return true;
}

Mppi::Mppi(const Tree& tree, KernelConfig config)
    : state_(std::make_unique<State>(tree, in_f32(std::move(config)))) {}

Mppi::~Mppi() = default;

std::vector<CompileRequest> Mppi::cuda_sources(const Tree& tree, KernelConfig config) {
  return {Servo::cuda_source(tree, in_f32(std::move(config))),
          linalg::Loops::cuda_source(steps_text)};
}

void Mppi::aim(const ServoTask& task, std::vector<double> spreads, const Hazards& hazards) {
  State& it = *state_;
  it.stream.synchronize();
  const bool is_remounted =
      it.task.goal.empty() || it.task.tree.links[0].origin != task.tree.links[0].origin;
  it.task = task;
  it.slice.forget();
  it.spreads = std::move(spreads);
  it.goal_clearances.queue_copy_from(std::vector<float>(it.lookouts.size(), open_space));
  it.q.queue_copy_from(std::vector<float>(task.goal.begin(), task.goal.end()));
  const std::array worlds{hazards.itself, hazards.obstacles, hazards.threats};
  for (size_t i = 0; i < worlds.size(); ++i) {
    it.follow(it.lookouts[i], worlds[i], is_remounted);
    if (!worlds[i] || !hazards.is_goal_free) continue;
    it.measure(it.lookouts[i], it.q.data(), 1);
    it.stream.copy(it.goal_clearances.data() + i, it.readings.data(), sizeof(float));
  }
}

std::optional<Mppi::Outlook> Mppi::improve(const Frame& frame, const IsOver& is_over) {
  State& it = *state_;
  const int rollouts = frame.sizes.rollouts;
  const size_t controls = frame.sizes.horizon * it.width;
  const Outset from = it.set_out(frame);
  it.offsets.resize(rollouts * controls);
  it.totals.resize(rollouts);
  it.plan_totals.resize(plan_count);

  // Those that are shown are of the first batch, and wait aside while the rest are rolled out.
  Floats shown(it.stream);
  int shown_count = 0;
  for (int first = 0; first < rollouts; first += it.batch) {
    const int count = std::min(it.batch, rollouts - first);
    float* offsets = it.offsets.data() + first * controls;
    it.loops.run(
        size_t{1} * count * it.width,
        DrawOffsets{from, offsets, first, count, Dice{frame.seed}.stirred(0).stirred(frame.number)},
        256);
    if (!it.roll_out(frame, from, offsets, count, it.totals.data() + first, is_over))
      return std::nullopt;
    if (first > 0) continue;
    shown_count = std::min<int>(frame.shown, count);
    const size_t row_bytes = it.width * sizeof(float);
    shown.resize(shown_count * controls);
    it.stream.copy_rows(
        {reinterpret_cast<std::byte*>(shown.data()), shown_count * row_bytes},
        {reinterpret_cast<std::byte*>(it.q.data()) + count * row_bytes, count * row_bytes},
        shown_count * row_bytes, frame.sizes.horizon);
  }

  if (!it.propose_plans(from, rollouts, is_over) ||
      !it.roll_out(frame, from, it.plans.data(), plan_count, it.plan_totals.data(), is_over))
    return std::nullopt;
  float* plan = it.chosen.data();
  it.loops.run(controls, ChoosePlan{it.plans.data(), it.plan_totals.data(),
                                    it.q.data() + size_t{plan_count} * it.width, plan,
                                    plan + controls, plan + 2 * controls, it.width});
  Outlook outlook;
  it.fetch(outlook.plan, plan, controls);
  it.fetch(outlook.way, plan + controls, controls);
  it.fetch(outlook.rollouts, shown.data(), shown.size());
  it.fetch(outlook.costs, it.totals.data(), shown_count);
  it.stream.copy(&outlook.cost, plan + 2 * controls, sizeof(float));
  it.stream.synchronize();
  return outlook;
}

}  // namespace kinescope
