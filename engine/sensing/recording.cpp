#include "engine/sensing/recording.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/motion/instant.hpp"
#include "engine/robot/summary.hpp"
#include "engine/sensing/job.hpp"
#include "engine/sensing/mounting.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr size_t most_sensors = 1000;
constexpr double most_frames = 1e6;
constexpr double most_bytes = 50e9;
constexpr double most_frame_bytes = 1e9;

/// The first, and the one after the last.
std::pair<double, double> frames_within(double begin, double end, double rate) {
  constexpr double slack = 1e-6;
  return {std::max(std::ceil(begin * rate - slack), 0.0), std::floor(end * rate + slack) + 1};
}

}  // namespace

Recording::Recording(const Workspace& workspace, const TimedMove& timed, double begin, double end,
                     const ComputeOptions& compute, std::function<void(double)> report_progress)
    : workspace_(workspace),
      timed_(timed),
      tree_(workspace.tree()),
      report_progress_(std::move(report_progress)) {
  double frames = 0;
  double bytes = 0;
  double rays = 0;
  for (const Sensor& sensor : workspace.sensors) {
    const auto [first, last] = frames_within(begin, end, sensor.rate);
    frames += last - first;
    bytes += (last - first) * add(sensor);
    rays += (last - first) * ray_count(sensor.optics);
  }
  if (sensors_.size() > most_sensors || frames > most_frames || bytes > most_bytes) {
    throw Error(
        "The sensors would give {:.0f} frames and {:.1f} GB, and an MCAP takes at most {:.0f} "
        "frames and {:g} GB, from {} sensors. Lower their rates or sizes, shorten the time range, "
        "or leave them out.",
        frames, 1e-9 * bytes, most_frames, 1e-9 * most_bytes, most_sensors);
  }
  for (unsigned index = 0; index < sensors_.size(); ++index) {
    const double rate = sensors_[index].rate;
    const auto [first, last] = frames_within(begin, end, rate);
    for (size_t frame = first; frame < last; ++frame)
      shots_.push_back({std::clamp(frame / rate, begin, end), index, static_cast<unsigned>(frame)});
  }
  std::ranges::stable_sort(shots_, {}, &Shot::time);
  rig_.emplace(config_for_rays(compute, rays));
}

size_t Recording::add(Sensor sensor) {
  const auto ends_in_tensor = [&] { return result_of(sensor).content == sensor::Content::tensor; };
  if (ends_in_tensor()) {
    warnings_.push_back(formatted(
        "The chain of '{}' ends in a tensor, so its topic has the image that enters network-input.",
        sensor.name));
    while (ends_in_tensor()) sensor.chain.pop_back();
  }
  const sensor::Raster result = result_of(sensor);
  constexpr size_t depth_and_label_bytes = 6;
  const size_t bytes =
      sensor.is_lidar()
          ? result.pixels() / result.beam_side / result.beam_side * sizeof(glm::vec4)
          : result.bytes() + source_of(sensor.optics).pixels() * depth_and_label_bytes;
  if (bytes > most_frame_bytes) {
    throw Error("A frame of '{}' is {:.1f} GB, and an MCAP takes at most {:g} GB. Lower its size.",
                sensor.name, 1e-9 * bytes, 1e-9 * most_frame_bytes);
  }
  largest_frame_bytes_ = std::max(largest_frame_bytes_, bytes);
  sensors_.push_back(std::move(sensor));
  return bytes;
}

long double Recording::stamp_of(const Shot& shot) const {
  return (timed_.log ? timed_.log->time.front() : 0.0L) + shot.time;
}

std::vector<double> Recording::configuration_at(const Shot& shot) const {
  return kinescope::configuration_at(timed_, tree_, shot.time);
}

Capture Recording::take(size_t index) {
  if (report_progress_) report_progress_(1.0 * index / shots_.size());
  const Shot& shot = shots_[index];
  if (std::exchange(arranged_at_, shot.time) != shot.time) {
    rig_->arrange(workspace_.robot, timed_.scene_at(shot.time),
                  link_poses_at(tree_, configuration_at(shot)));
  }
  Capture capture = rig_->cast(sensors_[shot.sensor]);
  rig_->process(capture, shot.frame);
  return capture;
}

}  // namespace kinescope
