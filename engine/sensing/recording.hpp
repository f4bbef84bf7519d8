#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/motion/timed_move.hpp"
#include "engine/motion/workspace.hpp"
#include "engine/sensing/rig.hpp"

namespace kinescope {

/// A workspace's sensors along a motion, each at its own rate. Times count from the motion's start.
class Recording {
 public:
  struct Shot {
    double time = 0;
    unsigned sensor = 0;
    unsigned frame = 0;
  };

  /// Throws Error if a sensor cannot run, or if there would be too much to write. `report_progress`
  /// is told of the share that is done before each shot. It may throw, to stop the recording.
  Recording(const Workspace& workspace, const TimedMove& timed, double begin, double end,
            const ComputeOptions& compute, std::function<void(double)> report_progress);

  /// The workspace's, without the stages that would leave a tensor.
  const std::vector<Sensor>& sensors() const { return sensors_; }
  /// In order of time.
  const std::vector<Shot>& shots() const { return shots_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  size_t largest_frame_bytes() const { return largest_frame_bytes_; }
  Device device() const { return rig_->stream().device(); }

  /// On a log's own clock.
  long double stamp_of(const Shot& shot) const;
  std::vector<double> configuration_at(const Shot& shot) const;
  /// Of one of `shots`. One call at a time.
  Capture take(size_t index);

 private:
  /// Returns the bytes of one of its frames.
  size_t add(Sensor sensor);

  const Workspace& workspace_;
  const TimedMove& timed_;
  Tree tree_;
  std::function<void(double)> report_progress_;
  std::vector<Sensor> sensors_;
  std::vector<Shot> shots_;
  std::vector<std::string> warnings_;
  size_t largest_frame_bytes_ = 0;
  std::optional<Rig> rig_;
  std::optional<double> arranged_at_;
};

}  // namespace kinescope
