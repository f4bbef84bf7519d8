
#include "app/panels/trajectory_panel.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/scene/editing.hpp"

namespace kinescope {
namespace {

void draw_route(Workbench& bench, Designer& designer, size_t pose) {
  static const std::array<std::string, 2> routes{"Joints", "Line"};
  Move& move = bench.workspace.move;
  Route& route = pose == designer.goal() ? move.route : move.waypoints[pose - 1].route;
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (int index = static_cast<int>(route);
      ui::choice(formatted("Route {}", pose).c_str(), index, routes)) {
    route = static_cast<Route>(index);
    designer.select(pose);
  }
  ui::tooltip("How it is reached: smoothly in joint space, or with the tool on a straight line.");
}

void draw_pause(Workbench& bench, const std::vector<Waypoint>& poses, size_t pose) {
  std::optional<double>& pause = bench.workspace.move.waypoints[pose - 1].pause;
  const bool is_by_a_line =
      poses[pose].route == Route::cartesian || poses[pose + 1].route == Route::cartesian;
  bool stops = stops_at(poses, pose);
  const std::optional<Handover>& handover = poses[pose].handover;
  ImGui::BeginDisabled(is_by_a_line || handover);
  if (ui::checkbox(formatted("##Stop {}", pose).c_str(), stops))
    pause = stops ? std::optional(0.0) : std::nullopt;
  ImGui::EndDisabled();
  ui::tooltip(handover       ? handover_title(*handover) + ", at rest."
              : is_by_a_line ? "A line begins and ends at rest."
                             : "Stop here, or pass through.");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (!stops) return ui::dim_text("Stop");
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (double seconds = pause.value_or(0);
      ui::number(formatted("Pause {}", pose), seconds, {0, longest_pause}, 0.01F, "%.2f s"))
    pause = seconds;
  ui::tooltip("How long it waits.");
}

bool moves_only_gripper(const Workbench& bench, const std::vector<Waypoint>& poses, size_t pose) {
  if (pose == 0 || poses[pose].q == poses[pose - 1].q) return false;
  std::vector<double> q = poses[pose - 1].q;
  for (const int link : gripper_joints(bench.workspace)) {
    const int i = bench.robot().tree.links[link].joint.q_index;
    q[i] = poses[pose].q[i];
  }
  return q == poses[pose].q;
}

void draw_row(Workbench& bench, Designer& designer, const std::vector<Waypoint>& poses,
              size_t pose) {
  ImGui::PushID(pose);
  ImGui::TableNextRow(0, ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().CellPadding.y);
  if (designer.selected() == pose)
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_Header, 0.8F));
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorPos();
  if (ImGui::InvisibleButton("name", {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()}))
    designer.select(pose);
  ui::mark(pose_title(designer, pose));
  ui::tooltip("Select this pose, to give it the gizmo and the sliders.");
  ImGui::SetCursorPos(corner);
  ImGui::AlignTextToFramePadding();
  ui::swatch(ui::colour(palette::of_pose(pose, designer.goal())));
  const std::optional<Handover>& handover = poses[pose].handover;
  const char* deed = handover ? (handover->holder ? "Grasp" : "Release") : "Grip";
  const bool is_deed =
      handover || (pose < designer.goal() && moves_only_gripper(bench, poses, pose));
  ui::text(is_deed ? formatted("{} {}", deed, pose) : pose_title(designer, pose));

  ImGui::TableNextColumn();
  if (pose > 0) draw_route(bench, designer, pose);
  ImGui::TableNextColumn();
  if (pose > 0 && pose < designer.goal()) draw_pause(bench, poses, pose);
  ImGui::TableNextColumn();
  if (const std::vector<double>& arrivals = bench.timed().arrivals; pose < arrivals.size()) {
    ui::dim_text(formatted("{:.2f} s", arrivals[pose]));
  } else {
    ui::coloured_text(ui::colour(palette::alarm), "never");
  }
  ImGui::PopID();
}

void draw_buttons(Workbench& bench, Designer& designer) {
  ui::ButtonRow row(5);
  const size_t waypoints = bench.workspace.move.waypoints.size();
  const bool has_room = waypoints < most_waypoints;
  if (row.button("Add", has_room, "Add a copy of the selected pose after it, to drag elsewhere."))
    designer.add();
  const bool has_gripper = !gripper_joints(bench.workspace).empty();
  if (row.button("Grip", waypoints + 2 <= most_waypoints && has_gripper,
                 has_gripper
                     ? "Stop at the selected pose, and open or close the gripper. It grasps what "
                       "it closes on, and releases what it holds."
                     : "No joint of the group lies beyond the tool's last, as a gripper's does."))
    designer.add_gripper_move();
  if (row.button("Up", designer.selected() > 0, "Move the selected pose up the list."))
    designer.shift(-1);
  if (row.button("Down", designer.selected() < designer.goal(), "Move it down the list."))
    designer.shift(1);
  if (row.button("Delete", waypoints > 0, "Delete the selected pose (Delete).") ||
      (waypoints > 0 && !bench.selected_object && ui::key_pressed(ImGuiKey_Delete)))
    designer.remove();
}

