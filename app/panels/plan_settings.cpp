#include "app/panels/plan_panel.hpp"
#include "app/ui/widgets.hpp"
#include "engine/planning/planning.hpp"

namespace kinescope {
namespace {

const char* summary_of(PlannerKind planner) {
  return std::array{
      "Grows a tree from each end until the two meet. It suits most problems.",
      "Maps the free space once, and then answers any start and goal in that scene.",
      "Goes downhill to the goal, and may come to rest in a local minimum.",
      "Improves many guesses at once into a smooth motion within the limits.",
      "Steers by the best of many short rollouts, and can do so live.",
  }[static_cast<size_t>(planner)];
}

/// Zero stands for a size that is left to the planner.
void draw_size(const char* name, std::optional<size_t>& size, double most, const char* help) {
  ui::cell_label(name);
  if (double value = size.value_or(0);
      ui::number(name, value, {0, most}, std::max(0.01 * value, 0.25), size ? "%.0f" : "Auto"))
    size = value >= 1 ? std::optional<size_t>(value) : std::nullopt;
  ui::tooltip(formatted("{} With 0, it suits the device.", help));
}

}  // namespace

void draw_plan_settings(Workbench& bench) {
  PlanningSetup& setup = bench.workspace.planning;
  ui::pick("Planner", setup.planner, planner_kinds, title_of);
  ui::tooltip(summary_of(setup.planner));
  if (!ImGui::BeginTable("settings", 2, ImGuiTableFlags_SizingStretchSame)) return;
  ui::cell_label("Time limit");
  ui::number("Time limit", setup.time_limit, {0.001, planning::longest_time_limit},
             std::max(0.01 * setup.time_limit, 0.001), "%.3f s");
  ui::tooltip("The search gives up after this long.");
  ui::cell_label("Seed");
  if (double seed = setup.seed; ui::number("Seed", seed, {0, UINT32_MAX}, 0.1F, "%.0f"))
    setup.seed = seed;
  ui::tooltip("The same seed gives the same plan on the same device.");

  if (setup.planner == PlannerKind::roadmap)
    draw_size("Milestones", setup.milestones, 1e6, "The free poses that the roadmap joins.");
  if (setup.planner == PlannerKind::optimiser)
    draw_size("Guesses", setup.guesses, 1e5, "How many are improved at once.");
  if (setup.planner != PlannerKind::optimiser && setup.planner != PlannerKind::mppi) {
    ImGui::TableNextColumn();
    ui::checkbox("Shorten", setup.shortens);
    ui::tooltip("Takes shortcuts along the first path that is found.");
  }
  ImGui::EndTable();
}

}  // namespace kinescope
