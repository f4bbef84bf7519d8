#include "app/panels/notices.hpp"

#include "app/panels/plan_panel.hpp"
#include "app/ui/formats.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

void draw_simulation_remarks(const Simulator& simulator) {
  const ImVec4 alarm = ui::colour(palette::alarm);
  if (!simulator.problem().empty()) return ui::coloured_text(alarm, simulator.problem());
  if (simulator.is_delayed())
    ui::coloured_text(ui::colour(palette::accent), "Preparing the simulation…");
  if (simulator.now() == nullptr) return;
  const Moment& moment = *simulator.now()->moment;
  const size_t count = simulator.now()->crowd->count();
  if (moment.has_first_diverged) {
    ui::coloured_text(alarm, formatted("{} diverged and stopped. Choose a shorter time step or "
                                       "milder settings, then rewind or reset.",
                                       count == 1 ? "It" : "The first robot"));
  } else if (moment.diverged > 0) {
    ui::coloured_text(alarm, formatted("{} of {} diverged, and stay where they stopped.",
                                       ui::count_text(moment.diverged), ui::count_text(count)));
  } else if (moment.time == 0) {
    ui::dim_text("Press Space to play, or drag a link to pull it.");
  }
  for (const std::string& note : moment.scenario->notes) ui::dim_text(note);
}

void draw_caption(const Workbench& bench, const Navigator& navigator, const ui::Area& view) {
  // The backdrop's size is known only once the text that goes over it has been drawn.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.ChannelsSplit(2);
  list.ChannelsSetCurrent(1);
  ImGui::SetCursorScreenPos({view.low.x + ui::em(1), view.low.y + ui::em(0.8F)});
  ImGui::BeginGroup();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + (view.high.x - view.low.x) * 0.36F);
  ImGui::PushFont(ui::heading_font(), ImGui::GetStyle().FontSizeBase * 1.3F);
  const bool is_planning = bench.topic == Topic::planning;
  ui::text(is_planning && bench.is_presenting ? title_of(bench.workspace.planning.planner)
                                              : bench.robot().name);
  ImGui::PopFont();
  if (bench.selected) {
    ui::coloured_text(ui::colour(palette::accent), bench.robot().tree.links[*bench.selected].name);
  }
  if (bench.selected_object) ui::coloured_text(ui::colour(palette::accent), *bench.selected_object);
  if (bench.simulator.is_shown) {
    draw_simulation_remarks(bench.simulator);
  } else if (is_planning) {
    if (!bench.dials().empty()) draw_plan_verdict(bench, navigator);
  } else {
    if (bench.workspace.move.goes_nowhere() && !bench.workspace.log && !bench.dials().empty() &&
        bench.topic == Topic::move)
      ui::dim_text("Drag the tool's handles, or a goal slider, to make a move.");
    draw_remarks(bench.timed(), view.high.y - view.low.y < ui::em(18) ? 1 : 3);
  }
  if (bench.is_presenting) {
    ui::dim_text("Esc brings the panels back.");
    ui::mark("Caption");
  }
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
  list.ChannelsSetCurrent(0);
  const ImVec2 end = ImGui::GetItemRectMax();
  list.AddRectFilled({view.low.x, view.low.y}, {end.x + ui::em(0.6F), end.y + ui::em(0.5F)},
                     ImGui::GetColorU32(ui::colour(palette::sky, 0.7F)), ui::em(0.4F));
  list.ChannelsMerge();
}

/// True if it is dismissed.
bool draw_message(const Message& message, float width) {
  ImGui::PushStyleColor(ImGuiCol_FrameBg, message.is_error ? ImVec4(0.33F, 0.11F, 0.11F, 0.96F)
                                                           : ImVec4(0.13F, 0.22F, 0.33F, 0.96F));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ui::em(0.7F), ui::em(0.5F)});
  ImGui::BeginChild("message", {width, 0},
                    ImGuiChildFlags_FrameStyle | ImGuiChildFlags_AutoResizeY);
  ImGui::PopStyleVar();
  ImGui::PushTextWrapPos();
  ui::text(message.text);
  ImGui::PopTextWrapPos();
  const bool is_dismissed = message.is_error && ui::button("Dismiss");
  ImGui::EndChild();
  ImGui::PopStyleColor();
  return is_dismissed;
}

}  // namespace

void draw_remarks(const TimedMove& timed, size_t most) {
  const size_t count = timed.violations.size();
  for (size_t i = 0; i < std::min(count, most); ++i) {
    ui::coloured_text(ui::colour(palette::alarm), timed.violations[i].text);
  }
  if (count > most) {
    ui::coloured_text(ui::colour(palette::alarm), formatted("And {} more.", count - most));
  }
  for (size_t i = 0; i < std::min(timed.notes.size(), most); ++i) ui::dim_text(timed.notes[i]);
}

void draw_notices(Workbench& bench, const Navigator& navigator, const ui::Area& view) {
  draw_caption(bench, navigator, view);

  const float width = std::min(ui::em(28), (view.high.x - view.low.x) / 2);
  ImGui::SetCursorScreenPos({view.high.x - width - ui::em(0.8F), view.low.y + ui::em(0.8F)});
  ImGui::BeginGroup();
  std::erase_if(bench.messages.shown, [&](const Message& message) {
    ImGui::PushID(message.text.c_str());
    const bool is_dismissed = draw_message(message, width);
    ImGui::PopID();
    return is_dismissed;
  });
  ImGui::EndGroup();
}

}  // namespace kinescope
