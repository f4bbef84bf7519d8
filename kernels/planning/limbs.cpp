#include "kernels/planning/limbs.hpp"

#include <map>
#include <set>

namespace kinescope {
namespace {

/// The coordinates of each.
std::vector<std::vector<int>> limbs_of(const Quest& quest) {
  const Tree& tree = quest.tree;
  std::vector<std::vector<int>> moving(tree.links.size());
  std::vector<int> movers_above(tree.links.size(), -1);
  std::map<int, int> branch_counts;
  for (size_t i = 0; i < tree.links.size(); ++i) {
    const auto& [name, parent, origin, joint, inertial, is_adjustable] = tree.links[i];
    if (parent >= 0) movers_above[i] = moving[parent].empty() ? movers_above[parent] : parent;
    for (int k = joint.q_index; joint.independent() && k < joint.q_index + joint.position_count();
         ++k) {
      if (quest.lower[k] < quest.upper[k]) moving[i].push_back(k);
    }
    if (!moving[i].empty()) ++branch_counts[movers_above[i]];
  }
  // Links are depth-first, so a limb's joints are neighbours.
  std::vector<std::vector<int>> limbs;
  for (size_t i = 0; i < moving.size(); ++i) {
    if (moving[i].empty()) continue;
    if (limbs.empty() || branch_counts[movers_above[i]] > 1) limbs.emplace_back();
    limbs.back().insert(limbs.back().end(), moving[i].begin(), moving[i].end());
  }
  return limbs;
}

/// The share of its length at each point.
std::vector<double> shares_of(const JointPath& path) {
  std::vector<double> shares{0};
  for (size_t i = 1; i < path.size(); ++i)
    shares.push_back(shares.back() + joint_distance(path[i - 1], path[i]));
  for (const double length = shares.back(); double& share : shares) share /= length;
  return shares;
}

}  // namespace

std::vector<Quest> quests_by_limb(const Quest& quest, bool is_reversed) {
  std::vector<std::vector<int>> limbs = limbs_of(quest);
  if (limbs.size() < 2) return {};
  std::erase_if(limbs, [&](const std::vector<int>& limb) {
    return std::ranges::all_of(limb, [&](int k) { return quest.goals[0][k] == quest.start[k]; });
  });
  if (is_reversed) std::ranges::reverse(limbs);
  std::vector<Quest> quests;
  for (const std::vector<int>& limb : limbs) {
    Quest part = quest;
    if (!quests.empty()) part.start = quests.back().goals[0];
    part.lower = part.upper = part.start;
    part.goals = {part.start};
    for (const int k : limb) {
      part.lower[k] = quest.lower[k];
      part.upper[k] = quest.upper[k];
      part.goals[0][k] = quest.goals[0][k];
    }
    quests.push_back(std::move(part));
  }
  return quests;
}

JointPath in_turn(std::span<const JointPath> paths) {
  JointPath whole{paths.front().front()};
  for (const JointPath& path : paths) whole.insert(whole.end(), path.begin() + 1, path.end());
  return whole;
}

JointPath at_once(std::span<const JointPath> paths) {
  std::set<double> corners;
  for (const JointPath& path : paths)
    std::ranges::copy(shares_of(path), std::inserter(corners, corners.end()));
  JointPath whole(corners.size(), paths.front().front());
  for (const JointPath& path : paths) {
    const std::vector<double> shares = shares_of(path);
    for (size_t row = 0, next = 1; const double corner : corners) {
      while (shares[next] < corner) ++next;
      const double along =
          (corner - shares[next - 1]) / std::max(shares[next] - shares[next - 1], 1e-300);
      for (size_t k = 0; k < whole[row].size(); ++k)
        whole[row][k] += std::lerp(path[next - 1][k], path[next][k], along) - path.front()[k];
      ++row;
    }
  }
  whole.back() = paths.back().back();
  return whole;
}

}  // namespace kinescope
