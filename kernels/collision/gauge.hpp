#pragma once

#include <span>

#include "kernels/collision/shape_record.hpp"

namespace kinescope {

/// Measures from points to some solids, on the host.
class Gauge {
 public:
  explicit Gauge(std::span<const Solid> solids);

  struct Reading {
    double distance;     ///< Negative inside.
    glm::dvec3 nearest;  ///< On the surface.
  };
  /// A distance of `limit` or more may be given as any larger one.
  Reading at(const glm::dvec3& point, double limit = 1e9) const;
  /// The same, but a mesh with holes has an inside too, as far as rays can tell.
  Reading as_if_closed(const glm::dvec3& point, double limit = 1e9) const;

 private:
  lanes::TableStore store_{Device::cpu};
  std::vector<lanes::ShapeRecord<double>> shapes_;
};

}  // namespace kinescope
