#pragma once

#include "kernels/collision/solid.hpp"
#include "kernels/lanes/records.hpp"
#include "kernels/lanes/table_store.hpp"
#include "kernels/runtime/precision.hpp"

namespace kinescope::lanes {

template <class Real>
Triple<Real> triple_of(const glm::dvec3& v) {
  return {static_cast<Real>(v.x), static_cast<Real>(v.y), static_cast<Real>(v.z)};
}

template <class Real>
Frame<Real> frame_of(const Placement& placement) {
  const auto row = [&](int i) {
    return triple_of<Real>(
        {placement.rotation[0][i], placement.rotation[1][i], placement.rotation[2][i]});
  };
  return {row(0), row(1), row(2), triple_of<Real>(placement.translation)};
}

/// `outer` places the solid's own placement in its body. Real is float or double.
template <class Real>
ShapeRecord<Real> shape_record(const Solid& solid, const Placement& outer, int part,
                               TableStore& store);

/// The bytes of the record that `make` gives for a float or a double.
template <class Make>
std::vector<std::byte> record_bytes(Precision precision, Make make) {
  const auto bytes_of = [](const auto& record) {
    const auto bytes = std::as_bytes(std::span(&record, 1));
    return std::vector(bytes.begin(), bytes.end());
  };
  return precision == Precision::f64 ? bytes_of(make(0.0)) : bytes_of(make(0.0F));
}

}  // namespace kinescope::lanes
