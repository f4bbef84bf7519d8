#pragma once

#include "engine/motion/workspace.hpp"
#include "kernels/collision/world.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// All that the collision and field kernels read, but for q. It never changes, so studies tell one
/// from another by its address.
struct Situation {
  Tree tree;
  int tool = 0;
  std::shared_ptr<const World> world;
  Field field;

  Subject subject() const { return {.tree = tree, .frame = tool, .world = world, .field = field}; }
};

using SharedSituation = std::shared_ptr<const Situation>;

/// With the workspace's own scene unless another world is given. It may have to fit spheres.
SharedSituation situation_of(const Workspace& workspace, std::shared_ptr<const World> world = {});

/// A registry kernel that follows situations, and the stream that it works on.
class SituatedKernel {
 public:
  /// Compiles, which is work for a worker.
  SituatedKernel(std::string_view name, const Workspace& workspace, KernelConfig config);

  /// True if it is another one.
  bool follow(const SharedSituation& situation);
  void queue(const void* input, std::initializer_list<void*> outputs, size_t count) const;

  const Situation& situation() const { return *situation_; }
  const Stream& stream() const { return stream_; }

 private:
  SharedSituation situation_;
  std::unique_ptr<Kernel> kernel_;
  Stream stream_;
};

/// For kernels whose results OpenGL draws, or that pass their own to one.
KernelConfig drawing_config(KernelConfig config);

}  // namespace kinescope
