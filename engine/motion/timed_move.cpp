#include "engine/motion/timed_move.hpp"

#include <algorithm>

#include "engine/motion/replay.hpp"
#include "kernels/runtime/cpu_workers.hpp"

namespace kinescope {
namespace {

void state_at(std::span<const TimedLeg> legs, double time, const StateRows& state) {
  const auto& [leg, begin, end] =
      *(std::ranges::upper_bound(legs.subspan(1), time, {}, &TimedLeg::begin) - 1);
  if (time > end) return leg->path.state_at({1, 0, 0}, state);
  const double duration = end - begin;
  const auto [s, rate, change] = leg->pace.at((time - begin) / duration);
  leg->path.state_at({s, rate / duration, change / (duration * duration)}, state);
}

}  // namespace

void TimedMove::sample(const Tree& tree, std::span<const double> times,
                       const StateRows& states) const {
  static const CpuWorkers workers;
  workers.split(times.size(), 8192, [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      log ? interpolate(tree, *log, times[i], states.row(i))
          : state_at(legs, times[i], states.row(i));
    }
  });
}

const Scene& TimedMove::scene_at(double time) const {
  return (std::ranges::upper_bound(std::span(stages).subspan(1), time, {}, &Stage::begin) - 1)
      ->scene;
}

double TimedMove::peak(int coordinate, Quantity quantity) const {
  double peak = 0;
  for (const auto& [leg, begin, end] : legs) {
    peak = std::max(
        peak, quantity == Quantity::torque
                  ? leg->survey.peak_torque(coordinate, end - begin)
                  : leg->survey.peak_rate(coordinate, static_cast<int>(quantity), end - begin));
  }
  return peak;
}

bool TimedMove::violates(const Joint& joint, std::optional<Quantity> quantity) const {
  return std::ranges::any_of(violations, [&](const Violation& violation) {
    const int k = violation.coordinate - joint.v_index;
    return k >= 0 && k < joint.velocity_count() &&
           violation.quantity == quantity.value_or(violation.quantity);
  });
}

std::vector<double> even_times(double begin, double end, size_t count) {
  std::vector<double> times(count, end);
  for (size_t i = 0; i + 1 < count; ++i) times[i] = begin + (end - begin) * i / (count - 1);
  return times;
}

}  // namespace kinescope
