#pragma once

#include "engine/workspace/json_field.hpp"
#include "kernels/dynamics/tree.hpp"

// A placement in a workspace file: a "position", and a "rotation" as three rows, since a quaternion
// would not read back to the bit.
namespace kinescope {

template <class Value, class Json = nlohmann::ordered_json>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

nlohmann::ordered_json list_of(const glm::dvec3& vector);
nlohmann::ordered_json inertial_json(const Inertial& inertial);

/// It leaves out a zero position and an identity.
void add_placement(nlohmann::ordered_json& json, const Placement& placement);
JsonField::Readers placement_readers(Placement& placement);

}  // namespace kinescope
