#include "app/panels/field_panel.hpp"

#include "app/panels/design_overlays.hpp"
#include "app/panels/units.hpp"
#include "app/ui/formats.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

constexpr float field_label_ems = 5;

void draw_gain(const char* name, double& value, ui::Range range, const char* format,
               std::string_view help, double least = 0) {
  ui::label(name, ui::em(field_label_ems));
  if (ui::slider(name, value, range, format, ImGuiSliderFlags_Logarithmic))
    value = std::max(value, least);
  ui::tooltip(help);
}

void draw_settings(Workbench& bench, Designer& designer) {
  Field& field = bench.workspace.field;
  ui::vector("Goal", field.goal, 1, position_format(bench, true));
  ui::tooltip("The point that the field draws towards: x, y and z in the world.");
  ui::label("", ui::em(field_label_ems));
  if (ui::button("Put it where the move ends", true, -FLT_MIN))
    field.goal = designer.tool_poses().back().translation;
  draw_gain("Attraction", field.attraction, {0.01, 100}, "%.3f",
            "k in ½ k |p - goal|². Ctrl-click to type 0, and see the obstacles alone.");
  draw_gain("Repulsion", field.repulsion, {1e-6, 1}, "%.6f",
            "k in ½ k (1/d - 1/influence)², for each obstacle at a distance d.");
  draw_gain("Influence", field.influence, {0.01, 2}, "%.3f m",
            "Obstacles that are further off than this do not repel.", 1e-3);
}

void draw_slice_controls(const Workbench& bench, FieldExplorer& explorer) {
  static const std::array<std::string, 3> axes{"x", "y", "z"};
  FieldLook& look = explorer.look;
  ui::label("Slice at", ui::em(field_label_ems));
  ImGui::SetNextItemWidth(ui::em(3.2F));
  if (ui::choice("Slice axis", look.axis, axes)) look.offset.reset();
  ui::tooltip("The world's axis that the slice lies across.");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::SetNextItemWidth(-ui::em(4.6F));
  double offset = look.offset.value_or(bench.workspace.field.goal[look.axis]);
  const Bounds& region = explorer.region();
  if (ui::slider("Slice offset", offset, {region.low[look.axis], region.high[look.axis]}, "%.3f m"))
    look.offset = offset;
  ui::tooltip("Where the slice crosses that axis.");
  ImGui::SameLine();
  if (bool follows = !look.offset; ui::checkbox("Goal##slice", follows))
    look.offset = follows ? std::nullopt : std::optional(offset);
  ui::tooltip("Keep the slice on the goal.");
}

void draw_look(const Workbench& bench, FieldExplorer& explorer) {
  FieldLook& look = explorer.look;
  const FieldPicture& picture = *explorer.picture();
  ui::checkbox("Heat map", look.has_heat_map);
  ui::tooltip("The potential on the slice, with contours.");
  ImGui::SameLine(0, ui::em(1));
  ui::checkbox("Arrows", look.has_arrows);
  ui::tooltip("Which way the field pushes on the slice.");
  draw_slice_controls(bench, explorer);
  ui::checkbox(
      formatted("{} particles###Particles", ui::count_text(picture.particle_count())).c_str(),
      look.has_particles);
  ui::mark("Particles");
  ui::tooltip("Points that go downhill at one speed.");
  ImGui::SameLine(0, ui::em(1));
  ImGui::BeginDisabled(!look.has_particles);
  ui::checkbox("Flowing", explorer.is_flowing);
  ui::tooltip("Untick it to hold the particles still, and let the window sleep.");
  ImGui::EndDisabled();
  draw_legend("Potential", {0, picture.highest()}, "(log scale)");

  const auto& minima = explorer.minima();
  ui::fact("Minima",
           !minima           ? "Looking…"
           : minima->empty() ? "None found but the goal"
                             : formatted("{} found away from the goal", minima->size()),
           ui::em(field_label_ems));
  ui::tooltip("Where a point that follows the field is trapped. They are the red squares.");
}

/// A bar from the middle of the width that is left, and its amount on the other side.
void draw_bar(double pull, double largest, const Dial& dial) {
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const float half = ImGui::GetContentRegionAvail().x / 2;
  const float height = ImGui::GetTextLineHeight();
  const float middle = low.x + half;
  const float end = middle + half * pull / largest;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({std::min(middle, end), low.y + 2},
                     {std::max(middle, end) + 1, low.y + height},
                     ImGui::GetColorU32(ui::series_colour(dial.coordinate.index)));
  const std::string amount = formatted("{:.3g} {}", std::abs(pull) < 1e-9 * largest ? 0 : pull,
                                       unit_of(Quantity::torque, dial.coordinate.is_length));
  const float width = ImGui::CalcTextSize(amount.c_str()).x;
  list.AddText(
      {std::round(pull < 0 ? middle + ui::em(0.4F) : middle - ui::em(0.4F) - width), low.y},
      ImGui::GetColorU32(ImGuiCol_TextDisabled), amount.c_str());
  ImGui::Dummy({2 * half, height});
  ui::mark("Pull on " + dial.coordinate.name);
}

void draw_pull(const Workbench& bench, const std::vector<double>& pull) {
  if (std::ssize(pull) != bench.robot().tree.velocity_count) return;
  ui::heading("Pull on each joint");
  ui::tooltip("At the playhead: the goal draws the tool, and obstacles repel the robot's spheres.");
  double largest = 1e-12;
  for (const Dial& dial : bench.dials())
    largest = std::max(largest, std::abs(pull[dial.coordinate.index]));
  if (!ImGui::BeginTable("pull", 2)) return;
  for (const float weight : {1.F, 1.6F})
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
  for (const Dial& dial : bench.dials()) {
    ImGui::TableNextColumn();
    ui::fitted_text(dial.coordinate.name);
    ImGui::TableNextColumn();
    draw_bar(pull[dial.coordinate.index], largest, dial);
  }
  ImGui::EndTable();
}

}  // namespace

void draw_field_panel(Workbench& bench, Tools& tools) {
  draw_settings(bench, tools.designer);
  if (bench.workspace.scene.objects.empty() && !bench.workspace.field.points)
    ui::note("Nothing repels yet. Add obstacles in the Scene tab.");
  ui::heading("In the view");
  if (!tools.field.picture()) {
    const std::string_view problem = tools.inspector.problem();
    return ui::note(problem.empty() ? "Preparing the field…" : problem);
  }
  draw_look(bench, tools.field);
  draw_pull(bench, tools.field.pull());
}

}  // namespace kinescope
