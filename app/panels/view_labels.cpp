#include "app/panels/view_labels.hpp"

#include <algorithm>

namespace kinescope {
namespace {

/// Between a mark and the nearest corner of its label.
constexpr float label_gap_ems = 0.4F;

bool lies_within(const ui::Area& area, const ui::Area& view) {
  return glm::all(glm::greaterThanEqual(area.low, view.low)) &&
         glm::all(glm::lessThanEqual(area.high, view.high));
}

bool overlaps_any(const ui::Area& area, std::span<const ui::Area> others) {
  return std::ranges::any_of(others, [&](const ui::Area& other) {
    return glm::all(glm::lessThan(area.low, other.high)) &&
           glm::all(glm::lessThan(other.low, area.high));
  });
}

}  // namespace

void ViewLabels::add(glm::vec2 point, std::string_view words, ImVec4 ink) {
  labels_.push_back({point, std::string(words), ink});
}

ui::Area ViewLabels::place_for(glm::vec2 point, glm::vec2 size, const ui::Area& view,
                               std::span<const ui::Area> placed) const {
  const auto toward = [&](glm::vec2 corner, int steps) {
    const glm::vec2 middle = point + corner * (ui::em(label_gap_ems + 0.5F * steps) + size / 2.F);
    const glm::vec2 low = glm::round(middle - size / 2.F);
    return ui::Area{low, low + size};
  };
  const std::array<glm::vec2, 4> corners{{{1, -1}, {-1, -1}, {1, 1}, {-1, 1}}};
  const ui::Area usual = toward(corners[0], 0);
  // Only the gizmo sends one far off, or a crowd of waypoints would become a web of lines.
  const int most_steps = overlaps_any(usual, handles_) ? 12 : 0;
  for (int steps = 0; steps <= most_steps; ++steps) {
    for (const glm::vec2 corner : corners) {
      const ui::Area area = toward(corner, steps);
      if (lies_within(area, view) && !overlaps_any(area, handles_) && !overlaps_any(area, placed))
        return area;
    }
  }
  return usual;
}

void ViewLabels::flush(const ui::Area& view) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rim = std::round(ui::em(0.2F));
  std::vector<ui::Area> placed;
  for (const auto& [point, words, ink] : labels_) {
    if (!lies_within({point, point}, view)) continue;
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    const ui::Area area = place_for(point, {size.x + 2 * rim, size.y}, view, placed);
    const ImU32 colour = ImGui::GetColorU32(ink);
    if (const glm::vec2 corner = glm::clamp(point, area.low, area.high);
        glm::distance(point, corner) > ui::em(2 * label_gap_ems)) {
      const glm::vec2 start = point + ui::em(label_gap_ems) * glm::normalize(corner - point);
      list.AddLine({start.x, start.y}, {corner.x, corner.y}, colour, ui::em(0.07F));
    }
    list.AddRectFilled({area.low.x, area.low.y}, {area.high.x, area.high.y}, IM_COL32(0, 0, 0, 190),
                       rim);
    list.AddText({area.low.x + rim, area.low.y}, colour, words.c_str());
    ui::mark("Label " + words, area);
    placed.push_back(area);
  }
  labels_.clear();
  handles_.clear();
}

}  // namespace kinescope
