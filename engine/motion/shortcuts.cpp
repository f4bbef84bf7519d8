#include "engine/motion/shortcuts.hpp"

#include <cmath>

#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"

namespace kinescope {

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
    while (const auto met =
               checker.first_obstruction(q.subspan(first * width, (last + 1 - first) * width))) {
      if (!met->parts) break;
      const size_t row = first + met->motion;
      const auto touches_at = [&](size_t i) {
        return std::ranges::count(checker.grazes(q.subspan(i * width, width)), *met->parts) > 0;
      };
      if (!touches_at(row) && !touches_at(row + 1)) {
        const std::vector<Part>& parts = checker.world()->parts;
        return Impact{std::lerp(times[row], times[row + 1], met->share),
                      {parts[(*met->parts)[0]].name, parts[(*met->parts)[1]].name}};
      }
      checker.stop_checking(*met->parts);
    }
  }
  return std::nullopt;
}

}  // namespace kinescope
