#include "engine/planning/finishing.hpp"

#include <glm/geometric.hpp>

#include <ranges>

namespace kinescope::planning {
namespace {

/// Adds the middles of those pieces, each of which lies along one line.
void halve(Path::Points& points, const std::set<size_t>& pieces) {
  for (const size_t piece : pieces | std::views::reverse) {
    std::vector<double> middle = points[piece];
    for (size_t k = 0; k < middle.size(); ++k)
      middle[k] = std::midpoint(middle[k], points[piece + 1][k]);
    points.insert(points.begin() + piece + 1, std::move(middle));
  }
}

size_t piece_at(const Path& path, double progress) {
  return std::ranges::upper_bound(path.passes(), progress) - path.passes().begin();
}

}  // namespace

Move move_through(const Query& query, const Path::Points& points, std::optional<double> pause) {
  std::vector<Waypoint> poses(points.size());
  for (size_t i = 0; i < poses.size(); ++i) {
    poses[i].q = kinescope::posed(query.quest.tree, points[i], {});
    poses[i].pause = pause;
  }
  Move move = query.workspace.move;
  set_poses(move, std::move(poses));
  return move;
}

bool Finisher::judge(const Posed& posed, Move move, Plan& plan) {
  // The robot first goes straight to where the search began.
  if (joint_distance(posed.start, move.start) > position_tolerance)
    move.waypoints.emplace(move.waypoints.begin(), move.start, Route::joint, 0);
  move.start = posed.start;
  Workspace workspace = posed.query.workspace;
  workspace.move = move;
  plan.timed = timer_.time(workspace);
  plan.move = std::move(move);
  return posed.query.ignores_limits ? !plan.timed->impact : plan.timed->violations.empty();
}

/// A spline through a taut path's corners bulges away from what they bend around. Where it meets
/// something, more points draw it back to the lines.
bool Finisher::round_corners(const Posed& posed, const Watch& watch, Plan& plan) {
  constexpr int samples = 256;
  const Quest& quest = posed.query.quest;
  const std::vector<Limits> limits = posed.query.workspace.limits();
  checker_.follow(quest.tree, quest.world);
  Path::Points points = plan.path;
  for (int tries = 0; tries < 16 && points.size() < most_waypoints && !watch.is_cancelled();
       ++tries) {
    const Path path = Path::through(quest.tree, limits, points);
    std::vector<double> rows;
    for (int i = 0; i < samples; ++i)
      std::ranges::copy(path.position_at((i + 0.5) / samples), std::back_inserter(rows));
    std::set<size_t> pieces;
    for (int i = 0; const auto& touch : checker_.verdicts(rows)) {
      if (touch) pieces.insert(piece_at(path, (i + 0.5) / samples));
      ++i;
    }
    if (pieces.empty()) {
      if (judge(posed, move_through(posed.query, points, {}), plan)) return true;
      const TimedLeg& leg = plan.timed->legs.back();
      if (!plan.timed->impact || plan.timed->impact->time < leg.begin) return false;
      const double share = (plan.timed->impact->time - leg.begin) / (leg.end - leg.begin);
      pieces = {piece_at(path, leg.leg->pace.at(share).s)};
    }
    halve(points, pieces);
  }
  return false;
}

void Finisher::prepare(const Posed& posed) {
  if (std::exchange(is_prepared_, true)) return;
  const Quest& quest = posed.query.quest;
  checker_.follow(quest.tree, quest.world);
  checker_.verdicts(quest.start);
  Plan standing_still;
  judge(posed, move_through(posed.query, {quest.start, quest.start}, {}), standing_still);
}

void Finisher::finish(const Posed& posed, const Watch& watch, Plan& plan) {
  const auto give_up = [&](Outcome outcome, std::string why) {
    plan.outcome = outcome;
    plan.why = std::move(why);
    plan.move.reset();
    plan.timed.reset();
  };
  if (plan.move ? judge(posed, *plan.move, plan)
                : plan.path.size() > 2 && round_corners(posed, watch, plan))
    return;
  if (watch.is_cancelled()) return give_up(Outcome::cancelled, {});
  if (plan.path.size() > most_waypoints) {
    return give_up(Outcome::breaks_limits,
                   formatted("The path has {} corners, and a move has up to {}.", plan.path.size(),
                             most_waypoints));
  }
  // With a stop at each corner, the move keeps to the lines that were checked.
  if (judge(posed, move_through(posed.query, plan.path, 0), plan)) return;
  give_up(Outcome::breaks_limits,
          "A path was found, but cannot be followed. " + plan.timed->violations[0].text);
}

Quality Finisher::quality_of(const Query& query, const TimedMove& timed) {
  const Workspace& workspace = query.workspace;
  constexpr int samples = 200;
  const Tree& tree = query.quest.tree;
  const size_t width = tree.position_count;
  const int each = 1 + std::max<int>(samples / timed.legs.size(), 8);
  std::vector<double> rows;
  for (const TimedLeg& leg : timed.legs) {
    for (const double progress : even_times(0, 1, each))
      std::ranges::copy(leg.leg->path.position_at(progress), std::back_inserter(rows));
  }
  checker_.follow(tree, query.quest.world);
  Quality quality{
      .clearance = std::ranges::min(checker_.nearest(rows), {}, &Nearest::clearance).clearance,
      .duration = timed.duration()};
  const size_t count = timed.legs.size() * each;
  std::vector<float> poses(count * tree.links.size() * 16);
  timer_.kernels().apply_setup(workspace);
  timer_.kernels().link_poses(rows.data(), count, poses.data());
  const auto tool_at = [&](size_t i) {
    const float* pose = &poses[(i * tree.links.size() + workspace.setup.tool) * 16];
    return glm::dvec3(pose[3], pose[7], pose[11]);
  };
  std::vector<double> heading, earlier;
  for (size_t i = 1; i < count; ++i) {
    const std::span from(&rows[(i - 1) * width], width), to(&rows[i * width], width);
    const double length = joint_distance(from, to);
    if (length < 1e-12) continue;
    quality.length += length;
    quality.tool_length += glm::distance(tool_at(i - 1), tool_at(i));
    earlier = std::exchange(heading, std::vector<double>(width));
    for (size_t k = 0; k < width; ++k) heading[k] = (to[k] - from[k]) / length;
    if (!earlier.empty())
      quality.roughness += 2 * std::asin(std::min(joint_distance(earlier, heading) / 2, 1.0));
  }
  return quality;
}

}  // namespace kinescope::planning
