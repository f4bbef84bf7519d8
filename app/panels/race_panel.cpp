#include "app/panels/race_panel.hpp"

#include "app/panels/plan_panel.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/racer.hpp"
#include "kernels/collision/world.hpp"

namespace kinescope {
namespace {

using planning::Attempt;
using planning::Standing;

struct Measure {
  const char* name;
  const char* help;
  double (*of)(const Attempt& solved);
  Spread Standing::* spread;
  std::string (*text_of)(double);
  bool is_logarithmic = false;
};

std::string radians_text(double angle) { return formatted("{:.2f} rad", angle); }

std::string clearance_text(double metres) {
  return metres < open_space ? ui::millimetres_text(metres) : "open";
}

constexpr std::array<Measure, 4> measures{{
    {"Time", "To search, improve, time and check, on a log scale. Compiling is not counted.",
     [](const Attempt& one) { return one.seconds.planning(); }, &Standing::planning, ui::time_text,
     true},
    {"Length", "In joint space.", [](const Attempt& one) { return one.quality->length; },
     &Standing::length, radians_text},
    {"Roughness", "How far the path's direction turns in joint space. Less is smoother.",
     [](const Attempt& one) { return one.quality->roughness; }, &Standing::roughness, radians_text},
    {"Clearance", "The least along the path.",
     [](const Attempt& one) { return one.quality->clearance; }, &Standing::clearance,
     clearance_text},
}};

constexpr float number_ems = 4.2F;

ImVec4 colour_of(PlannerKind planner, float opacity = 1) {
  ImVec4 ink = ui::series_colour(static_cast<int>(planner));
  ink.w = opacity;
  return ink;
}

/// One that all planners share. It is upside down until there is a value.
ui::Range range_of(const Racer& racer, const Measure& measure) {
  ui::Range range{unlimited, -unlimited};
  for (const PlannerKind planner : planner_kinds) {
    for (const Attempt& attempt : racer.entrant(planner).attempts) {
      if (!attempt.quality || !std::isfinite(measure.of(attempt))) continue;
      range = {std::min(range.low, measure.of(attempt)), std::max(range.high, measure.of(attempt))};
    }
  }
  return range;
}

/// "3.3–5.8 rad", with the unit once if both ends have it.
std::string range_text(const Measure& measure, ui::Range range) {
  const std::string low = measure.text_of(range.low), high = measure.text_of(range.high);
  const size_t gap = std::min(low.find(' '), low.size());
  return formatted("{}–{}", high.ends_with(low.substr(gap)) ? low.substr(0, gap) : low, high);
}

/// Takes the rest of the cell, after its number, and gives it a plot's background.
ui::Area begin_strip(const std::string& number, const std::string& name, float height) {
  ImGui::AlignTextToFramePadding();
  const float left = ImGui::GetCursorPosX();
  ui::text(number);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + ui::em(number_ems));
  ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x, ui::em(1)), height});
  ui::mark(name);
  const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg, 0.5F),
                                            ui::em(0.2F));
  return {{low.x, low.y}, {high.x, high.y}};
}

void draw_success(PlannerKind planner, const Racer::Entrant& entrant, float height) {
  const Standing& standing = entrant.standing;
  const auto [low, high] = begin_strip(formatted("{} of {}", standing.solved, standing.attempts),
                                       formatted("{} Success", title_of(planner)), height);
  if (standing.solved == 0) return;
  const float end = std::lerp(low.x, high.x, 1.F * standing.solved / standing.attempts);
  ImGui::GetWindowDrawList()->AddRectFilled(
      {low.x, low.y}, {end, high.y}, ImGui::GetColorU32(colour_of(planner, 0.7F)), ui::em(0.2F));
}

