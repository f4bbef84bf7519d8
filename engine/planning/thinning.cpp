#include "engine/planning/thinning.hpp"

#include "engine/planning/blocked_line.hpp"

namespace kinescope::planning {
namespace {

double distance_from_line(const std::vector<double>& q, const std::vector<double>& from,
                          const std::vector<double>& to) {
  const double length = joint_distance(from, to), first = joint_distance(from, q),
               second = joint_distance(q, to);
  const double along = std::clamp(
      (first * first - second * second + length * length) / (2 * length + 1e-12), 0.0, length);
  return along == length ? second : std::sqrt(std::max(first * first - along * along, 0.0));
}

}  // namespace

// Douglas and Peucker's, with free lines.
std::vector<std::vector<double>> thinned(std::span<const std::vector<double>> trail,
                                         double tolerance, Checker& checker, const Watch& watch) {
  if (trail.size() <= 2 || watch.is_cancelled()) return {trail.begin(), trail.end()};
  const auto stray = [&](const std::vector<double>& q) {
    return distance_from_line(q, trail.front(), trail.back());
  };
  const auto furthest = std::ranges::max_element(trail.begin() + 1, trail.end() - 1, {}, stray);
  std::vector<std::vector<double>> kept{trail.front(), trail.back()};
  if (stray(*furthest) < tolerance && !blocked_line(checker, kept, watch)) return kept;
  kept = thinned({trail.begin(), furthest + 1}, tolerance, checker, watch);
  kept.pop_back();
  std::ranges::move(thinned({furthest, trail.end()}, tolerance, checker, watch),
                    std::back_inserter(kept));
  return kept;
}

}  // namespace kinescope::planning
