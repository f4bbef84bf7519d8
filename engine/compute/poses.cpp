#include "engine/compute/poses.hpp"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using Matrix = std::array<double, 16>;

/// The cause and the cure. Empty if it is rigid.
std::string_view fault_of(const Matrix& m) {
  if (!std::ranges::all_of(m, [](double x) { return std::abs(x) < 1e9; }))
    return "has a NaN or a huge number. Take that row out";
  const auto is_near = [](double x, double wanted) { return std::abs(x - wanted) < 2e-3; };
  if (!(is_near(m[12], 0) && is_near(m[13], 0) && is_near(m[14], 0) && is_near(m[15], 1)))
    return "does not end in 0, 0, 0, 1. Put the position in the last column";
  const glm::dvec3 x(m[0], m[1], m[2]);
  const glm::dvec3 y(m[4], m[5], m[6]);
  const glm::dvec3 z(m[8], m[9], m[10]);
  if (!(is_near(dot(x, x), 1) && is_near(dot(y, y), 1) && is_near(dot(z, z), 1) &&
        is_near(dot(x, y), 0) && is_near(dot(y, z), 0) && is_near(dot(z, x), 0)))
    return "is not rigid. Make its 3×3 rotation orthonormal";
  return dot(cross(x, y), z) < 0 ? "is a mirror image. Make its axes right-handed" : "";
}

}  // namespace

void check_poses(const NpzReader& file, const std::string& name, const Array& poses) {
  with_real_type(poses.precision(), [&]<class Real>(Real) {
    const std::span<Real> values = poses.values<Real>();
    Matrix matrix;
    for (size_t row = 0; row < values.size() / matrix.size(); ++row) {
      std::copy_n(&values[row * matrix.size()], matrix.size(), matrix.begin());
      if (const std::string_view fault = fault_of(matrix); !fault.empty())
        throw Error("{}: row {} of '{}' {}.", file.path().string(), row, name, fault);
    }
  });
}

}  // namespace kinescope
