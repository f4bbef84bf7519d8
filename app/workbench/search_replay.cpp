#include "app/workbench/search_replay.hpp"

#include "app/workbench/tool_trail.hpp"

namespace kinescope {
namespace {

using Rows = std::span<const double>;

/// In joint space. Pieces this long look like a curve.
constexpr double finest_spacing = 0.06;

double distance_between(Rows from, Rows to) {
  double sum = 0;
  for (size_t k = 0; k < from.size(); ++k) sum += (to[k] - from[k]) * (to[k] - from[k]);
  return std::sqrt(sum);
}

double length_of(Rows rows, size_t width) {
  double length = 0;
  for (size_t i = width; i < rows.size(); i += width)
    length += distance_between(rows.subspan(i - width, width), rows.subspan(i, width));
  return length;
}

/// A line in joint space is a curve of the tool's, so it needs rows between its ends.
void append_finely(Rows rows, size_t width, double spacing, std::vector<double>& fine) {
  for (size_t i = width; i < rows.size(); i += width) {
    const Rows from = rows.subspan(i - width, width), to = rows.subspan(i, width);
    const int pieces = std::fmin(std::ceil(distance_between(from, to) / spacing), 256);
    for (int piece = 0; piece < std::max(pieces, 1); ++piece) {
      for (size_t k = 0; k < width; ++k)
        fine.push_back(std::lerp(from[k], to[k], 1.0 * piece / std::max(pieces, 1)));
    }
  }
  std::ranges::copy(rows.last(std::min(width, rows.size())), std::back_inserter(fine));
}

/// Lines that last are each other's peers, and so are those that share a scene.
void rank_by_cost(std::vector<SearchDrawing::Line>& lines) {
  std::map<std::optional<size_t>, std::vector<SearchDrawing::Line*>> peers;
  for (SearchDrawing::Line& line : lines) {
    if (line.cost) peers[line.lasts ? std::nullopt : std::optional(line.scene)].push_back(&line);
  }
  for (auto& [scene, some] : peers) {
    std::ranges::stable_sort(some, {}, &SearchDrawing::Line::cost);
    for (size_t i = 1; i < some.size(); ++i)
      some[i]->merit = 1 - static_cast<float>(i) / static_cast<float>(some.size() - 1);
  }
  std::ranges::stable_sort(
      lines, {}, [](const SearchDrawing::Line& line) { return std::pair(line.scene, line.merit); });
}

}  // namespace

Trail trail_through(const Path::Points& poses, ToolTrail& tool) {
  if (poses.empty()) return {};
  std::vector<double> rows, fine;
  for (const std::vector<double>& q : poses) rows.insert(rows.end(), q.begin(), q.end());
  append_finely(rows, poses.front().size(), finest_spacing, fine);
  return tool.along(fine);
}

SearchDrawing::SearchDrawing(const planning::Strokes& strokes, size_t positions, ToolTrail& tool) {
  if (strokes.empty()) return;
  constexpr double most_added_points = 60'000;  // A frame may have to draw them all.
  double length = 0;
  for (const planning::Stroke& stroke : strokes) length += length_of(stroke.q, positions);
  const double spacing = std::max(finest_spacing, length / most_added_points);

  std::vector<double> rows;
  for (const auto& [q, step, lasts, family, cost] : strokes) {
    if (steps.empty() || steps.back() != step) steps.push_back(step);
    const size_t first = rows.size() / positions;
    append_finely(q, positions, spacing, rows);
    lines.push_back({first, rows.size() / positions - first, steps.size() - 1, lasts, family,
                     cost && std::isnan(*cost) ? unlimited : cost});
  }
  points = tool.along(rows);
  rank_by_cost(lines);
}

void SearchReplay::advance(double seconds, const SearchDrawing& drawing) {
  if (!is_playing) return;
  const double duration = std::clamp(drawing.steps.size() / 6.0, 2.0, 8.0);
  progress += speed * seconds / duration;
  if (progress >= 1 || drawing.steps.empty() || !is_shown) seek(1);
}

std::pair<size_t, double> SearchReplay::place_in(const SearchDrawing& drawing) const {
  const double scenes = progress * drawing.steps.size();
  const size_t scene = std::min<size_t>(scenes, drawing.steps.size() - 1);
  return {scene, scenes - scene};
}

}  // namespace kinescope
