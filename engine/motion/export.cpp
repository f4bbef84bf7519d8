#include "engine/motion/export.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/motion/shortcuts.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/sensing/recording.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/host_memory.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

std::pair<double, double> range_of(double duration, const ExportOptions& options) {
  const double begin = options.begin.value_or(0);
  const double end = std::min(options.end.value_or(duration), duration);
  if (!(begin >= 0 && begin < end)) {
    throw Error("From {:g} to {:g} s there is nothing to write: the motion runs from 0 to {:g} s.",
                begin, options.end.value_or(duration), duration);
  }
  return {begin, end};
}

void refuse_unsafe(const fs::path& path, const TimedMove& timed, double asked, bool ignore_limits) {
  if (timed.dead_end) {
    throw Error("{} was not written. {} Move that pose, or reach it in joint space.", path.string(),
                timed.dead_end->text);
  }
  if (timed.violations.empty() || ignore_limits) return;
  const bool is_hurried =
      asked < timed.shortest_duration &&
      std::ranges::count(timed.violations, Quantity::position, &Violation::quantity) == 0;
  throw Error(
      "{} was not written, as the trajectory {}:\n  {}\n{}, or override with "
      "--ignore-limits.",
      path.string(), timed.impact ? "is unsafe" : "breaks these limits",
      join(timed.violations, &Violation::text, "\n  "),
      is_hurried
          ? formatted("Allow {:.3f} s or more", std::ceil(timed.shortest_duration * 1e3) / 1e3)
      : timed.impact ? "Add waypoints that go around, or allow that pair in the scene"
                     : "Change the poses or the load");
}

/// Nothing overrides this for a move that is free, as every plan is.
void refuse_shortcuts(const fs::path& path, const Workspace& workspace, const TimedMove& timed,
                      const Trajectory& rows) {
  // Within the limits, lines of 2 ms stray from the curve by micrometres. A hurried move's go
  // further.
  const double hurry = std::max(timed.shortest_duration / timed.duration(), 1.0);
  if (timed.impact || hurry * (rows.time[1] - rows.time[0]) < 0.002001) return;
  const auto impact = impact_between_samples(workspace, timed, rows.time, rows.q);
  if (!impact) return;
  const auto& [part, other] = impact->parts;
  throw Error(
      "{} was not written. Its samples are so far apart that, between them, {} at {:.3f} s. "
      "Export more of them.",
      path.string(),
      part.empty() ? "the check for collisions gives up"
                   : formatted("{} collides with {}", part, other),
      impact->time);
}

/// A controller would have to jump to the first speed, and stop dead at the last.
void refuse_moving_ends(const fs::path& path, const Trajectory& trajectory) {
  if (!holds_joint_trajectory(path)) return;
  const size_t width = trajectory.v.size() / trajectory.time.size();
  const auto moves = [](double speed) { return std::abs(speed) > 1e-6; };
  if (std::ranges::any_of(trajectory.v.first(width), moves) ||
      std::ranges::any_of(trajectory.v.last(width), moves)) {
    throw Error(
        "{} was not written, as that time range begins or ends in motion, and a JointTrajectory is "
        "from rest to rest. Cut it at stops, or override with --ignore-limits.",
        path.string());
  }
}

std::vector<int> chosen_joints(const fs::path& path, const Workspace& workspace,
                               std::vector<int> joints, ExportedJoints choice) {
  if (choice == ExportedJoints::all) return joints;
  const std::vector<int> gripper = gripper_joints(workspace);
  const bool wants_gripper = choice == ExportedJoints::gripper;
  std::erase_if(joints,
                [&](int link) { return (std::ranges::count(gripper, link) > 0) != wants_gripper; });
  if (!joints.empty()) return joints;
  throw Error("{} was not written, as none of the joints that move is {}. Export them all.",
              path.string(), wants_gripper ? "a gripper's" : "an arm's");
}

/// Holds the rows that are written, unless a log already does.
class Table {
 public:
  explicit Table(MotionKernels& kernels) : kernels_(kernels), samples_(kernels_.stream()) {}

