#include <glm/gtc/quaternion.hpp>

#include "app/panels/trajectory_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

void draw_tool_pose(Workbench& bench, Designer& designer, size_t pose) {
  if (designer.tool_freedoms() == 0) return;
  ImGui::SeparatorText("Tool, in the world");
  Placement target = designer.tool_poses()[pose];
  glm::dvec3 angles = glm::eulerAngles(glm::quat_cast(target.rotation));
  bool is_edited = ui::vector("Position", target.translation, 1, position_format(bench, true));
  if (designer.tool_freedoms() >= 6 &&
      ui::vector("Rotation", angles, shown_unit(bench, Quantity::position, false).scale,
                 position_format(bench, false))) {
    target.rotation = rotation_from_rpy(angles);
    is_edited = true;
  }
  if (!is_edited) return;
  designer.select(pose);
  if (!designer.reach_for(target, Designer::Posture::free))
    bench.messages.tell("That is out of reach, so the tool went as near as it could.");
}

void draw_pose_menu(Workbench& bench, Designer& designer, size_t pose) {
  const Robot& robot = bench.robot();
  Move& move = bench.workspace.move;
  const std::string title = pose_title(designer, pose);
  ImGui::PushStyleColor(ImGuiCol_Text, ui::colour(palette::of_pose(pose, designer.goal())));
  if (ui::button((title + "…").c_str(), true, -FLT_MIN)) ImGui::OpenPopup(title.c_str());
  ImGui::PopStyleColor();
  ui::tooltip("Set this pose from a named state, from another pose, or by the tool's position.");
  ImGui::SetNextWindowSize({ui::em(22), 0});
  if (!ImGui::BeginPopup(title.c_str())) return;

  const Move before = move;
  std::vector<double>& q = designer.configuration(pose);
  if (ui::menu_item("Home")) q = robot.home;
  if (ui::menu_item("Random")) q = randomised(robot.tree, bench.dials(), q, bench.random);
  if (ui::menu_item("From the playhead"))
    q = bench.preview().configuration_at(bench.playback.progress());
  if (ui::menu_item(pose == 0 ? "From the goal" : "From the start"))
    q = pose == 0 ? move.goal : move.start;
  if (ui::menu_item("Swap start and goal")) std::swap(move.start, move.goal);
  if (!robot.poses.empty()) ImGui::Separator();
  for (const NamedPose& named : robot.poses) {
    ImGui::PushID(&named);
    if (ui::selectable(named.name)) q = posed(robot.tree, q, state_for(robot, move.group, named));
    ImGui::PopID();
  }
  if (move != before) designer.show(pose);
  draw_tool_pose(bench, designer, pose);
  ImGui::EndPopup();
}

void draw_slider(Workbench& bench, Designer& designer, const Dial& dial, size_t pose) {
  const Tree& tree = bench.robot().tree;
  std::vector<double>& q = designer.configuration(pose);
  const double scale = shown_unit(bench, Quantity::position, dial.coordinate.is_length).scale;
  const glm::vec4 colour = palette::of_pose(pose, designer.goal());
  double value = scale * dial.read(tree, q);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, ui::colour(colour, 0.4F));
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, ui::colour(colour, 0.7F));
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ui::slider(formatted("{} {}", pose_title(designer, pose), dial.coordinate.name), value,
                 {scale * dial.low, scale * dial.high},
                 position_format(bench, dial.coordinate.is_length))) {
    dial.write(tree, q, value / scale);
    designer.show(pose);
  }
  ImGui::PopStyleColor(2);
  ui::tooltip(formatted("{}: {}. Ctrl-click to type it.", pose_title(designer, pose),
                        dial.coordinate.name));
}

void draw_joint_name(Workbench& bench, const Dial& dial) {
  if (bench.selected == dial.link) {
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_Header, 0.6F));
  }
  const bool violates = bench.timed().violates(bench.robot().tree.links[dial.link].joint);
  ImGui::PushStyleColor(ImGuiCol_Text, violates ? ui::colour(palette::alarm)
                                                : ImGui::GetStyleColorVec4(ImGuiCol_Text));
  ImGui::AlignTextToFramePadding();
  ui::swatch(ui::series_colour(dial.coordinate.index));
  ui::fitted_text(dial.coordinate.name);
  ui::mark(dial.coordinate.name);
  if (ImGui::IsItemClicked()) {
    bench.selected = bench.selected == dial.link ? std::nullopt : std::optional(dial.link);
  }
  ImGui::PopStyleColor();
}

}  // namespace

void draw_joint_sliders(Workbench& bench, Designer& designer) {
  std::vector<size_t> shown{0, designer.selected() > 0 ? designer.selected() : designer.goal()};
  if (bench.topic == Topic::planning && bench.workspace.planning.pose_goal) shown.pop_back();
  if (!ImGui::BeginTable("joints", 1 + shown.size(), ImGuiTableFlags_ScrollY)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (size_t i = 0; i <= shown.size(); ++i)
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, i == 0 ? 1.5F : 1);
  ImGui::TableNextColumn();
  if (ui::button(bench.degrees ? "Degrees" : "Radians")) bench.degrees = !bench.degrees;
  ui::tooltip("Switches the unit of angles throughout the window. Files are always in radians.");
  for (const size_t pose : shown) {
    ImGui::TableNextColumn();
    draw_pose_menu(bench, designer, pose);
  }
  // A copy, as an edit renews them.
  for (const Dial& dial : std::vector(bench.dials())) {
    ImGui::TableNextColumn();
    draw_joint_name(bench, dial);
    for (const size_t pose : shown) {
      ImGui::TableNextColumn();
      draw_slider(bench, designer, dial, pose);
    }
  }
  ImGui::EndTable();
}

}  // namespace kinescope
