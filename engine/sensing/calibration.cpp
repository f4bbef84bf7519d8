#include "engine/sensing/calibration.hpp"

#include <cmath>

#include "engine/sensing/mounting.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope {

Intrinsics intrinsics_of(const rays::Camera& camera, std::span<const sensor::Stage> chain) {
  const sensor::Raster result = sensor::rasters_of(source_of(camera), chain).back();
  double shrink = 1;
  for (const sensor::Stage& stage : chain) {
    if (stage.is_on && stage.kind == sensor::StageKind::antialias) shrink *= stage["factor"];
  }
  const glm::dvec2 half = glm::dvec2(camera.width, camera.height) / (2 * shrink);
  return {result.width, result.height, half.x / std::tan(camera.field_of_view / 2), half - 0.5};
}

std::vector<std::string> label_names(const Workspace& workspace) {
  std::vector<std::string> names(1);
  for (const Link& link : workspace.robot->tree.links) names.push_back(link.name);
  for (const SceneObject& object : workspace.scene.objects) names.push_back(object.name);
  return names;
}

}  // namespace kinescope
