#include "kernels/rays/model.hpp"

#include <glm/geometric.hpp>

#include "kernels/rays/hierarchy.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::rays {
namespace {

template <class Points>
Extent extent_around(const Points& points, double margin) {
  glm::vec3 low(HUGE_VALF), high(-HUGE_VALF);
  for (const glm::vec3& point : points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  return {(glm::dvec3(low) + glm::dvec3(high)) / 2.0,
          (glm::dvec3(high) - glm::dvec3(low)) / 2.0 + margin};
}

std::array<glm::vec3, 3> corners_of(const Surface& surface, unsigned element) {
  const glm::uvec3 corners =
      surface.triangles.empty() ? glm::uvec3(element) : surface.triangles[element];
  return {surface.positions[corners.x], surface.positions[corners.y], surface.positions[corners.z]};
}

/// The corners of what is left of a triangle on one side of a place on an axis, some repeated.
std::array<glm::vec3, 6> clipped(const std::array<glm::vec3, 3>& corners, int axis, float place,
                                 float side) {
  std::array<glm::vec3, 6> kept;
  size_t count = 0;
  for (const int k : {0, 1, 2}) {
    const glm::dvec3 from = corners[k], to = corners[(k + 1) % 3];
    if (side * (from[axis] - place) >= 0) kept[count++] = from;
    if ((from[axis] < place) != (to[axis] < place))
      kept[count++] = glm::mix(from, to, (place - from[axis]) / (to[axis] - from[axis]));
  }
  std::fill(kept.begin() + count, kept.end(), count > 0 ? kept[0] : corners[0]);
  return kept;
}

/// It covers the rounding of rays that start within a hundred times the model's size.
double margin_of(const Model& model) {
  return model.surface().ball_radius + 2e-5 * glm::length(model.extent().half);
}

std::vector<RTCBuildPrimitive> boxes_of(const Model& model) {
  const Surface& surface = model.surface();
  const double margin = margin_of(model);
  std::vector<RTCBuildPrimitive> boxes(surface.triangles.empty() ? surface.positions.size()
                                                                 : surface.triangles.size());
  for (unsigned i = 0; i < boxes.size(); ++i)
    boxes[i] = padded_box(extent_around(corners_of(surface, i), margin), i);
  return boxes;
}

}  // namespace

Model::Model(Surface surface)
    : surface_(std::move(surface)),
      extent_(extent_around(surface_.positions, surface_.ball_radius)) {}

const Model::Hierarchy& Model::for_gpu() const {
  std::call_once(building_for_gpu_, [&] {
    const profiler::Range range(profiler::Domain::work, "build a mesh's hierarchy");
    std::vector<Facet>& facets = hierarchy_.facets;
    const auto make_leaf = [&](std::span<const unsigned> elements) {
      for (const unsigned element : elements) {
        const auto [a, b, c] =
            std::bit_cast<std::array<Triple<float>, 3>>(corners_of(surface_, element));
        facets.push_back({a, static_cast<int>(element), b, element == elements.back(), c});
      }
      return static_cast<int>(facets.size() - elements.size());
    };
    // Robots' meshes have long thin triangles, whose boxes would hold up the slowest rays.
    const Cut cut = [&, margin = margin_of(*this)](unsigned element, int axis, float place) {
      const auto part = [&](float side) {
        return padded_box(
            extent_around(clipped(corners_of(surface_, element), axis, place, side), margin),
            element);
      };
      return std::array{part(-1), part(1)};
    };
    hierarchy_.forks =
        build_hierarchy(boxes_of(*this), 4, make_leaf, surface_.triangles.empty() ? Cut() : cut);
  });
  return hierarchy_;
}

RTCSceneTy* Model::for_cpu() const {
  std::call_once(building_for_cpu_, [&] {
    const profiler::Range range(profiler::Domain::work, "build a mesh's hierarchy");
    scene_ = new_embree_scene();
    commit_with_boxes(scene_.get(), boxes_of(*this), 0);
  });
  return scene_.get();
}

}  // namespace kinescope::rays
