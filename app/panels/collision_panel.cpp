#include "app/panels/collision_panel.hpp"

#include "app/panels/trajectory_panel.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/collision/robot_shapes.hpp"

namespace kinescope {
namespace {

void draw_verdict(const Inspector& inspector) {
  const World& world = *inspector.situation()->world;
  const Nearest& nearest = inspector.proximity()->nearest();
  const std::vector<PartPair>& contacts = inspector.proximity()->contacts();
  const std::optional<PartPair> pair =
      contacts.empty() || std::ranges::count(contacts, nearest.parts) > 0 ? nearest.parts
                                                                          : contacts.front();
  ui::dim_text("Now");
  ImGui::SameLine(ui::label_width());
  if (!pair) {
    ui::text("No pair is checked");
  } else if (contacts.empty()) {
    ui::coloured_text(ui::colour(palette::start),
                      "Free, by " + ui::millimetres_text(std::max(nearest.clearance, 0.0)));
  } else {
    ui::coloured_text(
        ui::colour(palette::alarm),
        contacts.size() == 1 ? "Colliding" : formatted("{} pairs collide", contacts.size()));
  }
  ui::mark(contacts.empty() ? "Free" : "Colliding");
  ui::fact(contacts.empty() ? "Nearest" : "Deepest",
           pair ? world.parts[(*pair)[0]].name + ", " + world.parts[(*pair)[1]].name : "None");
}

/// Whether there is nothing to show yet, which it then says.
bool draw_wait(Inspector& inspector) {
  inspector.follow();
  if (inspector.situation()) return false;
  ui::note(inspector.problem().empty() ? "Fitting spheres to the robot…" : inspector.problem());
  return true;
}

}  // namespace

void CollisionPanel::draw_spheres(const Workbench& bench, Inspector& inspector) {
  const World& world = *inspector.situation()->world;
  double count = 0;
  const Part* loosest = nullptr;
  for (const Part& part : std::span(world.parts).first(world.carried)) {
    if (bench.workspace.scene.find(part.name)) continue;
    count += part.balls.size();
    if (loosest == nullptr || part.excess > loosest->excess) loosest = &part;
  }
  if (loosest == nullptr) return;

  ui::checkbox("Spheres", inspector.shows_spheres);
  ui::tooltip("Draw the spheres that cover the robot.");
  ImGui::SameLine(ui::label_width());
  ImGui::SetNextItemWidth(-ui::em(4.8F));
  count = asked_count_.value_or(count);
  if (ui::slider("Sphere count", count, {1, most_spheres}, "%.0f", ImGuiSliderFlags_Logarithmic))
    asked_count_ = std::clamp<double>(std::round(count), 1, most_spheres);
  if (ImGui::IsItemDeactivatedAfterEdit() && asked_count_) inspector.fit_spheres(*asked_count_);
  if (!ImGui::IsItemActive() && !bench.jobs.busy()) asked_count_.reset();
  ui::tooltip("Each link gets at least one. A link that is made of spheres keeps its own.");
  ImGui::SameLine();
  if (bool is_automatic = !bench.workspace.sphere_count;
      ui::checkbox("Auto##spheres", is_automatic))
    inspector.fit_spheres(is_automatic ? std::nullopt : std::optional<int>(count));
  ui::tooltip("Leave the number of spheres to the fit.");

  ui::fact("Excess", loosest->excess > 0
                         ? ui::millimetres_text(loosest->excess) + ", at " + loosest->name
                         : "None");
  ui::tooltip("The furthest that a sphere reaches beyond its link's true shape.");
}

void CollisionPanel::draw(Workbench& bench, Tools& tools) {
  if (draw_wait(tools.inspector)) return;
  for (const std::string& problem : bench.robot().shapes->problems(bench.robot()))
    ui::note(problem, ui::colour(palette::alarm));
  for (const std::string& substitution : bench.robot().shapes->substitutions(bench.robot()))
    ui::note(substitution);
  draw_verdict(tools.inspector);
  draw_spheres(bench, tools.inspector);
  ui::heading("Configuration space");
  draw_slice_plot(bench, tools, slice_view_ ? *slice_view_ : slice_view_.emplace());
  if (!tools.designer.is_active()) return;
  ImGui::Separator();
  // With room for them all, so that only the tab scrolls.
  const float row = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().CellPadding.y;
  ImGui::BeginChild("joints", {0, (bench.dials().size() + 1) * row + 1});
  draw_joint_sliders(bench, tools.designer);
  ImGui::EndChild();
}

void draw_collision_plots(Workbench& bench, Inspector& inspector) {
  if (draw_wait(inspector)) return;
  ui::columns({{1, [&] { draw_clearance_plot(bench, inspector); }},
               {1.15F, [&] { draw_pair_matrix(bench, inspector); }}});
}

}  // namespace kinescope
