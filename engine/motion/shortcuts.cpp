#include "engine/motion/shortcuts.hpp"

#include <cmath>

#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"

namespace kinescope {
namespace {

/// The first that is between two rows at which the checker's pairs are apart.
std::optional<Obstruction> obstruction_between_free_rows(Checker& checker,
                                                         std::span<const double> q, size_t width,
                                                         size_t first_row) {
  const auto obstruction = [&](size_t row, size_t rows) {
    return checker.first_obstruction(q.subspan(row * width, rows * width));
  };
  for (size_t row = first_row; row + 1 < q.size() / width; ++row) {
    if (obstruction(row, 1) || obstruction(row + 1, 1)) continue;
    if (const auto met = obstruction(row, 2)) return Obstruction{row, met->share, met->parts};
  }
  return std::nullopt;
}

/// It leaves the checker with fewer pairs.
std::optional<Obstruction> find_shortcut(Checker& checker, std::span<const double> q,
                                         size_t width) {
  while (const auto met = checker.first_obstruction(q)) {
    if (!met->parts) return met;
    const std::shared_ptr<const World> before = checker.world();
    checker.check_only(*met->parts);
    if (const auto cut = obstruction_between_free_rows(checker, q, width, met->motion)) return cut;
    checker.follow(before);
    checker.stop_checking(*met->parts);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Impact> impact_between_samples(const Workspace& workspace, const TimedMove& timed,
                                             std::span<const double> times,
                                             std::span<const double> q) {
  const size_t width = workspace.robot->tree.position_count;
  Checker checker;
  for (size_t first = 0, last = 0; first + 1 < times.size(); first = last) {
    const Scene& scene = timed.scene_at(times[first]);
    do ++last;
    while (last + 1 < times.size() && &timed.scene_at(times[last]) == &scene);
    checker.follow(workspace.tree(), world_of(*workspace.robot, scene));
    const auto met =
        find_shortcut(checker, q.subspan(first * width, (last + 1 - first) * width), width);
    if (!met) continue;
    const size_t row = first + met->motion;
    Impact impact{std::lerp(times[row], times[row + 1], met->share)};
    const std::vector<Part>& parts = checker.world()->parts;
    if (met->parts) impact.parts = {parts[(*met->parts)[0]].name, parts[(*met->parts)[1]].name};
    return impact;
  }
  return std::nullopt;
}

}  // namespace kinescope
