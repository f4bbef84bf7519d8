#pragma once

#include "kernels/collision/world_record.hpp"

namespace kinescope::lanes {

/// A FieldRecord's bytes. Its obstacles are the field's points and those solids.
std::vector<std::byte> field_record(const Field& field, std::span<const Solid> solids,
                                    Precision precision, TableStore& store);

}  // namespace kinescope::lanes
