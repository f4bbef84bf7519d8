#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "kernels/dynamics/tree.hpp"

namespace kinescope {

class Mesh;

enum class Form { sphere, capsule, box, cylinder, plane, mesh, cloud };

constexpr std::string_view to_string(Form form) {
  return std::array{
      "sphere", "capsule", "box", "cylinder", "plane", "mesh", "cloud"}[static_cast<size_t>(form)];
}

/// A true shape. Primitives are centred on their origin, and round ones lie along z. A plane is all
/// that lies below its z = 0. What a form does not use stays as it is here.
struct Solid {
  Form form = Form::sphere;
  Placement placement{};
  glm::dvec3 size{0};  ///< A box's sides.
  double radius = 0;   ///< A cloud's points have one too, which its scale leaves alone.
  double length = 0;   ///< A cylinder's, or between the centres of a capsule's caps.
  std::shared_ptr<const Mesh> mesh{};  ///< A mesh's triangles, or a cloud's points.
  double scale = 1;                    ///< Of that. Above zero.

  bool operator==(const Solid&) const = default;
};

}  // namespace kinescope
