#include "engine/studies/situation.hpp"

#include "engine/collision/world_of.hpp"

namespace kinescope {

SharedSituation situation_of(const Workspace& workspace, std::shared_ptr<const World> world) {
  if (!world) world = world_of(*workspace.robot, workspace.scene, workspace.sphere_count);
  return std::make_shared<Situation>(workspace.tree(), workspace.setup.tool, std::move(world),
                                     workspace.field);
}

SituatedKernel::SituatedKernel(std::string_view name, const Workspace& workspace,
                               KernelConfig config)
    : situation_(situation_of(workspace)),
      stream_(config.device, {.name = "study", .is_urgent = true, .waits_at_end = true}) {
  config.live_parameters = true;
  kernel_ = find_kernel(name).prepare(situation_->subject(), config);
}

bool SituatedKernel::follow(const SharedSituation& situation) {
  if (situation == situation_) return false;
  stream_.synchronize();
  kernel_->follow(situation->subject());
  situation_ = situation;
  return true;
}

void SituatedKernel::queue(const void* input, std::initializer_list<void*> outputs,
                           size_t count) const {
  kernel_->launch({{&input, 1}, outputs, count}, stream_);
}

KernelConfig drawing_config(KernelConfig config) {
  config.precision = Precision::f32;
  config.layout = Layout::batch_first;
  return config;
}

}  // namespace kinescope
