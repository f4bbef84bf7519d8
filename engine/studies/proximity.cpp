#include "engine/studies/proximity.hpp"

#include <set>

#include "engine/collision/world_of.hpp"

namespace kinescope {

Proximity::Proximity(const Workspace& workspace, const KernelConfig& /*config*/) {
  follow(situation_of(workspace), workspace.move.start);
  contacts();
  nearest();
}

void Proximity::follow(const SharedSituation& situation, const std::vector<double>& q) {
  if (situation == situation_ && q == q_) return;
  if (situation != situation_) checker_.follow(situation->tree, situation->world);
  situation_ = situation;
  q_ = q;
  contacts_.reset();
  nearest_.reset();
}

const std::vector<PartPair>& Proximity::contacts() {
  if (!contacts_) contacts_ = checker_.contacts(q_);
  return *contacts_;
}

const Nearest& Proximity::nearest() {
  if (!nearest_) nearest_ = checker_.nearest(q_).at(0);
  return *nearest_;
}

std::vector<std::string> Proximity::touching() {
  std::set<std::string> names;
  for (const PartPair& pair : contacts()) {
    for (const int part : pair) names.insert(situation_->world->parts[part].name);
  }
  return {names.begin(), names.end()};
}

ClearanceCurve clearance_along(const Workspace& workspace, const TimedMove& timed,
                               Checker& checker) {
  ClearanceCurve curve{even_times(0, timed.duration(), 201)};
  std::vector<double>& times = curve.times;
  if (timed.impact)
    times.insert(std::ranges::lower_bound(times, timed.impact->time), timed.impact->time);
  const Tree tree = workspace.tree();
  std::vector<double> q(tree.position_count);
  std::vector<double> unused(tree.velocity_count);
  for (auto time = times.begin(); time != times.end();) {
    const Scene& scene = timed.scene_at(*time);
    std::vector<double> rows;
    for (; time != times.end() && &timed.scene_at(*time) == &scene; ++time) {
      timed.sample(tree, {&*time, 1}, {q, unused, unused});
      rows.insert(rows.end(), q.begin(), q.end());
    }
    checker.follow(tree, world_of(*workspace.robot, scene, workspace.sphere_count));
    for (const Nearest& nearest : checker.nearest(rows))
      curve.clearances.push_back(nearest.parts ? nearest.clearance : std::nan(""));
  }
  return curve;
}

}  // namespace kinescope
