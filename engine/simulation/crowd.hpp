#pragma once

#include "engine/simulation/ensemble.hpp"

namespace kinescope {

/// What it takes to draw an ensemble from its snapshots, on a stream of its own.
class Crowd {
 public:
  /// It compiles kernels and simplifies meshes, so it is work for a worker.
  explicit Crowd(const Ensemble& ensemble);

  /// Queues every link's 4×4 pose for the first robots, and the tool's position for the first
  /// `tools`.
  void queue(const Tree& tree, const Snapshot& state, size_t robots, float* poses, size_t tools,
             float* positions);

  const Stream& stream() const { return stream_; }
  size_t count() const { return count_; }
  /// One for each link that can be seen, of under a hundred triangles or so. None for a single
  /// robot.
  const std::vector<Shape>& shapes() const { return shapes_; }

 private:
  size_t count_;
  Stream stream_;
  std::unique_ptr<Kernel> link_poses_;
  std::unique_ptr<Kernel> position_;
  std::vector<Shape> shapes_;
};

/// A kernel for an ensemble's configurations and its tool, with live parameters and f32 results.
std::unique_ptr<Kernel> prepare_for(const Ensemble& ensemble, const char* name);

}  // namespace kinescope
