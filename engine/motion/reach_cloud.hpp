#pragma once

#include "engine/motion/scatter.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {

/// Where the tool is, and its manipulability, at random positions of the joints that move.
class ReachCloud final : public Scatter {
 public:
  ReachCloud(const Workspace& workspace, const KernelConfig& config);
  void follow(const Preview& preview) override;

  Bounds bounds;

 private:
  void draw_configurations(const Tree& tree, const std::vector<double>& others,
                           const std::vector<std::array<double, 3>>& ranges);
  void measure();

  size_t wanted_;
  /// The coordinates that stay still; and the place, low end and high end of the others.
  std::pair<std::vector<double>, std::vector<std::array<double, 3>>> drawn_for_;
  std::optional<Setup> setup_;
};

}  // namespace kinescope
