#pragma once

#include "app/view/shared_buffer.hpp"
#include "engine/motion/preview.hpp"

namespace kinescope {

/// Every link's pose, in rows: the playhead's, then one for each of a preview's samples. Meshes,
/// ghosts and the trail all read it as vertex attributes.
class PoseBuffer {
 public:
  static constexpr size_t playhead_row = 0;
  static constexpr size_t start_row = 1;
  static constexpr size_t goal_row = Preview::sample_count;

  explicit PoseBuffer(const Preview& preview);

  /// Whether it was made for as many links on the same device.
  bool suits(const Preview& preview) const;
  /// Runs the kernels for whichever rows are out of date.
  void update(Preview& preview, double progress);

  /// Feeds three attributes of the bound vertex array with the rows of a link's 3×4 matrix.
  /// Instances step through the buffer's rows.
  void feed(GLuint first_attribute, size_t row, int link) const;

  DrawPath path() const { return buffer_.path(); }

 private:
  size_t row_bytes_;
  Device device_;
  int gpu_;
  SharedBuffer buffer_;
  std::uint64_t revision_ = 0;
  double progress_ = 0;
};

}  // namespace kinescope
