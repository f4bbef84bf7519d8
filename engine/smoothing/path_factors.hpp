#pragma once

#include "engine/smoothing/knots.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope::smoothing {

/// A path's residuals and Jacobian blocks, from the registry's kernels and on their device.
class PathFactors {
 public:
  /// The order of `blocks`.
  enum Kind { bending, limits, clearance, tool, posture };

  PathFactors(const Workspace& workspace, const Knots& knots, const KernelConfig& config);

  /// Queues them for the present path, moved by a share of a step if there is one.
  void linearise(const double* step = nullptr, double share = 1);
  /// Makes that moved path the present one.
  void accept() { std::swap(q_, moved_); }

  const Stream& stream() const { return stream_; }
  std::span<const linalg::JacobianBlocks> blocks() const { return blocks_; }
  /// The present path's rows of q.
  std::vector<double> path() const;
  /// The furthest that its tool is from a waypoint's or the log's place, if it has any.
  std::optional<double> furthest_stray(const Knots& knots);

 private:
  /// The knots that are in one scene, and what measures their two clearances.
  struct Stretch {
    size_t first, count;
    std::array<std::unique_ptr<Kernel>, 2> gauges;
  };

  void measure(Kernel& gauge, size_t kind, const double* q, size_t first, size_t count);
  void run(Kernel& kernel, const double* q, const TypedBuffer<double>& output);
  void choose_clearances(const Knots& knots, double margin);

  Stream stream_;
  SmoothingWeights weights_;
  size_t count_;
  std::unique_ptr<Kernel> pose_, jacobian_;
  std::vector<Stretch> stretches_;
  TypedBuffer<KnotRecord> records_;
  TypedBuffer<JointRecord> joints_;
  PathView view_;
  TypedBuffer<double> q_, moved_, reference_, poses_, targets_, jacobians_;
  /// These two hold the obstacles' for every knot, and then the robot's own.
  TypedBuffer<double> clearances_, gradients_;
  TypedBuffer<double> unread_;
  std::vector<linalg::JacobianBlocks> blocks_;
  linalg::Loops loops_;  ///< Last, as it waits for the stream when it is destroyed.
};

}  // namespace kinescope::smoothing
