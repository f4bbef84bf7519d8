#include "app/workbench/field_explorer.hpp"

#include <glm/geometric.hpp>

namespace kinescope {
namespace {

/// Square from above, so that a slice's cells are too.
Bounds region_around(Bounds bounds, const glm::dvec3& goal) {
  bounds.include(goal);
  const glm::dvec3 size = bounds.high - bounds.low;
  const glm::dvec3 middle = (bounds.low + bounds.high) / 2.0;
  const double margin = 0.08 * std::max(glm::length(size), 0.01);
  const double half = std::max({size.x, size.y, size.z}) / 2 + margin;
  return {{middle.x - half, middle.y - half, std::min(bounds.low.z, goal.z - margin)},
          {middle.x + half, middle.y + half, bounds.high.z + margin}};
}

}  // namespace

void FieldExplorer::follow(const SharedSituation& situation, const Bounds& surroundings,
                           double seconds) {
  const bool is_shown = situation && bench_.topic == Topic::field;
  region_ = region_around(surroundings, bench_.workspace.field.goal);
  picture_ = picture_study_.follow(bench_, is_shown);
  if (picture_) picture_->follow(situation, look, region_, is_flowing ? seconds : 0);
  if (picture_ && look.has_particles && is_flowing) bench_.is_animated = true;

  const auto pull = pull_study_.follow(bench_, is_shown, Device::cpu);
  pull_ = pull ? pull->at(situation, bench_.shown_configuration()) : std::vector<double>();

  const auto finder = finder_study_.follow(bench_, is_shown, Device::cpu);
  if (!finder) return minima_.forget();
  minima_.ask(bench_.jobs, "Finding minima", {situation, region_.low, region_.high}, [&] {
    return [finder, situation, region = region_] { return finder->find(situation, region); };
  });
}

}  // namespace kinescope
