#include "app/panels/heat_map.hpp"

#include <algorithm>

#include "app/view/palette.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope {
namespace {

float font_for(float cell) { return std::clamp(0.8F * cell, ui::em(0.68F), ui::em(0.85F)); }

/// `across` is the share of the text that lies left of `at`.
void write(glm::vec2 at, float across, ImU32 ink, std::string_view text, float size) {
  const ImVec2 room = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, text.begin(), text.end());
  ImGui::GetWindowDrawList()->AddText(
      nullptr, size, {std::round(at.x - across * room.x), std::round(at.y - room.y / 2)}, ink,
      text.begin(), text.end());
}

void draw_cell(glm::vec2 low, glm::vec2 cell, double value, double largest) {
  // The cube root keeps a wrist's small entries visible beside a shoulder's.
  const float strength = std::isfinite(value) ? std::cbrt(value / std::max(largest, 1e-3)) : 0;
  const glm::vec2 high = low + cell - glm::vec2(glm::greaterThan(cell, glm::vec2(6)));
  ImGui::GetWindowDrawList()->AddRectFilled(
      {low.x, low.y}, {high.x, high.y},
      ImGui::GetColorU32(ui::colour(palette::signed_colour(strength))));

  const double size = std::abs(value);
  const bool is_wide = cell.x >= ui::em(3.6F);
  if (cell.x < ui::em(1.7F) || cell.y < ui::em(0.7F) || (!is_wide && size < 0.005)) return;
  const int decimals = size < 0.995 ? 2 : size < 9.95 ? 1 : 0;
  write((low + high) / 2.F, 0.5F,
        std::abs(strength) > 0.6F ? IM_COL32_BLACK : ImGui::GetColorU32(ImGuiCol_Text),
        is_wide ? formatted("{:.3g}", size < 1e-9 ? 0 : value)
                : formatted("{:.{}f}", value, decimals),
        std::min(0.36F * cell.x, font_for(cell.y)));
}

}  // namespace

void draw_row_names(std::span<const Coordinate> names, float top, float cell) {
  const float font = font_for(cell);
  const glm::vec2 corner(ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x,
                         top + ImGui::GetFrameHeight() + 1);
  for (size_t k = 0; k < names.size(); k += static_cast<size_t>(std::ceil(font / cell))) {
    write(corner + glm::vec2(0, (k + 0.5F) * cell), 1, ImGui::GetColorU32(ImGuiCol_TextDisabled),
          formatted("{}  {}", names[k].name, k + 1), font);
  }
}

void HeatMap::draw(glm::vec2 cell) const {
  double largest = 0;
  for (const double value : values)
    largest = std::max(largest, std::isfinite(value) ? std::abs(value) : 0);
  const glm::vec2 size = cell * glm::vec2(columns, rows);
  ImGui::SameLine();
  ImGui::BeginChild(title.c_str(), {std::max(size.x, ImGui::CalcTextSize(title.c_str()).x), 0}, 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  const glm::vec2 corner(ImGui::GetCursorScreenPos().x,
                         ImGui::GetCursorScreenPos().y + ImGui::GetFrameHeight() + 1);
  ImGui::AlignTextToFramePadding();
  ui::text(title);
  ui::tooltip(help);
  if (const std::string range = formatted("±{:.3g}", largest);
      ImGui::CalcTextSize((title + range).c_str()).x + ui::em(0.6F) < size.x && values.size() > 1) {
    ImGui::SameLine();
    ui::dim_text(range);
  }
  for (size_t k = 0; k < values.size(); ++k)
    draw_cell(corner + cell * glm::vec2(k % columns, k / columns), cell, values[k], largest);
  const float font = font_for(cell.y);
  const size_t stride = std::ceil((columns < 100 ? 1.5F : 2.2F) * font / cell.x);
  for (size_t k = 0; k < columns && columns > 1; k += stride) {
    write(corner + glm::vec2((k + 0.5F) * cell.x, size.y + 0.6F * font), 0.5F,
          ImGui::GetColorU32(ImGuiCol_TextDisabled), std::to_string(k + 1), font);
  }

  ImGui::SetCursorScreenPos({corner.x, corner.y});
  ImGui::InvisibleButton("map", {size.x, size.y});
  ui::mark(formatted("{} matrix", title));
  if (ImGui::IsItemHovered()) {
    const ImVec2 mouse = ImGui::GetMousePos();
    const glm::uvec2 at = glm::clamp((glm::vec2(mouse.x, mouse.y) - corner) / cell, glm::vec2(0),
                                     glm::vec2(columns - 1, rows - 1));
    const auto name = [&](size_t axis, size_t k) {
      return names[axis].empty() ? std::to_string(k + 1) : names[axis][k].name;
    };
    ui::tooltip(formatted("{:.5g}\nRow: {}\nColumn: {}", values[at.y * columns + at.x],
                          name(0, at.y), name(1, at.x)));
  }
  ImGui::EndChild();
}

}  // namespace kinescope
