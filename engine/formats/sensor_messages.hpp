#pragma once

#include <set>

#include "engine/io/mcap.hpp"
#include "engine/sensing/calibration.hpp"
#include "engine/sensing/rig.hpp"

namespace kinescope::formats {

/// One sensor's topics and frames in a bag.
class SensorMessages {
 public:
  using Add = std::function<void(McapChunk& chunk, std::uint32_t sequence, std::int64_t time)>;

  /// It appends its topics. `name` is from `ros_name`.
  SensorMessages(const Sensor& sensor, std::string name, size_t label_count,
                 std::vector<McapTopic>& topics);

  /// Brings a capture's numbers to the host. What it returns may run on any thread.
  Add prepare(const Capture& capture) const;

 private:
  std::string frame_;
  std::uint16_t first_topic_;
  bool has_wide_labels_;
  Intrinsics of_colours_, of_depth_;
};

std::string optical_frame_name(const std::string& name);

/// What is left of a sensor's name as part of a topic's, made different from the frames that are
/// `taken`. It takes its own two.
std::string ros_name(std::string_view name, std::set<std::string>& taken);

}  // namespace kinescope::formats
