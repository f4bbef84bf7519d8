#include "engine/studies/local_minima.hpp"

#include <glm/geometric.hpp>

namespace kinescope {

MinimumFinder::MinimumFinder(const Workspace& workspace, const KernelConfig& config)
    : field_("potential-field", workspace, drawing_config(config)),
      probes_(384, drawing_config(config), field_.stream()) {}

/// Probes also stall on saddles, creases and plateaus, which this tells from a minimum.
bool MinimumFinder::is_lowest_within(const glm::vec4& point, double radius) const {
  constexpr int count = 256;
  std::array<glm::vec3, count> around{};
  for (int i = 0; i < count; ++i) {
    // A golden-angle spiral covers a sphere evenly.
    const double z = (2.0 * i + 1) / count - 1;
    const glm::dvec2 level = glm::dvec2(std::cos(2.39996 * i), std::sin(2.39996 * i));
    around[i] = glm::dvec3(point) + radius * glm::dvec3(std::sqrt(1 - z * z) * level, z);
  }
  std::array<float, count> potentials{};
  std::array<glm::vec3, count> gradients{};
  field_.queue(around.data(), {potentials.data(), gradients.data()}, count);
  return std::ranges::min(potentials) > point.w;
}

std::vector<glm::dvec3> MinimumFinder::find(const SharedSituation& situation,
                                            const Bounds& region) {
  constexpr int steps = 400;
  const double stride = glm::distance(region.low, region.high) / 200;
  field_.follow(situation);
  probes_.restart();
  std::vector<glm::vec4> ends(probes_.count());
  for (int step = 0; step < steps; ++step)
    probes_.queue_step(field_, region, stride, step == 0 ? 1 : 0, ends.data());

  std::erase_if(ends, [](const glm::vec4& end) { return !(end.w < potential_inside); });
  std::ranges::sort(ends, {}, [](const glm::vec4& end) { return end.w; });
  std::vector<glm::dvec3> visited{situation->field.goal};
  std::vector<glm::dvec3> minima;
  for (const glm::vec4& end : ends) {
    const glm::dvec3 place(end);
    const auto is_near = [&](const glm::dvec3& other) {
      return glm::distance(place, other) < 2 * stride;
    };
    if (std::ranges::any_of(visited, is_near)) continue;
    visited.push_back(place);
    if (is_lowest_within(end, 2 * stride)) minima.push_back(place);
  }
  return minima;
}

}  // namespace kinescope
