#include "engine/planning/blocked_line.hpp"

namespace kinescope::planning {

std::optional<size_t> blocked_line(Checker& checker, const JointPath& points, const Watch& watch) {
  // Pieces are proved side by side, and their ends show most collisions for far less.
  constexpr double longest_piece = 0.11;
  std::vector<double> rows = points.front();
  std::vector<size_t> lines;  // Of each piece.
  for (size_t line = 0; line + 1 < points.size(); ++line) {
    const std::vector<double>&from = points[line], &to = points[line + 1];
    const int pieces = 1 + static_cast<int>(joint_distance(from, to) / longest_piece);
    for (int piece = 1; piece <= pieces; ++piece) {
      lines.push_back(line);
      for (size_t k = 0; k < from.size(); ++k)
        rows.push_back(std::lerp(from[k], to[k], 1.0 * piece / pieces));
    }
  }
  const size_t width = points[0].size();
  if (lines.size() > 1) {
    const auto touches = checker.verdicts(std::span(rows).subspan(width));
    for (size_t piece = 0; piece < lines.size(); ++piece) {
      if (touches[piece]) return lines[piece];
    }
  }
  constexpr size_t at_once = 8;
  for (size_t first = 0; first < lines.size(); first += at_once) {
    if (watch.is_cancelled()) return lines[first];
    const size_t count = std::min(at_once, lines.size() - first);
    if (const auto found =
            checker.first_obstruction(std::span(rows).subspan(first * width, (count + 1) * width)))
      return lines[first + found->motion];
  }
  return std::nullopt;
}

}  // namespace kinescope::planning
