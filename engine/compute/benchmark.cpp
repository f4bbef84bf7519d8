#include "engine/compute/benchmark.hpp"

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

std::string complaint_about(double error, double tolerance) {
  if (error <= tolerance) return {};
  return formatted("Its results are off by {:.2g} against f64, and {:g} is allowed.", error,
                   tolerance);
}

Measurement benchmark(const Problem& problem, const std::stop_token& stop) {
  const auto check_stop = [&] {
    if (stop.stop_requested()) throw Error("The timing was stopped.");
  };
  const KernelConfig& config = problem.config;
  Stream(config.device).synchronize();  // Starting the driver is not the kernel's cost.
  double start = profiler::now();
  const auto kernel = problem.entry->prepare(problem.subject(), config);
  const double preparing = profiler::now() - start;

  Workload workload(*kernel, *problem.entry->reference(problem.subject()), config.batch,
                    problem.memory(), problem.timing.seed);
  check_stop();
  start = profiler::now();
  workload.launch(*kernel);
  workload.stream().synchronize();
  const double first_launch = profiler::now() - start;
  check_stop();
  Measurement measured{
      .first_result = preparing + first_launch,
      .batch = config.batch,
      .bytes = kernel->bytes_moved(workload.arguments()),
      .operations = kernel->signature().operations_an_item(workload.arguments().samples),
      .error = workload.error_of(*kernel),
      .tuning = kernel->tuning(),
      .occupancy = kernel->occupancy(config.batch)};
  if (const std::string complaint =
          complaint_about(measured.error, problem.entry->tolerance(kernel->config()));
      !complaint.empty()) {
    throw Error("{} was not timed. {}", problem.entry->name, complaint);
  }

  check_stop();
  const size_t fewest_rounds = first_launch > 0.5 ? 2 : 5;
  Rounds rounds(workload, *kernel, problem.timing,
                1e-3 / rough_seconds(workload, *kernel, problem.timing));
  std::vector<double> times;
  for (const double end = profiler::now() + problem.timing.seconds;
       times.size() < fewest_rounds || profiler::now() < end;) {
    check_stop();
    times.push_back(rounds.next());
  }
  measured.time = spread_of(std::move(times));
  measured.throttling = throttling_of(config.device);
  return measured;
}

}  // namespace kinescope
