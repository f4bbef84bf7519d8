
#include "app/panels/panels.hpp"
#include "app/panels/units.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "engine/motion/workspace_edits.hpp"

namespace kinescope {
namespace {

/// A labelled slider. A typed number may pass its top.
bool slide(const char* name, double& value, ui::Range range, const char* format, const char* help,
           ImGuiSliderFlags flags = 0) {
  ui::label(name);
  const bool is_edited = ui::slider(name, value, range, format, flags);
  ui::tooltip(help);
  if (is_edited) value = std::max(value, std::min(range.low, 0.0));
  return is_edited;
}

void draw_overlay_menu(Overlays& shown) {
  if (ui::button("Show…", true, ui::label_width())) ImGui::OpenPopup("overlays");
  ui::tooltip("What the view draws besides the robot.");
  ImGui::SetNextWindowPos(ImGui::GetItemRectMin(), ImGuiCond_Always, {0, 1});
  if (!ImGui::BeginPopup("overlays")) return;
  const auto toggle = [](const char* name, bool& value, const char* help) {
    ui::checkbox(name, value);
    ui::tooltip(help);
  };
  toggle("Centres of mass", shown.centres, "A dot for each link, larger for a heavier one.");
  toggle("Inertias", shown.inertias, "Each link's, as an ellipsoid.");
  toggle("Joint axes", shown.axes, "In the colours of the joints' curves.");
  toggle("Torques", shown.torques, "What each motor gives. It turns red at its limit.");
  toggle("Velocity ellipsoid", shown.velocity_ellipsoid, "Long where the tool moves easily.");
  toggle("Force ellipsoid", shown.force_ellipsoid, "Long where the tool pushes easily.");
  toggle("Tool cloud", shown.cloud, "A point at each copy's tool.");
  toggle("Side by side", shown.side_by_side, "Stand the copies in a grid.");
  ImGui::EndPopup();
}

void draw_dynamics_demos(Workbench& bench) {
  ui::label("Demos");
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / demos().size() - gap;
  for (const Demo& demo : demos()) {
    if (&demo != demos().data()) ImGui::SameLine(0, gap);
    std::string name = demo.name;
    name[0] = std::toupper(name[0]);
    ImGui::PushID("demo");
    if (ImGui::Button(name.c_str(), {width, 0})) bench.open_demo(demo);
    ImGui::PopID();
    ui::mark(name + " demo");
    ui::tooltip(demo.summary);
  }
}

void draw_drive(Workbench& bench) {
  SimulationSetup& setup = bench.workspace.simulation;
  ui::pick("Drive", setup.drive,
           std::array{Drive::passive, Drive::gravity, Drive::pd, Drive::computed_torque},
           [](Drive drive) {
             return std::array{"Passive", "Gravity compensation", "PD",
                               "Computed torque"}[static_cast<size_t>(drive)];
           });
  ui::tooltip("PD and computed torque follow the Trajectory tab's move, and then hold its goal.");
  ImGui::BeginDisabled(setup.drive != Drive::pd && setup.drive != Drive::computed_torque);
  slide("Stiffness", setup.stiffness, {0.01, 100}, "%.4g×",
        "Times the position gains that suit this robot.", ImGuiSliderFlags_Logarithmic);
  slide("Damping", setup.damping, {0.01, 100}, "%.4g×",
        "Times the velocity gains that suit this robot.", ImGuiSliderFlags_Logarithmic);
  ImGui::EndDisabled();
  ui::pick("Integrator", setup.integrator, std::array{Integrator::euler, Integrator::rk4},
           [](Integrator one) { return one == Integrator::euler ? "Semi-implicit Euler" : "RK4"; });
  ui::tooltip("RK4 is more accurate on smooth motion, for more work a step.");

  const Instant* now = bench.simulator.now();
  double milliseconds =
      1e3 * setup.step.value_or(now != nullptr ? now->moment->scenario->controls.step : 1e-3);
  ui::label("Time step");
  ImGui::SetNextItemWidth(-ui::em(4.6F));
  if (ui::slider("Time step", milliseconds, {0.01, 50}, "%.4g ms", ImGuiSliderFlags_Logarithmic)) {
    setup.step = std::clamp(milliseconds / 1e3, 1e-7, 1.0);
  }
  ui::tooltip("A shorter one is more accurate, and slower to simulate.");
  ImGui::SameLine();
  if (bool is_auto = !setup.step; ui::checkbox("Auto", is_auto))
    setup.step = is_auto ? std::nullopt : std::optional(milliseconds / 1e3);
  ui::tooltip("Use a step that suits this robot.");
}

void draw_world(Workbench& bench) {
  Setup& setup = bench.workspace.setup;
  if (double down = -setup.gravity.z + 0.0;
      slide("Gravity", down, {-10, 30}, "%.2f m/s²", "Downward. Other tabs use it too."))
    setup.gravity.z = -down;
  slide("Payload", setup.payload, {0, 10}, "%.3f kg",
        "What the tool carries, as in the Setup tab.");

  const int link = bench.selected.value_or(0);
  const double own = inertial_of(bench.workspace, link).mass;
  double mass = setup.link_masses.contains(link) ? setup.link_masses[link] : own;
  ImGui::BeginDisabled(!bench.selected);
  if (slide("Link mass", mass, {0.1 * own, std::max(5 * own, 1.0)},
            bench.selected ? "%.3f kg" : "Click a link",
            "The selected link's. The Setup tab restores the URDF's.")) {
    setup.link_masses[link] = mass;
  }
  ImGui::EndDisabled();

  SimulationSetup& simulation = bench.workspace.simulation;
  ui::checkbox("Limits##simulated", simulation.has_limits);
  ui::tooltip("The joints' stops, and the motors' torque limits.");
  ImGui::SameLine();
  ImGui::BeginDisabled(!simulation.has_limits);
  ui::checkbox("Saturate", simulation.saturates);
  ImGui::EndDisabled();
  ui::tooltip("Without it, a motor gives any torque that is asked of it. The stops stay.");
  ImGui::SameLine();
  ui::checkbox("Losses", simulation.has_losses);
  ui::tooltip("The URDF's damping and friction.");
  if (!bench.robot().tree.floats()) return;
  ui::checkbox("Ground", simulation.has_ground);
  ui::tooltip("A flat floor for it to stand on.");
}

void draw_ensemble(Workbench& bench) {
  SimulationSetup& setup = bench.workspace.simulation;
  std::vector<size_t> counts{setup.count};
  for (size_t count = 1; count <= largest_ensemble; count *= 4) {
    if (count != setup.count) counts.push_back(count);
  }
  std::ranges::sort(counts);
  ui::pick("Robots", setup.count, counts, ui::count_text);
  ui::tooltip("Copies that are simulated at once, and differ by the amounts below.");
  ImGui::BeginDisabled(setup.count == 1);
  const Unit angle = shown_unit(bench, Quantity::position, false);
  if (double spread = angle.scale * setup.spreads.start;
      slide("Start ±", spread, {0, angle.scale}, bench.degrees ? "%.3f°" : "%.4f rad",
            "The standard deviation of each joint's start.", ImGuiSliderFlags_Logarithmic)) {
    setup.spreads.start = std::min(spread / angle.scale, 100.0);
  }
  slide("Payload ±", setup.spreads.payload, {0, 3}, "%.3f kg", "The payload's standard deviation.");
  if (double percent = 100 * setup.spreads.gain;
      slide("Gains ±", percent, {0, 100}, "%.0f%%", "The gains' standard deviation."))
    setup.spreads.gain = std::min(percent / 100, 10.0);
  ImGui::EndDisabled();
}

/// One line, whatever it says, so that nothing below it moves.
void draw_rate(const Simulator& simulator, size_t drawn) {
  const Instant* now = simulator.now();
  if (now == nullptr || now->moment->time == 0) return ui::text("");
  const double rate = simulator.steps_a_second();
  const size_t count = now->crowd->count();
  ui::dim_text(formatted("{} steps/s on the {}{}", ui::large_number_text(rate),
                         now->crowd->stream().device() == Device::cuda ? "GPU" : "CPU",
                         drawn < count ? formatted(", {} drawn", ui::count_text(drawn)) : ""));
  ui::tooltip(formatted("That allows at most {:.3g} times real speed.",
                        rate / count * now->moment->scenario->controls.step));
}

void draw_export(Workbench& bench, ExportDialog& exporter) {
  if (const std::optional<double> share = bench.rollouts_progress()) {
    ImGui::ProgressBar(*share, {-ui::em(5), 0});
    ImGui::SameLine();
    if (ui::button("Stop", true, -FLT_MIN)) bench.cancel_rollouts();
  } else {
    if (ui::button("Export rollouts…", bench.simulator.now() != nullptr, -FLT_MIN))
      exporter.show(bench);
    ui::tooltip("Simulate afresh from the start, and write the states to a file (Ctrl+E).");
  }
}

}  // namespace

void draw_dynamics_panel(Workbench& bench, ExportDialog& exporter, size_t robots_drawn) {
  // The settings scroll, and the buttons stay in sight.
  ImGui::BeginChild("settings", {0, -ImGui::GetFrameHeightWithSpacing()});
  draw_dynamics_demos(bench);
  ui::heading("Control");
  draw_drive(bench);
  ui::heading("World");
  draw_world(bench);
  ui::heading("Ensemble");
  draw_ensemble(bench);
  draw_rate(bench.simulator, robots_drawn);
  ImGui::EndChild();
  draw_overlay_menu(bench.simulator.overlays);
  ImGui::SameLine();
  draw_export(bench, exporter);
}

}  // namespace kinescope
