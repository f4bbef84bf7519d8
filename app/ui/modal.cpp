#include "app/ui/modal.hpp"

#include <algorithm>

#include "app/ui/widgets.hpp"

namespace kinescope::ui {

bool begin_modal(const char* title, float width) {
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(em(width), ImGui::GetIO().DisplaySize.x), 0});
  return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize);
}

void modal(const char* title, bool is_wanted, float width, const std::function<void()>& draw) {
  if (is_wanted && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  if (!begin_modal(title, width)) return;
  is_wanted ? draw() : ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

bool dismiss_button(const char* name) {
  return button(name, true, em(6)) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
}

}  // namespace kinescope::ui