  Trajectory sample(const TimedMove& timed, std::vector<double> times) {
    times_ = std::move(times);
    const Tree& tree = kernels_.tree();
    check_host_room(8.0 * times_.size() * (tree.position_count + 3 * tree.velocity_count));
    timed.sample(tree, times_, samples_.resize(tree, times_.size()));
    kernels_.find_torques(samples_);
    return {times_, samples_.q.host(), samples_.v.host(), samples_.a.host(), samples_.tau.host()};
  }

  Trajectory resample(const TimedMove& timed, const ExportOptions& options) {
    const Log& log = *timed.log;
    const Trajectory rows = sample(timed, export_times(timed.duration(), timed.samples, options));
    const size_t width = kernels_.tree().velocity_count;
    efforts_.resize(log.effort.empty() ? 0 : rows.v.size());
    for (size_t i = 0; i < efforts_.size() / width; ++i)
      interpolate_efforts(log, times_[i], std::span(efforts_).subspan(i * width, width));
    for (double& time : times_) time += log.time[0];
    logged_ = efforts_;
    return rows;
  }

  /// The log's own rows within the range.
  Trajectory cut(const Replay& replay, const ExportOptions& options) {
    const Log& log = *replay.log();
    const auto [begin, end] = range_of(log.time.back() - log.time[0], options);
    const auto since = [&](double stamp) { return stamp - log.time[0]; };
    const double slack = 1e-9 + 1e-15 * std::abs(log.time.back());
    const size_t first =
        std::ranges::lower_bound(log.time, begin - slack, {}, since) - log.time.begin();
    const size_t last =
        std::ranges::upper_bound(log.time, end + slack, {}, since) - log.time.begin();
    if (last < first + 2) {
      throw Error("From {:g} to {:g} s the log has fewer than two rows. Give a --rate.", begin,
                  end);
    }
    const auto part = [&](std::span<const double> all) {
      const size_t width = all.size() / log.time.size();
      return all.subspan(first * width, (last - first) * width);
    };
    logged_ = part(log.effort);
    return {part(log.time), part(log.q), part(log.v), part(log.a), part(replay.torques())};
  }

  /// Logged efforts where there are any and they are wanted, and otherwise the model's if it has
  /// any.
  std::span<const double> torques(std::span<const double> model, bool has_inertia,
                                  bool model_only) {
    const std::span<const double> logged = model_only ? logged_.first(0) : logged_;
    if (logged.empty() && has_inertia) return model;
    efforts_.resize(model.size());
    for (size_t i = 0; i < model.size(); ++i) {
      efforts_[i] = !logged.empty() && !std::isnan(logged[i]) ? logged[i]
                    : has_inertia                             ? model[i]
                                                              : NAN;
    }
    return efforts_;
  }

 private:
  MotionKernels& kernels_;
  Samples samples_;
  std::vector<double> times_;
  std::vector<double> efforts_;
  std::span<const double> logged_;
};

