#include <format>

#include "app/panels/panels.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

/// The start or the goal.
struct End {
  const char* name;
  std::vector<double> Move::* q;
  std::vector<double> Move::* other;
  double progress;
  glm::vec4 colour;
};

constexpr std::array<End, 2> ends{{{"Start", &Move::start, &Move::goal, 0, palette::start},
                                   {"Goal", &Move::goal, &Move::start, 1, palette::goal}}};

/// A paused robot goes to the end that is being edited.
void show_end(Workbench& bench, const End& end) {
  if (!bench.playback.playing()) bench.playback.seek(end.progress);
}

void draw_pose_menu(Workbench& bench, const End& end) {
  const Robot& robot = bench.robot();
  Move& move = bench.workspace.move;
  ImGui::PushStyleColor(ImGuiCol_Text, ui::colour(end.colour));
  if (ui::button(std::format("{}…", end.name).c_str(), true, -FLT_MIN)) ImGui::OpenPopup(end.name);
  ImGui::PopStyleColor();
  if (!ImGui::BeginPopup(end.name)) return;

  std::vector<double>& q = move.*end.q;
  const std::vector<double> before = q;
  if (ui::menu_item("Home")) q = robot.home;
  if (ui::menu_item("Random")) q = randomised(robot.tree, bench.dials(), q, bench.random);
  if (ui::menu_item("From the playhead")) {
    q = bench.preview().configuration_at(bench.playback.progress());
  }
  if (ui::menu_item("From the other end")) q = move.*end.other;
  if (ui::menu_item("Swap start and goal")) std::swap(move.start, move.goal);
  if (!robot.poses.empty()) ImGui::Separator();
  for (const NamedPose& pose : robot.poses) {
    ImGui::PushID(&pose);
    if (ui::selectable(pose.name)) q = posed(robot.tree, q, state_for(robot, move.group, pose));
    ImGui::PopID();
  }
  if (q != before) show_end(bench, end);
  ImGui::EndPopup();
}

void draw_slider(Workbench& bench, const Dial& dial, const End& end) {
  const Tree& tree = bench.robot().tree;
  std::vector<double>& q = bench.workspace.move.*end.q;
  const double scale = shown_unit(bench, Quantity::position, dial.coordinate.is_length).scale;
  double value = scale * dial.read(tree, q);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, ui::colour(end.colour, 0.4F));
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, ui::colour(end.colour, 0.7F));
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ui::slider(std::format("{} {}", end.name, dial.coordinate.name), value,
                 {scale * dial.low, scale * dial.high},
                 position_format(bench, dial.coordinate.is_length))) {
    dial.write(tree, q, value / scale);
    show_end(bench, end);
  }
  ImGui::PopStyleColor(2);
}

void draw_joint_row(Workbench& bench, const Dial& dial) {
  ImGui::TableNextColumn();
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
  for (const End& end : ends) {
    ImGui::TableNextColumn();
    draw_slider(bench, dial, end);
  }
}

void draw_joints(Workbench& bench) {
  if (bench.dials().empty()) return ui::dim_text("This robot has no joints that move.");
  if (!ImGui::BeginTable("joints", 3, ImGuiTableFlags_ScrollY)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const float weight : {1.25F, 1.F, 1.F}) {
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
  }
  ImGui::TableNextColumn();
  if (ui::button(bench.degrees ? "Degrees" : "Radians")) bench.degrees = !bench.degrees;
  for (const End& end : ends) {
    ImGui::TableNextColumn();
    draw_pose_menu(bench, end);
  }
  for (const Dial& dial : bench.dials()) draw_joint_row(bench, dial);
  ImGui::EndTable();
}

void draw_group(Workbench& bench) {
  if (bench.robot().groups.empty()) return;
  std::vector<std::string> names{"All joints"};
  for (const Group& group : bench.robot().groups) names.push_back(group.name);
  const std::optional<int> group = bench.workspace.move.group;
  ui::label("Group");
  if (int index = group.value_or(-1) + 1; ui::choice("Group", index, names)) {
    bench.workspace.choose_group(index > 0 ? std::optional(index - 1) : std::nullopt);
  }
}

/// A number that follows the move until the user sets it, and again once "Auto" is ticked.
template <class Value>
void draw_automatic(const char* name, std::optional<Value>& chosen, double current, ui::Range range,
                    float step, const char* format) {
  ui::label(name);
  ImGui::SetNextItemWidth(-ui::em(4.8F));
  if (ui::number(name, current, range, step, format)) chosen = current;
  ImGui::SameLine();
  bool is_automatic = !chosen;
  if (ui::checkbox(std::format("Auto##{}", name).c_str(), is_automatic)) {
    chosen = is_automatic ? std::nullopt
                          : std::optional<Value>(std::clamp(current, range.low, range.high));
  }
}

void draw_timing(Workbench& bench) {
  Move& move = bench.workspace.move;
  const TimedMove& timed = bench.timed();
  static const std::array<std::string, 2> methods{"Quintic", "Cubic"};
  ui::label("Method");
  if (int index = move.method == Pacing::cubic; ui::choice("Method", index, methods)) {
    move.method = pacings[index];
  }
  ui::label("Speed");
  if (double percent = 100 * move.speed;
      ui::slider("Speed", percent, {1, 100}, "%.0f%% of limits")) {
    move.speed = std::clamp(percent, 0.01, 100.0) / 100;
  }
  draw_automatic("Duration", move.duration, timed.duration(), {1e-3, most_duration}, 0.01F,
                 "%.3f s");
  draw_automatic("Samples", move.samples, timed.samples, {2, most_samples}, 1, "%.0f");
  ui::label("Limited by");
  ui::fitted_text(timed.bottleneck.empty() ? "nothing" : timed.bottleneck);
}

}  // namespace

void draw_move_panel(Workbench& bench, ExportDialog& exporter) {
  ui::heading("Timing");
  draw_timing(bench);
  if (ui::primary_button("Export…", !bench.dials().empty(), -FLT_MIN)) exporter.show(bench);
  ui::heading("Joints");
  draw_group(bench);
  draw_joints(bench);
}

}  // namespace kinescope
