#include "engine/workspace/placement_json.hpp"

#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

namespace kinescope {
namespace {

using Json = nlohmann::ordered_json;

glm::dmat3 rotation_in(const JsonField& field) {
  const std::vector<JsonField> rows = field.items();
  if (rows.size() != 3) field.refuse("it must be a matrix of 3 rows.");
  const glm::dmat3 rotation =
      glm::transpose(glm::dmat3(rows[0].vector(2), rows[1].vector(2), rows[2].vector(2)));
  const glm::dmat3 error = glm::transpose(rotation) * rotation - glm::dmat3(1);
  if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 1e-3 ||
      glm::determinant(rotation) < 0) {
    field.refuse("it is not a rotation. Give right-handed rows of unit length, at right angles.");
  }
  return rotation;
}

}  // namespace

Json list_of(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

Json inertial_json(const Inertial& inertial) {
  const auto& [mass, centre, inertia] = inertial;
  return {{"mass", mass},
          {"centre", list_of(centre)},
          {"moments", list_of({inertia[0][0], inertia[1][1], inertia[2][2]})},
          {"products", list_of({inertia[0][1], inertia[0][2], inertia[1][2]})}};
}

void add_placement(Json& json, const Placement& placement) {
  const glm::dmat3 rows = glm::transpose(placement.rotation);
  if (placement.translation != glm::dvec3(0)) json["position"] = list_of(placement.translation);
  if (rows != glm::dmat3(1))
    json["rotation"] = {list_of(rows[0]), list_of(rows[1]), list_of(rows[2])};
}

JsonField::Readers placement_readers(Placement& placement) {
  return {{"position", [&](const JsonField& one) { placement.translation = one.vector(1e9); }},
          {"rotation", [&](const JsonField& one) { placement.rotation = rotation_in(one); }}};
}

}  // namespace kinescope
