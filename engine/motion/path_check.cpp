#include "engine/motion/path_check.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <utility>

#include "engine/motion/chords.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

/// Half of the margin that motion-collision keeps.
constexpr double chord_tolerance = 2.5e-5;
/// Twice what it may call touching.
constexpr double parted = 2e-4;
constexpr double handing_distance = 3e-3;

double reach_of(const World& world) {
  double reach = 0;
  for (const Part& part : std::span(world.parts).first(world.carried)) {
    for (const Ball& ball : part.balls)
      reach = std::max(reach, glm::length(ball.centre) + ball.radius);
  }
  return reach;
}

class PathChecker {
 public:
  PathChecker(const Path& path, const Tree& tree, Checker& checker)
      : path_(path),
        tree_(tree),
        checker_(checker),
        world_(checker.world()),
        chords_(chords_of(path, tree, reach_of(*world_), chord_tolerance)) {}

  PathCheck check(const std::string& handed) {
    while (const auto met = checker_.first_obstruction(chords_.q)) {
      if (!met->parts) return {PathCheck::Meeting{progress_of(chords_, *met)}};
      const PartPair pair = *met->parts;
      const std::shared_ptr<const World> before = checker_.world();
      checker_.check_only(pair);
      std::optional<double> progress = progress_of(chords_, *met);
      if (*progress == 0) progress = leave(pair);
      if (progress && std::ranges::count(names_of(pair), handed) > 0 &&
          is_near_end(pair, *progress))
        progress.reset();
      if (progress && (!result_.impact || *progress < result_.impact->progress))
        result_.impact = {*progress, names_of(pair)};
      if (progress && progress_of(chords_, *met) > 0) break;
      checker_.follow(before);
      checker_.stop_checking(pair);
    }
    return result_;
  }

 private:
  std::array<std::string, 2> names_of(const PartPair& pair) const {
    return {world_->parts[pair[0]].name, world_->parts[pair[1]].name};
  }

  static double progress_of(const Chords& chords, const Obstruction& met) {
    const size_t first = met.motion;
    return std::lerp(chords.progress[first],
                     chords.progress[std::min(first + 1, chords.progress.size() - 1)], met.share);
  }

  /// Close together at first, where a thin obstacle could be stepped through.
  static std::vector<double> leaving_steps() {
    std::vector<double> steps{0, 1e-5};
    while (steps.back() < 1)
      steps.push_back(std::min({1.25 * steps.back(), steps.back() + 1.0 / 256, 1.0}));
    return steps;
  }

  std::optional<double> first_meeting_after(double progress) {
    const size_t next =
        std::ranges::upper_bound(chords_.progress, progress) - chords_.progress.begin();
    Chords rest{{progress}, path_.position_at(progress)};
    rest.progress.insert(rest.progress.end(), chords_.progress.begin() + next,
                         chords_.progress.end());
    rest.q.insert(rest.q.end(), chords_.q.begin() + next * tree_.position_count, chords_.q.end());
    const auto met = checker_.first_obstruction(rest.q);
    return met ? std::optional(progress_of(rest, *met)) : std::nullopt;
  }

  /// For a pair that touches at the start: where it gets worse, or meets again.
  std::optional<double> leave(const PartPair& pair) {
    constexpr double slack = 3e-4;
    constexpr size_t batch = 16;
    const Part& other = world_->parts[pair[1]];
    const double first = checker_.nearest(path_.position_at(0))[0].clearance;
    // Deep in a mesh, as in one of a room, the way out is through a wall.
    if (first < -0.1 && other.link < 0 &&
        std::ranges::count(other.solids, Form::mesh, &Solid::form) > 0)
      return 0;
    const auto excuse = [&] {
      result_.touching.push_back(names_of(pair));
      return std::optional<double>();
    };
    if (!moves_between(tree_, world_->parts[pair[0]].link, other.link, chords_.q)) return excuse();

    const std::vector<double> steps = leaving_steps();
    double best = first;
    for (size_t begin = 0; begin < steps.size(); begin += batch) {
      std::vector<double> q;
      for (size_t i = begin; i < std::min(begin + batch, steps.size()); ++i)
        std::ranges::copy(path_.position_at(steps[i]), std::back_inserter(q));
      for (size_t i = begin; const Nearest& nearest : checker_.nearest(q)) {
        const double progress = steps[i++];
        if (nearest.clearance < best - slack) return progress;
        best = std::max(best, nearest.clearance);
        if (nearest.clearance < parted) continue;
        if (first < -slack) excuse();
        return first_meeting_after(progress);
      }
    }
    // A wheel may keep touching the floor. To plough on at one depth is not to get better.
    return best > first + slack || first > -1e-3 ? excuse() : 0;
  }

  /// Whether no point of a pair's part has more than a little way still to go against the other.
  bool is_near_end(const PartPair& pair, double progress) const {
    const Part& part = world_->parts[pair[0]];
    const int other = world_->parts[pair[1]].link;
    const auto relative_at = [&](double s) {
      const std::vector<double> poses = link_poses_at(tree_, path_.position_at(s));
      return (other < 0 ? Placement{} : inverse(placement_in(poses, other))) *
             placement_in(poses, part.link);
    };
    const Placement back = inverse(relative_at(progress));
    for (int step = 1; step <= 8; ++step) {
      const Placement change = back * relative_at(std::lerp(progress, 1.0, step / 8.0));
      const glm::dmat3& turn = change.rotation;
      const double chord = std::sqrt(std::max(3 - turn[0][0] - turn[1][1] - turn[2][2], 0.0));
      for (const auto& [centre, radius] : part.balls) {
        if (glm::distance(change * centre, centre) + chord * radius > handing_distance)
          return false;
      }
    }
    return true;
  }

  const Path& path_;
  const Tree& tree_;
  Checker& checker_;
  std::shared_ptr<const World> world_;
  Chords chords_;
  PathCheck result_;
};

}  // namespace

std::vector<int> links_between(const Tree& tree, int link, int other) {
  std::vector<int> links;
  // A parent has the lower index, so this climbs to the common ancestor.
  while (link != other) {
    int& lower = link > other ? link : other;
    links.push_back(std::exchange(lower, tree.links[lower].parent));
  }
  return links;
}

bool moves_between(const Tree& tree, int link, int other, std::span<const double> q) {
  const size_t width = tree.position_count;
  for (const int between : links_between(tree, link, other)) {
    const Joint& joint = tree.links[between].joint;
    for (int k = joint.q_index; k < joint.q_index + joint.position_count(); ++k) {
      for (size_t i = k; i < q.size(); i += width) {
        if (std::abs(q[i] - q[k]) > 1e-9) return true;
      }
    }
  }
  return false;
}

PathCheck check_path(const Path& path, const Tree& tree, const std::string& handed,
                     Checker& checker) {
  const profiler::Range range(profiler::Domain::work, "check a leg for collisions");
  return PathChecker(path, tree, checker).check(handed);
}

}  // namespace kinescope
