#include "kernels/collision/gauge.hpp"

#include <cmath>

namespace kinescope {
namespace lanes {
namespace {

using Real = double;
using std::copysign, std::fabs, std::sqrt;
// clang-format off
#include "kernels/lanes/one_lane.cuh"
#include "kernels/collision/algebra.cuh"
#include "kernels/collision/surface.cuh"
// clang-format on

Gauge::Reading read(std::span<const Shape> shapes, const glm::dvec3& point, double limit,
                    bool closes) {
  Gauge::Reading best{far, point};
  for (const Shape& shape : shapes) {
    const Point p = shape.inward * triple_of<Real>(point);
    const auto vote = [&](int axis) { return wraps(shape, p, axis) ? 1 : 0; };
    const bool is_enclosed = closes && shape.kind == Kind::triangles && shape.is_closed == 0 &&
                             vote(0) + vote(1) + vote(2) > 1;
    const auto [distance, normal] = surface_of(shape, p, is_enclosed ? far : limit);
    const double signed_distance = is_enclosed ? -distance : distance;
    if (signed_distance >= best.distance) continue;
    const auto [x, y, z] = turned_back(shape.inward, normal);
    best = {signed_distance, point - distance * glm::dvec3(x, y, z)};
    limit = least(limit, most(signed_distance, zero));
  }
  return best;
}

}  // namespace
}  // namespace lanes

Gauge::Gauge(std::span<const Solid> solids) {
  for (const Solid& solid : solids)
    shapes_.push_back(lanes::shape_record<double>(solid, {}, 0, store_));
}

Gauge::Reading Gauge::at(const glm::dvec3& point, double limit) const {
  return lanes::read(shapes_, point, limit, false);
}

Gauge::Reading Gauge::as_if_closed(const glm::dvec3& point, double limit) const {
  return lanes::read(shapes_, point, limit, true);
}

}  // namespace kinescope