/// The object that is clicked, of those that stand by themselves at the selected pose.
std::optional<std::string> draw_objects(const Workbench& bench, size_t pose) {
  std::optional<std::string> clicked;
  const Scene& scene = bench.timed().scene_at(
      pose < bench.timed().arrivals.size() ? bench.timed().arrivals[pose] : unlimited);
  for (const SceneObject& object : scene.objects) {
    if (object.holder || has_plane(object)) continue;
    ui::swatch(ui::colour({glm::vec3(object.colour), 1}));
    if (ui::selectable(object.name)) clicked = object.name;
  }
  return clicked;
}

void draw_pick_and_place(const Workbench& bench, Designer& designer) {
  if (bench.workspace.scene.objects.empty() || designer.tool_freedoms() == 0) return;
  const size_t pose = designer.selected();
  const std::optional<std::string> held = held_at(bench.workspace, pose);
  const bool is_idle = !designer.is_finding_poses();
  ui::ButtonRow row(2);
  if (row.button(
          "Pick up…", is_idle && !held,
          "After the selected pose, add those that go to an object, grasp it and back away."))
    ImGui::OpenPopup("pick");
  if (row.button("Place on…", is_idle && held,
                 "After the selected pose, add those that set down what is held, and back away."))
    ImGui::OpenPopup("place");
  if (ImGui::BeginPopup("pick")) {
    if (const auto object = draw_objects(bench, pose)) designer.pick(*object);
    ImGui::EndPopup();
  }
  if (ImGui::BeginPopup("place")) {
    if (ui::selectable("Whatever is under it")) designer.place(std::nullopt);
    ImGui::Separator();
    if (const auto object = draw_objects(bench, pose)) designer.place(object);
    ImGui::EndPopup();
  }
}

/// What the selected waypoint does to the scene.
void draw_handover(Workbench& bench, Designer& designer) {
  const size_t pose = designer.selected();
  if (pose == 0 || pose == designer.goal() || bench.workspace.scene.objects.empty()) return;
  std::optional<Handover>& handover = bench.workspace.move.waypoints[pose - 1].handover;
  std::vector<std::optional<Handover>> options{std::nullopt};
  for (const Handover& possible : designer.possible_handovers()) options.emplace_back(possible);
  // An earlier one may have been changed since.
  if (std::ranges::count(options, handover) == 0) options.push_back(handover);
  if (ui::pick("Object", handover, options, [](const std::optional<Handover>& one) {
        return one ? handover_title(*one) : "No grasp or release";
      }))
    designer.select(pose);
  ui::tooltip("The robot stops here, and takes hold of an object or lets it go, just where it is.");
  if (!handover || !handover->holder) return;
  std::vector<std::string> links;
  for (const Link& link : bench.robot().tree.links) links.push_back(link.name);
  ui::label("With");
  ui::choice("Holder", *handover->holder, links);
  ui::tooltip("The link that carries the object from here on.");
}

}  // namespace

void draw_pose_list(Workbench& bench, Designer& designer) {
  const std::vector<Waypoint> poses = poses_of(bench.workspace.move);
  const float row = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().CellPadding.y;
  // It leaves room for the timing and a few joints.
  const float rows = std::min<float>(
      poses.size(), std::max(std::floor(ImGui::GetContentRegionAvail().y / row) - 17, 4.F) + 0.5F);
  if (ImGui::BeginTable("poses", 4, ImGuiTableFlags_ScrollY, {0, rows * row})) {
    for (const float weight : {6.9F, 5.F, 5.6F, 3.2F})
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
    // A pose that has just been selected scrolls into view.
    int& shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown pose"), -1);
    if (const int pose = designer.selected(); std::exchange(shown, pose) != pose)
      ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), (pose + 1 - rows) * row, pose * row));
    for (size_t pose = 0; pose < poses.size(); ++pose) draw_row(bench, designer, poses, pose);
    ImGui::EndTable();
  }
  draw_buttons(bench, designer);
  draw_pick_and_place(bench, designer);
  draw_handover(bench, designer);
}

}  // namespace kinescope
