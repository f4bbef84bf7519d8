#pragma once

#include "engine/compute/problem.hpp"
#include "kernels/runtime/timer.hpp"
#include "kernels/runtime/workload.hpp"

namespace kinescope {

/// Times for one launch, in seconds.
struct Spread {
  double median = 0;
  double mean = 0;
  double deviation = 0;
  double least = 0;
  double most = 0;
  double noise = 0;  ///< The median's standard error, which outliers do not inflate.
};

/// Of at least one time.
Spread spread_of(std::vector<double> times);

/// Times a kernel in rounds of launches that are long enough for the clock.
class Rounds {
 public:
  /// A round has about `launches`, but at least one. Give kernels that are compared the same
  /// number.
  Rounds(Workload& workload, Kernel& kernel, const TimingOptions& options, double launches);

  /// One more round's time for a launch.
  double next();

 private:
  Workload& workload_;
  bool is_cold_;
  Timer timer_;
  std::function<void()> round_;

  int launches_ = 1;
  bool has_run_up_ = false;
};

/// A launch's time, near enough to size rounds by.
double rough_seconds(Workload& workload, Kernel& kernel, const TimingOptions& options);

/// What is holding a device's clocks down. Empty if nothing is, or if that is not known.
std::string throttling_of(Device device);

}  // namespace kinescope
