#include "engine/sensing/calibration.hpp"

#include "engine/sensing/mounting.hpp"
#include "kernels/rays/sweep.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope {

Intrinsics intrinsics_of(const rays::Camera& camera, std::span<const sensor::Stage> chain) {
  const sensor::Raster result = sensor::rasters_of(source_of(camera), chain).back();
  double shrink = 1;
  for (const sensor::Stage& stage : chain) {
    if (stage.is_on && stage.kind == sensor::StageKind::antialias) shrink *= stage["factor"];
  }
  const glm::dvec2 half = glm::dvec2(camera.width, camera.height) / (2 * shrink);
  return {result.width, result.height, 1 / (shrink * pixel_pitch(camera, camera.width)),
          half - 0.5};
}

std::vector<std::string> label_names(const Robot& robot, const Scene& scene) {
  std::vector<std::string> names(1);
  for (const Link& link : robot.tree.links) names.push_back(link.name);
  for (const SceneObject& object : scene.objects) names.push_back(object.name);
  return names;
}

}  // namespace kinescope
