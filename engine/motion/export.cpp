#include "engine/motion/export.hpp"

#include <algorithm>
#include <limits>

#include "engine/io/text.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

std::vector<double> sample_times(double duration, size_t count) {
  std::vector<double> times(count, duration);
  for (size_t i = 0; i + 1 < count; ++i) times[i] = duration * i / (count - 1);
  return times;
}

[[noreturn]] void refuse(const fs::path& path, const TimedMove& timed) {
  const bool is_hurried =
      timed.line.duration < timed.shortest_duration &&
      std::ranges::count(timed.violations, Quantity::position, &Violation::quantity) == 0;
  throw Error(
      "{} was not written, as the trajectory breaks these limits:\n  {}\n{}, or override with "
      "--ignore-limits.",
      path.string(), join(timed.violations, &Violation::text, "\n  "),
      is_hurried
          ? std::format("Allow {:.3f} s or more", std::ceil(timed.shortest_duration * 1e3) / 1e3)
          : "Change the poses or the load");
}

}  // namespace

void export_trajectory(const fs::path& path, const Workspace& workspace, const TimedMove& timed,
                       MotionKernels& kernels, bool ignore_limits) {
  check_trajectory_path(path);
  const Robot& robot = *workspace.robot;
  if (robot.tree.velocity_count == 0) throw Error("{} has no joints that move.", robot.name);
  if (!timed.violations.empty() && !ignore_limits) refuse(path, timed);
  check_sample_count(timed.samples);

  Samples samples(kernels.stream());
  kernels.sample(timed.line, timed.samples, samples);
  if (!robot.has_inertia)
    std::ranges::fill(samples.tau.host(), std::numeric_limits<double>::quiet_NaN());
  write_trajectory(path, workspace, workspace.moving_joints(),
                   {sample_times(timed.line.duration, timed.samples), samples.q.host(),
                    samples.v.host(), samples.a.host(), samples.tau.host()});
}

}  // namespace kinescope
