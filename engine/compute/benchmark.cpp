#include "engine/compute/benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/replay.hpp"
#include "kernels/runtime/timer.hpp"
#include "kernels/runtime/workload.hpp"

namespace kinescope {
namespace {

double time_of(Timer& timer, const std::function<void()>& work) {
  timer.start();
  work();
  timer.stop();
  return timer.seconds();
}

/// Each time is the mean of a round of launches that is long enough for the clock.
std::vector<double> time_launches(Workload& workload, const BenchmarkRequest& request) {
  constexpr double round_seconds = 1e-3;
  constexpr size_t fewest_rounds = 5;
  const bool is_resident = request.memory == Memory::device;
  Timer timer(is_resident ? workload.stream() : Stream(Device::cpu));
  const auto launch = [&] {
    workload.launch();
    if (request.memory == Memory::pinned) workload.stream().synchronize();
  };

  const int launches = std::clamp(round_seconds / time_of(timer, launch), 1.0, 1000.0);
  std::function<void()> round = [&] {
    for (int i = 0; i < launches; ++i) launch();
  };
  if (is_resident) round = capture(workload.stream(), round);

  time_of(timer, round);
  std::vector<double> times;
  for (double spent = 0; spent < request.seconds || times.size() < fewest_rounds;) {
    const double seconds = time_of(timer, round);
    times.push_back(seconds / launches);
    spent += std::max(seconds, round_seconds / 10);
  }
  return times;
}

Measurement summarise(std::vector<double> times) {
  std::ranges::sort(times);
  const double mean = std::reduce(times.begin(), times.end()) / times.size();
  double squares = 0;
  for (const double time : times) squares += (time - mean) * (time - mean);
  return {times[times.size() / 2], mean, std::sqrt(squares / (times.size() - 1)), times.front(),
          times.back()};
}

}  // namespace

Measurement benchmark(const KernelEntry& entry, const Subject& subject, const KernelConfig& config,
                      const BenchmarkRequest& request) {
  Stream(config.device).synchronize();  // Starting the driver is not the kernel's cost.
  Timer wall{Stream(Device::cpu)};
  std::unique_ptr<Kernel> kernel;
  double first_result = time_of(wall, [&] { kernel = entry.prepare(subject, config); });
  Workload workload(*kernel, request.batch, request.memory, request.seed);
  first_result += time_of(wall, [&] {
    workload.launch();
    workload.stream().synchronize();
  });

  const double error = workload.error_against(*entry.prepare(subject, {.threads = 1}));
  if (!(error <= KernelEntry::tolerance(config))) {
    throw Error("{} is off by {:.2g} against f64, and {:g} is allowed. It was not timed.",
                entry.name, error, KernelEntry::tolerance(config));
  }

  Measurement measurement = summarise(time_launches(workload, request));
  measurement.first_result = first_result;
  measurement.bytes = kernel->bytes_moved(workload.arguments());
  measurement.operations = kernel->signature().operations;
  measurement.error = error;
  return measurement;
}

}  // namespace kinescope
