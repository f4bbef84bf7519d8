#pragma once

#include <glm/vec3.hpp>

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// Finds where the tool is for each row of positions, on the thread that calls it.
class ToolTrail {
 public:
  explicit ToolTrail(const Workspace& workspace)
      : width_(workspace.robot->tree.position_count),
        kernel_(find_kernel("position")
                    .prepare({workspace.tree(), workspace.setup.tool}, {.threads = 1})) {}

  std::vector<glm::dvec3> along(std::span<const double> q) {
    std::vector<glm::dvec3> places(q.size() / std::max<size_t>(width_, 1));
    kernel_->run(
        {std::array<const void*, 1>{q.data()}, std::array<void*, 1>{places.data()}, places.size()});
    return places;
  }

 private:
  size_t width_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace kinescope
