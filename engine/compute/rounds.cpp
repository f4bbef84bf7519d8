#include "engine/compute/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/compute/quiet_turn.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/runtime/replay.hpp"
#include "kernels/runtime/telemetry.hpp"

namespace kinescope {
namespace {

double median_of(std::vector<double>& values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Spread spread_of(std::vector<double> times) {
  const double count = times.size();
  Spread spread{median_of(times), std::reduce(times.begin(), times.end()) / count, 0, times.front(),
                times.back()};
  double squares = 0;
  for (double& time : times) {
    squares += std::pow(time - spread.mean, 2);
    time = std::abs(time - spread.median);
  }
  spread.deviation = std::sqrt(squares / std::max(count - 1, 1.0));
  constexpr double to_standard_error = 1.4826 * 1.2533;  // For a normal distribution.
  spread.noise = to_standard_error * median_of(times) / std::sqrt(count);
  return spread;
}

Rounds::Rounds(Workload& workload, Kernel& kernel, const TimingOptions& options, double launches)
    : workload_(workload),
      is_cold_(options.cold),
      timer_(workload.memory() == Memory::device ? workload.stream() : Stream(Device::cpu)),
      round_([&workload, &kernel] { workload.launch(kernel); }) {
  if (is_cold_) return;
  launches_ = std::clamp(launches, 1.0, 1000.0);
  round_ = [once = round_, count = launches_] {
    for (int i = 0; i < count; ++i) once();
  };
  if (options.graph && workload.memory() == Memory::device) {
    round_ = capture(workload.stream(), round_);
    has_run_up_ = true;
  }
}

double Rounds::next() {
  const auto turn = take_quiet_turn();
  const profiler::Range range(profiler::Domain::work, "timed round", workload_.stream());
  const profiler::Mute mute;
  if (is_cold_) workload_.flush_cache();
  // The timed graph is queued while this one runs, so the GPU does not wait for the host.
  if (has_run_up_) round_();
  timer_.start();
  round_();
  timer_.stop();
  return timer_.seconds() / launches_;
}

double rough_seconds(Workload& workload, Kernel& kernel, const TimingOptions& options) {
  const double once = Rounds(workload, kernel, options, 1).next();
  return once > 1e-4 ? once : Rounds(workload, kernel, options, 2e-4 / once).next();
}

std::string throttling_of(Device device) {
  return device == Device::cuda ? read_telemetry().throttling : "";
}

}  // namespace kinescope
