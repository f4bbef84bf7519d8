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

template <class Value>
Value* new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, size_t count) {
  void* data = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Value), count);
  check_embree();
  return static_cast<Value*>(data);
}

RTCGeometry geometry_of(const Surface& surface) {
  const auto& [positions, triangles, radius, looks, paint_numbers, paints] = surface;
  RTCGeometry geometry =
      rtcNewGeometry(embree_device(), triangles.empty() ? RTC_GEOMETRY_TYPE_SPHERE_POINT
                                                        : RTC_GEOMETRY_TYPE_TRIANGLE);
  if (triangles.empty()) {
    std::ranges::transform(
        positions,
        new_buffer<glm::vec4>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4,
                              positions.size()),
        [&](const glm::vec3& point) { return glm::vec4(point, surface.ball_radius); });
    return geometry;
  }
  std::ranges::copy(positions, new_buffer<glm::vec3>(geometry, RTC_BUFFER_TYPE_VERTEX,
                                                     RTC_FORMAT_FLOAT3, positions.size()));
  std::ranges::copy(triangles, new_buffer<glm::uvec3>(geometry, RTC_BUFFER_TYPE_INDEX,
                                                      RTC_FORMAT_UINT3, triangles.size()));
  return geometry;
}

}  // namespace

Model::Model(Surface surface)
    : surface_(std::move(surface)),
      extent_(extent_around(surface_.positions, surface_.ball_radius)) {}

const Model::Hierarchy& Model::for_gpu() const {
  std::call_once(building_for_gpu_, [&] {
    const profiler::Range range(profiler::Domain::work, "build a mesh's hierarchy");
    // A box near the model's origin has the rounding of rays that start anywhere within the model.
    const double margin = surface_.ball_radius + 1e-6 * glm::length(extent_.half);
    std::vector<RTCBuildPrimitive> boxes(surface_.triangles.empty() ? surface_.positions.size()
                                                                    : surface_.triangles.size());
    for (unsigned i = 0; i < boxes.size(); ++i)
      boxes[i] = padded_box(extent_around(corners_of(surface_, i), margin), i);
    std::vector<Facet>& facets = hierarchy_.facets;
    facets.reserve(boxes.size());
    hierarchy_.forks =
        build_hierarchy(std::move(boxes), 4, [&](std::span<const unsigned> elements) {
          for (const unsigned element : elements) {
            const auto [a, b, c] =
                std::bit_cast<std::array<Triple<float>, 3>>(corners_of(surface_, element));
            facets.push_back({a, static_cast<int>(element), b, element == elements.back(), c});
          }
          return static_cast<int>(facets.size() - elements.size());
        });
  });
  return hierarchy_;
}

RTCSceneTy* Model::for_cpu() const {
  std::call_once(building_for_cpu_, [&] {
    const profiler::Range range(profiler::Domain::work, "build a mesh's hierarchy");
    scene_ = new_embree_scene();
    attach(scene_.get(), geometry_of(surface_), 0);
    rtcCommitScene(scene_.get());
    check_embree();
  });
  return scene_.get();
}

}  // namespace kinescope::rays