/// A dot for each seed, and a bar at the median. Clicking a dot plans with its planner and seed.
void draw_seeds(Workbench& bench, PlannerKind planner, const Racer::Entrant& entrant,
                const Measure& measure, ui::Range range, float height) {
  const double median = (entrant.standing.*measure.spread).median;
  const ui::Area strip = begin_strip(measure.text_of(median),
                                     formatted("{} {}", title_of(planner), measure.name), height);
  const float rim = ui::em(0.3F);
  const auto x_of = [&](double value) -> float {
    const auto scaled = [&](double one) { return measure.is_logarithmic ? std::log(one) : one; };
    const double share =
        (scaled(value) - scaled(range.low)) / (scaled(range.high) - scaled(range.low));
    return std::lerp(strip.low.x + rim, strip.high.x - rim,
                     std::isnan(share) ? 0.5 : std::clamp(share, 0.0, 1.0));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine({x_of(median), strip.low.y}, {x_of(median), strip.high.y},
               ImGui::GetColorU32(ImGuiCol_Text, 0.7F), ui::em(0.1F));
  const glm::vec2 mouse(ImGui::GetMousePos().x, ImGui::GetMousePos().y);
  const Attempt* nearest = nullptr;
  float least_gap = ui::em(0.6F);
  for (const Attempt& attempt : entrant.attempts) {
    if (!attempt.quality) continue;
    // The golden ratio spreads them evenly over the strip's height, however many there are.
    const float level = std::fmod(0.5 + 0.618034 * attempt.seed, 1);
    const glm::vec2 dot(x_of(measure.of(attempt)),
                        std::lerp(strip.low.y + rim, strip.high.y - rim, level));
    list.AddCircleFilled({dot.x, dot.y}, ui::em(0.15F),
                         ImGui::GetColorU32(colour_of(planner, 0.8F)));
    if (!ImGui::IsItemHovered() || glm::distance(dot, mouse) > least_gap) continue;
    least_gap = glm::distance(dot, mouse);
    nearest = &attempt;
  }
  if (nearest == nullptr) return;
  ui::tooltip(formatted("Seed {}: {}. Click to see that plan.", nearest->seed,
                        measure.text_of(measure.of(*nearest))));
  if (!ImGui::IsItemClicked()) return;
  bench.workspace.planning.planner = planner;
  bench.workspace.planning.seed = nearest->seed;
  bench.wants_plan = true;
}

void draw_entry(Racer& racer, PlannerKind planner) {
  std::vector<PlannerKind>& entered = racer.setup.planners;
  ImGui::PushStyleColor(ImGuiCol_CheckMark, colour_of(planner));
  if (bool is_entered = std::ranges::count(entered, planner) > 0;
      ui::checkbox(formatted("{}##race", title_of(planner)).c_str(), is_entered)) {
    std::erase(entered, planner);
    if (is_entered) entered.insert(std::ranges::upper_bound(entered, planner), planner);
  }
  ImGui::PopStyleColor();
  ui::tooltip("Whether it takes part.");
}

void draw_table(Workbench& bench, Racer& racer) {
  const float padding = 2 * ImGui::GetStyle().CellPadding.y;
  const float room = ImGui::GetContentRegionAvail().y - ImGui::GetTextLineHeight() - 2 * padding;
  const float height = std::clamp(std::floor(room / planner_kinds.size() - padding),
                                  ImGui::GetFrameHeight(), ui::em(3));
  if (!ImGui::BeginTable("race", 2 + measures.size(), ImGuiTableFlags_SizingStretchSame)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, ui::em(8.2F));
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 0.75F);
  ImGui::TableNextRow();
  ImGui::TableSetColumnIndex(1);
  ui::text("Success");
  std::vector<ui::Range> ranges;
  for (const Measure& measure : measures) {
    const ui::Range range = ranges.emplace_back(range_of(racer, measure));
    ImGui::TableNextColumn();
    ui::text(measure.name);
    ui::tooltip(measure.help);
    if (range.low >= range.high) continue;
    ImGui::SameLine();
    ui::dim_text(range_text(measure, range));
  }
  for (const PlannerKind planner : planner_kinds) {
    const Racer::Entrant& entrant = racer.entrant(planner);
    ImGui::TableNextRow(0, height + padding);
    ImGui::TableNextColumn();
    draw_entry(racer, planner);
    if (entrant.attempts.empty()) continue;
    ImGui::TableNextColumn();
    draw_success(planner, entrant, height);
    const auto failed =
        std::ranges::find_if(entrant.attempts, [](const Attempt& one) { return !one.quality; });
    if (failed != entrant.attempts.end())
      ui::tooltip(formatted("Seed {}: {}", failed->seed, failed->why));
    if (entrant.standing.solved == 0) {
      ImGui::TableNextColumn();
      ImGui::AlignTextToFramePadding();
      ui::dim_text(to_string(failed->outcome));
      ui::tooltip(failed->why);
      continue;
    }
    for (size_t i = 0; i < measures.size(); ++i) {
      ImGui::TableNextColumn();
      draw_seeds(bench, planner, entrant, measures[i], ranges[i], height);
    }
  }
  ImGui::EndTable();
}

void draw_controls(Workbench& bench, Racer& racer) {
  const std::optional<double> progress = racer.progress();
  const float width = ui::em(8.2F);
  if (progress) {
    if (ui::button("Cancel the race", true, width)) racer.cancel();
  } else if (ui::primary_button("Start the race",
                                !racer.setup.planners.empty() && !bench.dials().empty(), width)) {
    racer.start();
  }
  ui::tooltip("Each ticked planner solves the Plan tab's problem once for each seed.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ui::em(6));
  if (double seeds = racer.setup.seeds; ui::number("Seeds", seeds, {1, 1000}, 0.2F, "%.0f seeds"))
    racer.setup.seeds = seeds;
  ui::tooltip("How many times each planner tries.");
  ImGui::SameLine();
  if (progress) return ImGui::ProgressBar(*progress, {-FLT_MIN, 0});
  if (!racer.is_stale())
    return ui::dim_text("On the Plan tab's problem. Each dot is a seed, and each number a median.");
  ui::coloured_text(ui::colour(palette::goal), "The problem has changed since this race.");
  ui::mark("Stale race");
}

}  // namespace

void draw_race_panel(Workbench& bench, Racer& racer) {
  racer.follow();
  draw_controls(bench, racer);
  draw_table(bench, racer);
}

}  // namespace kinescope
