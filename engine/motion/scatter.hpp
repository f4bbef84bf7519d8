#pragma once

#include "engine/motion/preview.hpp"

namespace kinescope {

/// Many configurations on a device, and a kernel that turns each into a point for the view.
class Scatter {
 public:
  Scatter(const Scatter&) = delete;
  Scatter& operator=(const Scatter&) = delete;
  virtual ~Scatter() = default;

  /// Takes up the edits of a preview that has its robot, tool, group and device.
  virtual void follow(const Preview& preview) = 0;

  /// Queues the first rows, of `width` floats, which begin with x, y and z, into the device's
  /// memory.
  void queue_points(float* points, size_t rows) const;
  size_t count() const { return count_; }
  size_t width() const { return to_points_->signature().outputs[0].width(); }
  const Stream& stream() const { return stream_; }
  /// Differs after every change, among all scatters.
  std::uint64_t revision() const { return revision_; }

  /// Of what colours the points.
  Series::Extremes range{0, 1};

 protected:
  /// Compiles, which on a GPU is work for a worker.
  Scatter(const Workspace& workspace, KernelConfig config, std::string_view kernel);

  std::unique_ptr<Kernel> compile(const Workspace& workspace, std::string_view kernel,
                                  std::vector<size_t> item_shape = {}) const;
  /// Call it once `q` holds that many rows, on the device.
  void changed(const Tree& tree, size_t rows);
  Mirror& q() { return q_; }

 private:
  KernelConfig config_;
  Stream stream_;
  Mirror q_;
  std::unique_ptr<Kernel> to_points_;
  size_t count_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace kinescope
