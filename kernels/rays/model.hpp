#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <mutex>

#include "kernels/collision/extent.hpp"
#include "kernels/rays/records.hpp"

struct RTCSceneTy;

namespace kinescope::rays {

struct Paint {
  glm::vec3 colour{1};  ///< sRGB. It multiplies the texture.
  int width = 0;
  int height = 0;
  std::shared_ptr<const std::vector<std::uint8_t>> rgba{};
};

/// Triangles, or with none of those balls.
struct Surface {
  std::vector<glm::vec3> positions;
  std::vector<glm::uvec3> triangles{};
  double ball_radius = 0;
  // A surface without these is flat shaded, in its thing's colour.
  std::vector<VertexLook> looks{};
  std::vector<int> paint_numbers{};  ///< For each triangle.
  std::vector<Paint> paints{};
};

/// A surface that never changes, and its hierarchy for each device, which is built when it is first
/// asked for. Any thread may ask.
class Model {
 public:
  struct Hierarchy {
    std::vector<Fork> forks;
    std::vector<Facet> facets;
  };

  /// It must have positions.
  explicit Model(Surface surface);

  const Surface& surface() const { return surface_; }
  const Extent& extent() const { return extent_; }
  const Hierarchy& for_gpu() const;
  RTCSceneTy* for_cpu() const;

 private:
  Surface surface_;
  Extent extent_;
  mutable std::once_flag building_for_gpu_, building_for_cpu_;
  mutable Hierarchy hierarchy_;
  mutable std::shared_ptr<RTCSceneTy> scene_;
};

/// Something that sensors see: a model, or else the solid's own primitive.
struct Thing {
  Solid solid;  ///< In the world. It gives a model its placement and scale.
  std::shared_ptr<const Model> model{};
  glm::vec3 colour{0.7F};
  int label = 0;
};

}  // namespace kinescope::rays
