#pragma once

#include <glm/glm.hpp>
#include <imgui.h>

namespace kinescope::ui {

/// Loads the fonts into the current ImGui context.
void load_fonts();
ImFont* heading_font();
ImFont* code_font();

/// Styles the current ImGui and ImPlot contexts, for a display with `scale` pixels to a point.
void apply_theme(float scale);

inline ImVec4 colour(glm::vec4 rgba, float opacity = 1) {
  return {rgba.r, rgba.g, rgba.b, rgba.a * opacity};
}

/// Neighbours differ, and none is the red of an alarm.
ImVec4 series_colour(int index);

/// A length in text heights, which follows the display's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

}  // namespace kinescope::ui
