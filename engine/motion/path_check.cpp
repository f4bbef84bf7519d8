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
        chords_(flattened(32)) {}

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
  Chords flattened(int count) const {
    return chords_of(path_, tree_, reach_of(*world_), chord_tolerance, count);
  }

  std::array<std::string, 2> names_of(const PartPair& pair) const {
    return {world_->parts[pair[0]].name, world_->parts[pair[1]].name};
  }

  static double progress_of(const Chords& chords, const Obstruction& met, size_t skipped = 0) {
    const size_t first = skipped + met.motion;
    return std::lerp(chords.progress[first],
                     chords.progress[std::min(first + 1, chords.progress.size() - 1)], met.share);
  }

  /// For a pair that touches at the start: where it gets worse, or meets again.
  std::optional<double> leave(const PartPair& pair) {
    constexpr double slack = 3e-4;
    constexpr size_t batch = 16;
    if (!moves_between(tree_, world_->parts[pair[0]].link, world_->parts[pair[1]].link,
                       chords_.q)) {
      result_.touching.push_back(names_of(pair));
      return std::nullopt;
    }
    const Chords fine = flattened(256);
    const size_t width = tree_.position_count;
    const auto rows_from = [&](size_t row) { return std::span(fine.q).subspan(row * width); };
    std::vector<Nearest> ahead;
    double first = 0;
    double best = -HUGE_VAL;
    for (size_t row = 0; row < fine.progress.size(); ++row) {
      if (row % batch == 0)
        ahead =
            checker_.nearest(rows_from(row).first(std::min(batch * width, rows_from(row).size())));
      const double clearance = ahead[row % batch].clearance;
      if (row == 0) first = clearance;
      if (clearance < best - slack) return fine.progress[row];
      best = std::max(best, clearance);
      if (clearance < parted) continue;
      if (first < -slack) result_.touching.push_back(names_of(pair));
      const auto met = checker_.first_obstruction(rows_from(row));
      return met ? std::optional(progress_of(fine, *met, row)) : std::nullopt;
    }
    // To scrape along is not to get better.
    if (best < first + slack) return 0;
    result_.touching.push_back(names_of(pair));
    return std::nullopt;
  }

  /// Whether the place where a pair meets has only a little way still to go.
  bool is_near_end(const PartPair& pair, double progress) {
    const auto [link, other] = std::pair(world_->parts[pair[0]].link, world_->parts[pair[1]].link);
    const auto relative_at = [&](const std::vector<double>& q) {
      const std::vector<double> poses = link_poses_at(tree_, q);
      return other < 0 ? placement_in(poses, link)
                       : inverse(placement_in(poses, other)) * placement_in(poses, link);
    };
    const std::vector<double> q = path_.position_at(progress);
    const glm::dvec3 point =
        inverse(placement_in(link_poses_at(tree_, q), link)) * checker_.nearest(q)[0].points[0];
    const glm::dvec3 met = relative_at(q) * point;
    for (int step = 1; step <= 8; ++step) {
      const std::vector<double> later = path_.position_at(std::lerp(progress, 1.0, step / 8.0));
      if (glm::distance(relative_at(later) * point, met) > handing_distance) return false;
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

bool moves_between(const Tree& tree, int link, int other, std::span<const double> q) {
  const size_t width = tree.position_count;
  // A parent has the lower index, so this climbs to the common ancestor.
  while (link != other) {
    int& lower = link > other ? link : other;
    const Joint& joint = tree.links[std::exchange(lower, tree.links[lower].parent)].joint;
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
