#pragma once

#include "kernels/collision/shape_record.hpp"
#include "kernels/collision/world.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope::lanes {

/// A WorldRecord's bytes, for a subject's robot in that world.
std::vector<std::byte> world_record(const Subject& subject, const World& world, Precision precision,
                                    TableStore& store);

template <class Real>
Gains<Real> gains_of(const Field& field) {
  return {triple_of<Real>(field.goal), static_cast<Real>(field.attraction),
          static_cast<Real>(field.repulsion), static_cast<Real>(field.influence),
          static_cast<Real>(1 / field.influence)};
}

}  // namespace kinescope::lanes
