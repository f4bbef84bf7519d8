#pragma once

#include "engine/identification/bodies.hpp"
#include "engine/identification/cells.hpp"
#include "engine/motion/workspace.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope::identification {

/// It is given the share that is done, and may throw to stop the work.
using Reporter = std::function<void(double)>;

/// An equation is a joint's row of the regressor, and then these. Its weighted sum is zero.
enum Extra : size_t { speed, direction, acceleration, constant, torque, extra_count };

/// Root mean squares, where a joint's equations are used.
struct Usual {
  double speed = 0;
  double acceleration = 0;
  double torque = 0;
};

/// The equations that a log gives: one for each window and coordinate.
struct Evidence {
  Evidence(const Workspace& workspace, Cells averaged);

  Cells cells;
  std::vector<double> directions;  ///< The mean sign of v in each cell, which friction follows.
  std::vector<bool> moves;         ///< By coordinate. Those that do not are given rates of zero.
  std::vector<bool> is_silent;     ///< By coordinate: whether all its logged efforts are zero.
  std::vector<double> extras;      ///< By window, then coordinate, then Extra.
  /// By window, then coordinate. It is 0 where the torque is not logged, or where a stop or static
  /// friction holds the joint with a force that is not known.
  std::vector<double> used;

  size_t windows() const { return used.size() / cells.freedoms; }
  bool moves_at_all(const Joint& joint) const;
  size_t count_of(size_t coordinate) const;
  Usual usual(size_t coordinate) const;
  double strongest_torque() const;  ///< Of the usual ones.
};

/// Sums equations' squares on a device: a matrix for each coordinate.
class Squarer {
 public:
  Squarer(const Tree& tree, KernelConfig config);

  std::vector<Dense> of_log(const Evidence& evidence, const Reporter& report_progress);
  /// The part of those that the noise in the rates is expected to make.
  std::vector<Dense> of_noise(const Evidence& evidence);
  /// Of random states of the joints that move, which show all that those joints can.
  std::vector<Dense> of_any_motion(const Evidence& evidence);

  const Stream& stream() const { return stream_; }

 private:
  std::vector<Dense> sum(const Cells& states, std::span<const double> extras,
                         std::span<const double> factors, const Reporter& report_progress = {});

  const Tree& tree_;
  Stream stream_;
  std::unique_ptr<Kernel> regressor_;
  linalg::WindowGrams::Shape shape_;
};

}  // namespace kinescope::identification
