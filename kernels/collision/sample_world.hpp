#pragma once

#include "kernels/collision/world.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// The subject's world. For one that has none, it has a shape of some form on each link, among an
/// obstacle of each form.
std::shared_ptr<const World> world_or_sample(const Subject& subject);

}  // namespace kinescope