/// `replay` is a log's.
ExportReport write_timed(const fs::path& path, const Workspace& workspace, TimedMove motion,
                         const std::optional<Replay>& replay, MotionKernels& kernels,
                         const ExportOptions& options, const ComputeOptions& compute,
                         const std::function<void(double)>& report_progress) {
  const Robot& robot = *workspace.robot;
  ExportReport report{.timed = std::move(motion), .device = kernels.stream().device()};
  const TimedMove& timed = report.timed;
  if (!replay)
    refuse_unsafe(path, timed, workspace.move.duration.value_or(unlimited), options.ignore_limits);

  Table table(kernels);
  Trajectory rows =
      !replay        ? table.sample(timed, export_times(timed.duration(), timed.samples, options))
      : options.rate ? table.resample(timed, options)
                     : table.cut(*replay, options);
  rows.tau = table.torques(rows.tau, robot.has_inertia, options.model_torques);
  if (!replay && !options.ignore_limits) refuse_moving_ends(path, rows);
  const std::vector<int> joints = chosen_joints(
      path, workspace,
      replay && !workspace.move.group ? workspace.log->joints : workspace.moving_joints(),
      options.joints);
  const double gap = rows.time[1] - rows.time[0];
  const bool is_curved = !replay && !workspace.move.is_line();
  if (is_curved) refuse_shortcuts(path, workspace, timed, rows);
  std::optional<Recording> recording;
  if (records_sensors(path, options) && !workspace.sensors.empty()) {
    const double start = replay ? workspace.log->time.front() : 0;
    rows.recording = &recording.emplace(workspace, timed, rows.time.front() - start,
                                        rows.time.back() - start, compute, report_progress);
    report.sensor_frames = recording->shots().size();
    report.device = recording->device();
  }
  report.warnings = write_trajectory(path, workspace, joints, rows, options.with_efforts);
  const bool is_loaded = workspace.setup.payload > 0 || workspace.setup.wrench.acts();
  const bool has_read_efforts =
      replay && !workspace.log->path.empty() && !workspace.log->effort.empty();
  if (has_read_efforts && is_loaded && !options.model_torques) {
    report.warnings.emplace_back(
        "The log's own efforts are kept, whatever the payload and the wrench. For the model's "
        "torques, give --model-torques or tick them in the dialog.");
  }
  if (is_curved && gap > 0.1001) {
    report.warnings.push_back(formatted(
        "Samples are {:.3g} s apart, so a controller will cut across the path that was checked. "
        "Export more of them.",
        gap));
  }
  report.samples = rows.time.size();
  report.duration = rows.time.back() - rows.time.front();
  return report;
}

}  // namespace

bool holds_joint_trajectory(const fs::path& path) {
  return std::ranges::count(std::array{".yaml", ".yml", ".mcap"}, extension_of(path)) > 0;
}

bool records_sensors(const fs::path& path, const ExportOptions& options) {
  return options.with_sensors && extension_of(path) == ".mcap";
}

std::vector<double> export_times(double duration, size_t samples, const ExportOptions& options) {
  const auto [begin, end] = range_of(duration, options);
  if (!options.rate) {
    check_sample_count(samples);
    return even_times(
        begin, end,
        1 + std::max(std::ceil((samples - 1) * ((end - begin) / duration) - 1e-6), 1.0));
  }
  // A sliver of a last gap would be no use to a controller, so the gap before takes it.
  const double gaps = std::max(std::ceil((end - begin) * *options.rate - 0.01), 1.0);
  if (!(*options.rate > 0 && gaps < most_samples)) {
    throw Error(
        "A rate of {:g} a second for {:g} s is not possible: a trajectory has from 2 to {} "
        "samples.",
        *options.rate, end - begin, most_samples);
  }
  std::vector<double> times(gaps + 1, end);
  for (size_t i = 0; i + 1 < times.size(); ++i) times[i] = begin + i / *options.rate;
  return times;
}

ExportReport export_motion(const fs::path& path, const Workspace& workspace,
                           const ExportOptions& options, const ComputeOptions& compute,
                           const std::function<void(const TimedMove&)>& tell,
                           const std::function<void(double)>& report_progress) {
  check_trajectory_path(path);
  const Robot& robot = *workspace.robot;
  robot.require_joints();
  // Writing the file takes far longer than a motion's kernels do.
  const KernelConfig config = compute.config(compute.device_for_one_job(0));
  MoveTimer timer(workspace, config);
  TimedMove timed = timer.time(workspace);
  if (tell) tell(timed);
  MotionKernels kernels(workspace, config);
  return write_timed(path, workspace, std::move(timed), timer.replay(), kernels, options, compute,
                     report_progress);
}

ExportReport export_timed(const fs::path& path, const Workspace& workspace, TimedMove timed,
                          MotionKernels& kernels, const ExportOptions& options,
                          const ComputeOptions& compute) {
  kernels.apply_setup(workspace);
  return write_timed(path, workspace, std::move(timed), {}, kernels, options, compute, {});
}

}  // namespace kinescope
