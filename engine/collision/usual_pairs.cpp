#include "engine/collision/usual_pairs.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "engine/collision/checker.hpp"
#include "engine/reach/reaching_of.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/reach/random_poses.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

class PairFinder {
 public:
  PairFinder(const Robot& robot, const std::vector<LinkSolids>& solids,
             const std::vector<Part>& parts)
      : robot_(robot), solids_(solids), parts_(parts), found_{{}, robot.home} {}

  UsualPairs find() {
    World world{parts_, parts_.size()};
    for (int a = 0; a < std::ssize(parts_); ++a) {
      for (int b = a + 1; b < std::ssize(parts_); ++b) {
        const int first = parts_[a].link;
        const int second = parts_[b].link;
        if (are_rigid(robot_.tree, parts_[a], parts_[b])) continue;
        if (robot_.allowed_pairs.contains({first, second})) {
          note({a, b}, "the robot's files");
        } else if (is_ours_to_choose({a, b}) && are_neighbours({a, b})) {
          note({a, b}, "neighbours");
        } else {
          world.set_checked(a, b, true);
        }
      }
    }
    if (world.checked.empty()) return found_;
    checker_.follow(robot_.tree, std::make_shared<World>(std::move(world)));
    skip_frequent_pairs();
    if (robot_.poses.empty()) find_home();
    for (const PartPair& pair : checker_.grazes(found_.home)) skip(pair, "they touch at home");
    return found_;
  }

 private:
  /// Files that list pairs say nothing of links that have no collision shapes.
  bool is_ours_to_choose(const PartPair& pair) const {
    return robot_.allowed_pairs.empty() || solids_[parts_[pair[0]].link].is_visual ||
           solids_[parts_[pair[1]].link].is_visual;
  }

  /// Visuals that stand in are covers as often as not, so any across one joint count.
  bool are_neighbours(const PartPair& pair) const {
    const Tree& tree = robot_.tree;
    const auto [first, second] = std::minmax({parts_[pair[0]].link, parts_[pair[1]].link});
    int parent = tree.links[second].parent;
    while (parent > 0 && solids_[parent].solids.empty()) parent = tree.links[parent].parent;
    if (parent == first) return true;
    if (!solids_[first].is_visual && !solids_[second].is_visual) return false;
    const auto hangs_from = [&](int link, int other) {
      const int above = tree.links[mover_of(tree, link)].parent;
      return above >= 0 && mover_of(tree, above) == mover_of(tree, other);
    };
    return hangs_from(first, second) || hangs_from(second, first);
  }

  void note(const PartPair& pair, const char* reason) {
    found_.skipped.emplace(name_pair(parts_[pair[0]].name, parts_[pair[1]].name), reason);
  }

  void skip(const PartPair& pair, const char* reason) {
    // A list that leaves out neighbours which touch would keep their joint from moving at all.
    if (is_ours_to_choose(pair) || are_neighbours(pair)) note(pair, reason);
    checker_.stop_checking(pair);
  }

  /// The pair that most verdicts name is looked at alone, and set aside, until most poses are free.
  void skip_frequent_pairs() {
    constexpr int poses = 64;
    const std::vector<double> q =
        random_configurations(robot_.tree, reaching_of(robot_.limits, {}).stops, poses, 1);
    const auto count_touching = [&](std::map<PartPair, int>& counts) {
      int sum = 0;
      for (const auto& pair : checker_.verdicts(q)) sum += pair ? (++counts[*pair], 1) : 0;
      return sum;
    };
    const std::shared_ptr<const World> whole = checker_.world();
    World unseen = *whole;
    for (int a = 0; a < std::ssize(parts_); ++a) {
      for (int b = a + 1; b < std::ssize(parts_); ++b)
        if (!is_ours_to_choose({a, b})) unseen.set_checked(a, b, false);
    }
    std::vector<PartPair> frequent;
    while (true) {
      checker_.follow(std::make_shared<World>(unseen));
      std::map<PartPair, int> counts;
      if (count_touching(counts) <= poses / 2) break;
      for (const auto& [pair, count] : counts) {
        unseen.set_checked(pair[0], pair[1], false);
        checker_.check_only(pair);
        std::map<PartPair, int> alone;
        if (count > poses / 2 || count_touching(alone) > poses / 2) frequent.push_back(pair);
      }
    }
    checker_.follow(whole);
    for (const PartPair& pair : frequent) skip(pair, "they touch in most poses");
  }

  /// Follows the clearance's gradient. A pair that only just touches, as closed fingers do, or that
  /// no small move parts, is taken to be meant to.
  void find_home() {
    constexpr double meant = 2e-3;
    constexpr double wanted = 2e-3;
    const Tree& tree = robot_.tree;
    const std::shared_ptr<const World> whole = checker_.world();
    std::vector<PartPair> kept;
    for (const PartPair& pair : checker_.grazes(robot_.home)) {
      checker_.check_only(pair);
      if (checker_.nearest(robot_.home)[0].clearance > -meant) kept.push_back(pair);
    }
    checker_.follow(whole);
    for (const PartPair& pair : kept) skip(pair, "they touch at home");

    while (const auto first = checker_.verdicts(robot_.home)[0]) {
      std::vector<double> q = robot_.home;
      std::map<PartPair, int> steps{{*first, 0}};
      for (int step = 0; step < 60; ++step) {
        const auto [clearance, pair, points, gradient] = checker_.nearest(q)[0];
        if (clearance > 1e-4) return void(found_.home = q);
        ++steps[pair.value_or(*first)];
        const double slope = std::sqrt(
            std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 1e-12));
        for (const int link : tree.independent_joints()) {
          const Joint& joint = tree.links[link].joint;
          if (joint.velocity_count() != 1) continue;
          q[joint.q_index] +=
              gradient[joint.v_index] / slope * std::min((wanted - clearance) / slope, 0.02);
        }
        q = clamped(tree, robot_.limits, q);
      }
      skip(std::ranges::max_element(steps, {}, [](const auto& entry) { return entry.second; })
               ->first,
           "they touch at home");
    }
  }

  const Robot& robot_;
  const std::vector<LinkSolids>& solids_;
  const std::vector<Part>& parts_;
  UsualPairs found_;
  Checker checker_;
};

}  // namespace

bool are_rigid(const Tree& tree, const Part& a, const Part& b) {
  const auto body_of = [&](const Part& part) {
    const int mover = part.link < 0 ? -1 : mover_of(tree, part.link);
    return mover == 0 && tree.links[0].joint.type == JointType::fixed ? -1 : mover;
  };
  return body_of(a) == body_of(b);
}

UsualPairs find_usual_pairs(const Robot& robot, const std::vector<LinkSolids>& solids,
                            const std::vector<Part>& parts) {
  const profiler::Range range(profiler::Domain::work, "choose collision pairs");
  return PairFinder(robot, solids, parts).find();
}

}  // namespace kinescope
