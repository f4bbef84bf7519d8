#include "app/panels/plan_overlays.hpp"

#include "app/panels/design_overlays.hpp"
#include "app/panels/follower_panel.hpp"
#include "app/panels/plan_panel.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/navigator.hpp"

namespace kinescope {
namespace {

using Line = SearchDrawing::Line;

/// Draws that share of it.
void draw_trail(const Pen& pen, std::span<const glm::dvec3> trail, ImVec4 ink, float width,
                double share = 1) {
  if (trail.size() < 2) return;
  const double end = share * (trail.size() - 1);
  const int pieces = std::max(std::ceil(end), 1.0);
  const auto at = [&](double along) {
    const double place = std::min(std::round(along * pieces), end);
    const size_t before = std::min<size_t>(place, trail.size() - 2);
    return glm::mix(trail[before], trail[before + 1], place - before);
  };
  pen.curve(pieces, at, ink, width);
}

void draw_dashes(const Pen& pen, std::span<const glm::dvec3> trail, ImVec4 ink) {
  const size_t dash = 1 + trail.size() / 60;
  for (size_t i = 0; i + 1 < trail.size(); i += 2 * dash)
    draw_trail(pen, trail.subspan(i, std::min(dash + 1, trail.size() - i)), ink, 0.15F);
}

bool is_drawn(const Line& line, size_t scene) {
  return line.lasts ? line.scene <= scene : line.scene == scene;
}

/// Trees take the colours of the ends that they grow from.
ImVec4 colour_of(const Line& line) {
  if (line.cost) return ui::colour(palette::ramp_colour(line.merit));
  return line.family > 1 ? ui::series_colour(line.family + 1)
                         : ui::colour(line.family == 0 ? palette::start : palette::goal);
}

void draw_search(const Pen& pen, const SearchDrawing& search, const SearchReplay& replay) {
  const auto [scene, share] = replay.place_in(search);
  // A large family is drawn thin and faint, so that the robot and the others show through it.
  std::map<int, float> points_by_family;
  for (const Line& line : search.lines) {
    if (is_drawn(line, scene)) points_by_family[line.family] += line.count;
  }
  for (const Line& line : search.lines) {
    if (!is_drawn(line, scene)) continue;
    const float crowding = points_by_family[line.family] / 1500;
    const float opacity = std::clamp(std::pow(crowding, -0.75F), 0.05F, 0.9F);
    const bool is_growing = line.lasts && line.scene == scene && replay.progress < 1;
    const bool is_best = line.cost && line.merit == 1;
    ImVec4 ink = colour_of(line);
    ink.w = is_best || is_growing ? 1 : opacity;
    const auto trail = std::span(search.points).subspan(line.first, line.count);
    draw_trail(pen, trail, ink, is_best || crowding < 1 ? 0.12F : 1 / ui::em(1),
               is_growing ? share : 1);
    if (line.lasts && !line.cost && !is_growing && crowding < 1) pen.dot(trail.back(), 0.08F, ink);
  }
  pen.mark("Search", search.points.front());
}

/// Whether the search is still being replayed, so that what came of it is not yet drawn.
bool is_midway(const Navigator& navigator) {
  return navigator.search() != nullptr && navigator.replay.progress < 1;
}

/// A failure of one pose has no way to draw, and the robot itself is put there.
bool has_best_attempt(const Navigator& navigator) {
  const Navigator::Attempt* attempt = navigator.attempt();
  return attempt != nullptr && !attempt->plan.is_solved() && attempt->plan.path.size() > 1 &&
         !navigator.is_live() && !is_midway(navigator);
}

void draw_attempt(const Pen& pen, const Navigator& navigator) {
  const Navigator::Attempt* attempt = navigator.attempt();
  if (attempt == nullptr || attempt->trail.empty() || is_midway(navigator)) return;
  const Trail& trail = attempt->trail;
  if (has_best_attempt(navigator)) {
    const ImVec4 alarm = ui::colour(palette::alarm);
    draw_dashes(pen, trail, alarm);
    pen.square(trail.back(), 0.25F, alarm);
    pen.label(trail.back(),
              attempt->plan.outcome == planning::Outcome::local_minimum ? "Local minimum"
                                                                        : "Best attempt",
              {1, 1, 1, 1});
    pen.mark("Best attempt", trail.back());
  } else if (navigator.is_valid()) {
    if (navigator.search() != nullptr) draw_trail(pen, trail, {1, 1, 1, 1}, 0.2F);
  } else if (attempt->plan.is_solved()) {
    // During a drag it is a frame behind, and dashes would flicker.
    navigator.seconds_planning().value_or(unlimited) < 0.3
        ? draw_trail(pen, trail, ui::colour(palette::accent, 0.8F), 0.13F)
        : draw_dashes(pen, trail, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    pen.mark("Stale trail", trail[trail.size() / 2]);
  }
}

std::array<std::pair<size_t, glm::dvec3>, 2> ends_of(const Workbench& bench, Designer& designer) {
  const std::vector<Placement>& tools = designer.tool_poses();
  const std::optional<PoseGoal>& goal = bench.workspace.planning.pose_goal;
  return {{{0, tools.front().translation},
           {designer.goal(), (goal ? goal->target : tools.back()).translation}}};
}

/// For a family's lines that have no cost.
const char* family_title(PlannerKind planner, int family) {
  if (planner == PlannerKind::roadmap)
    return family == 0 ? "Roadmap" : "Route on it, before shortening";
  if (planner == PlannerKind::mppi) return "Steps taken";
  return family == 0 ? "Tree from the start" : "Tree from the goal";
}

void draw_key(const char* title, ImVec4 ink) {
  ImGui::AlignTextToFramePadding();
  ui::swatch(ink);
  ui::dim_text(title);
  ui::mark(formatted("{} key", title));
}

void draw_keys(const SearchDrawing& search, PlannerKind planner) {
  std::map<int, ImVec4> inks;
  for (const Line& line : search.lines) {
    if (!line.cost) inks.emplace(line.family, colour_of(line));
  }
  for (const auto& [family, ink] : inks) {
    draw_key(family_title(planner, family), ink);
    ImGui::SameLine(0, ui::em(1));
  }
  draw_key("Plan", {1, 1, 1, 1});
}

/// In place of the hidden panel's.
void draw_planners(Workbench& bench, Navigator& navigator) {
  PlannerKind& chosen = bench.workspace.planning.planner;
  for (const PlannerKind planner : planner_kinds) {
    if (planner != planner_kinds.front()) ImGui::SameLine();
    if (!ui::radio_button(title_of(planner), planner == chosen)) continue;
    chosen = planner;
    navigator.plan();
  }
}

void draw_costs(const SearchDrawing& search, size_t scene) {
  std::optional<Series::Extremes> costs;
  for (const Line& line : search.lines) {
    if (!line.cost || !is_drawn(line, scene)) continue;
    if (!costs) costs = {*line.cost, *line.cost};
    costs = {std::max(costs->low, *line.cost), std::min(costs->high, *line.cost)};
  }
  if (!costs) return;
  ImGui::SameLine(0, ui::em(1));
  draw_legend("Cost", *costs, "");  // Dearest first, as the cheapest is the brightest.
}

void draw_replay(Navigator& navigator, const SearchDrawing& search) {
  SearchReplay& replay = navigator.replay;
  const size_t scene = replay.place_in(search).first;
  draw_keys(search, navigator.attempt()->problem.planning.planner);
  draw_costs(search, scene);
  if (replay.is_playing) {
    if (ui::button("Pause", true, ui::em(4.2F))) replay.seek(replay.progress);
  } else if (replay.progress < 1) {
    if (ui::button("Go on", true, ui::em(4.2F))) replay.is_playing = true;
  } else if (ui::button("Replay", true, ui::em(4.2F))) {
    navigator.replay_search();
  }
  ui::tooltip("The replay of the search. The timeline below plays the plan.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ui::em(14));
  const std::string step = formatted("Step {} of {}", search.steps[scene], search.steps.back());
  if (double progress = replay.progress;
      ui::slider("Search step", progress, {0, 1}, step.c_str(), ImGuiSliderFlags_NoInput))
    replay.seek(progress);
  ui::tooltip("Drag to any step of the search.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ui::em(6.5F));
  if (ui::slider("Replay speed", replay.speed, {0.05, 20}, "Speed %.2g×",
                 ImGuiSliderFlags_Logarithmic))
    replay.speed = std::clamp(replay.speed, 1e-3, 99.0);
  ui::tooltip("How fast the search is replayed.");
}

}  // namespace

Shot with_plan_shown(Shot shot, const Navigator& navigator) {
  if (!navigator.is_valid() || is_midway(navigator)) shot.layers.trail = false;
  if (has_best_attempt(navigator)) shot.waypoint = navigator.attempt()->plan.path.back();
  return shot;
}

std::optional<size_t> end_under_mouse(const Workbench& bench, Designer& designer,
                                      const Projection& projection) {
  std::optional<size_t> found;
  for (const auto& [pose, place] : ends_of(bench, designer)) {
    if (projection.is_under_mouse(place)) found = pose;
  }
  return found;
}

void draw_plan_marks(const Workbench& bench, Tools& tools, const Projection& projection) {
  const Navigator& navigator = *tools.navigator;
  const Pen pen(projection);
  if (const SearchDrawing* search = navigator.search()) draw_search(pen, *search, navigator.replay);
  navigator.is_live() ? draw_rollouts(*tools.follower, projection) : draw_attempt(pen, navigator);
  for (const auto& [pose, place] : ends_of(bench, tools.designer)) {
    pen.dot(place, 0.3F, ui::colour(pose == 0 ? palette::start : palette::goal));
    pen.mark(pose == 0 ? "Start mark" : "Goal mark", place);
  }
}

void draw_replay_bar(Workbench& bench, Navigator& navigator, const ui::Area& view) {
  const SearchDrawing* search = navigator.search();
  const int rows = (search != nullptr ? 2 : 0) + (bench.is_presenting ? 1 : 0);
  if (rows == 0) return;
  draw_view_bar("replay bar", view, rows, [&] {
    if (search != nullptr) draw_replay(navigator, *search);
    if (bench.is_presenting) draw_planners(bench, navigator);
  });
}

}  // namespace kinescope
