#include "app/ui/tab_row.hpp"

#include <cmath>

#include "app/ui/widgets.hpp"

namespace kinescope::ui {

std::optional<size_t> tab_row(std::span<const char* const> names, const char* selected,
                              const std::function<std::string_view(std::string_view)>& help_for) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x / 2;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / names.size() - gap;
  std::optional<size_t> clicked;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, gap);
  for (size_t i = 0; i < names.size(); ++i) {
    const bool is_selected = names[i] == selected;
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(ImGuiCol_TabSelected, is_selected ? 1 : 0.3F));
    if (button(names[i], true, std::floor(width))) clicked = i;
    ImGui::PopStyleColor();
    if (help_for) tooltip(help_for(names[i]));
    if (!is_selected) continue;
    const ImVec2 low = ImGui::GetItemRectMin();
    ImGui::GetWindowDrawList()->AddRectFilled({low.x + gap, low.y},
                                              {ImGui::GetItemRectMax().x - gap, low.y + gap},
                                              ImGui::GetColorU32(ImGuiCol_TabSelectedOverline));
  }
  ImGui::PopStyleVar();
  return clicked;
}

}  // namespace kinescope::ui
