#pragma once

#include "kernels/reach/chain.hpp"

namespace kinescope {

/// Rows of q, in which every hinge and slider is uniform within its stops, and the rest neutral.
std::vector<double> random_configurations(const Tree& tree, const std::vector<Stops>& stops,
                                          size_t rows, unsigned seed);

/// Workloads that have solutions. It keeps no reference to the subject.
class RandomPoses {
 public:
  explicit RandomPoses(const Subject& subject) : tree_(subject.tree), chain_(subject) {}

  /// Rows of q, in which the chain's joints are uniform within their stops, and the rest neutral.
  std::vector<double> of_joints(size_t rows, unsigned seed) const;
  /// The frame's 4×4 matrices for those.
  std::vector<double> of_frame(size_t rows, unsigned seed) const;

 private:
  Tree tree_;
  dynamics::Chain chain_;
};

}  // namespace kinescope
