#include "app/panels/placing_fields.hpp"

#include <glm/gtc/quaternion.hpp>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "engine/io/text.hpp"

namespace kinescope {

std::optional<std::string> draw_name_field(const std::string& name) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  // Text that is being typed must not pass to the next thing that is selected.
  ImGui::PushID(name.c_str());
  std::string typed = name;
  ImGui::InputText("##name", &typed);
  ImGui::PopID();
  ui::mark("Name");
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
  return std::string(trim(typed));
}

bool draw_link_choice(const Workbench& bench, const char* name, const char* none,
                      std::optional<int>& link) {
  std::vector<std::string> names{none};
  for (const Link& each : bench.robot().tree.links) names.push_back(each.name);
  ui::label(name, ui::em(5));
  int index = link.value_or(-1) + 1;
  if (!ui::choice(name, index, names)) return false;
  link = index > 0 ? std::optional(index - 1) : std::nullopt;
  return true;
}

void draw_placement(const Workbench& bench, Placement& placement) {
  ui::vector("Position", placement.translation, 1, position_format(bench, true));
  ui::tooltip("x, y and z.");
  // Adding zero turns -0 into 0.
  glm::dvec3 angles = glm::eulerAngles(glm::quat_cast(placement.rotation)) + 0.0;
  if (ui::vector("Rotation", angles, shown_unit(bench, Quantity::position, false).scale,
                 position_format(bench, false)))
    placement.rotation = rotation_from_rpy(angles);
  ui::tooltip("Roll, pitch and yaw.");
}

}  // namespace kinescope
