#pragma once

#include "app/workbench/study.hpp"
#include "engine/studies/field_picture.hpp"
#include "engine/studies/joint_pull.hpp"
#include "engine/studies/local_minima.hpp"

namespace kinescope {

/// What the Field tab shows of the workspace's field. It draws nothing.
class FieldExplorer {
 public:
  explicit FieldExplorer(Workbench& bench) : bench_(bench) {}

  FieldLook look;
  bool is_flowing = true;

  /// Call it once a frame. The field is shown over `surroundings`, and a little beyond.
  void follow(const SharedSituation& situation, const Bounds& surroundings, double seconds);

  const Bounds& region() const { return region_; }
  /// Null until it is ready, and outside the Field tab.
  const std::shared_ptr<FieldPicture>& picture() const { return picture_; }
  /// As last found.
  const std::optional<std::vector<glm::dvec3>>& minima() const { return minima_.answer(); }
  /// On each velocity coordinate, at the playhead. Empty until it is ready.
  const std::vector<double>& pull() const { return pull_; }

 private:
  Workbench& bench_;
  Bounds region_;
  Study<FieldPicture> picture_study_;
  Study<MinimumFinder> finder_study_;
  Study<JointPull> pull_study_;
  std::shared_ptr<FieldPicture> picture_;
  Errand<std::tuple<SharedSituation, glm::dvec3, glm::dvec3>, std::vector<glm::dvec3>> minima_;
  std::vector<double> pull_;
};

}  // namespace kinescope
