#include <cmath>

#include "app/panels/panels.hpp"
#include "app/panels/trajectory_panel.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

enum class Icon { back, play, pause, forward };

bool icon_button(const char* name, Icon icon, const char* help) {
  ImGui::PushID(name);
  const bool pressed = ImGui::Button("", {ui::em(2), 0});
  ImGui::PopID();
  ui::mark(name);
  ui::tooltip(help);

  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const auto at = [&](float x, float y) {
    return ImVec2((low.x + high.x) / 2 + ui::em(x), (low.y + high.y) / 2 + ui::em(y));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  const auto bar = [&](float x) {
    list.AddRectFilled(at(x - 0.1F, -0.35F), at(x + 0.1F, 0.35F), ink);
  };
  const auto arrow = [&](float from, float to) {
    const float up = std::copysign(0.37F, from - to);  // ImGui smooths clockwise shapes.
    list.AddTriangleFilled(at(from, up), at(to, 0), at(from, -up), ink);
  };
  if (icon == Icon::play) {
    arrow(-0.25F, 0.4F);
  } else if (icon == Icon::pause) {
    bar(-0.2F);
    bar(0.2F);
  } else {
    const float way = icon == Icon::forward ? 1 : -1;
    bar(-0.3F * way);
    arrow(-0.08F * way, 0.42F * way);
  }
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  return pressed;
}

/// Returns the way to step, or zero.
int draw_transport(bool& playing) {
  int way = 0;
  if (icon_button("Step back", Icon::back, "Step back (Left).") ||
      ui::key_pressed(ImGuiKey_LeftArrow, 0, true))
    way = -1;
  if (icon_button("Play", playing ? Icon::pause : Icon::play, "Play or pause (Space).") ||
      ui::key_pressed(ImGuiKey_Space))
    playing = !playing;
  if (icon_button("Step forward", Icon::forward, "Step forward (Right).") ||
      ui::key_pressed(ImGuiKey_RightArrow, 0, true))
    way = 1;
  return way;
}

void draw_looping(Playback& playback) {
  ImGui::SameLine();
  ui::checkbox("Loop", playback.looping);
  ui::tooltip("Play again from the start, each time that it ends.");
}

void draw_idle_timeline(Playback& playback, std::string_view objection) {
  ImGui::BeginDisabled();
  bool playing = false;
  draw_transport(playing);
  double progress = playback.progress();
  ImGui::SetNextItemWidth(-ui::em(4.8F));
  ui::slider("Idle time", progress, {0, 1}, std::string(objection).c_str());
  ImGui::EndDisabled();
  draw_looping(playback);
}

void draw_simulation_timeline(Simulator& simulator) {
  bool playing = simulator.playing();
  const int way = draw_transport(playing);
  simulator.play(playing);
  if (way != 0) way < 0 ? simulator.step_back() : simulator.step_forward();
  if (ui::key_pressed(ImGuiKey_End)) simulator.seek(most_duration);

  const Tape& tape = simulator.tape();
  const auto time_of = [](const Instant& instant) { return instant.moment->time; };
  const ui::Range range =
      tape.empty() ? ui::Range{0, 0}
                   : ui::Range{time_of(tape.instants().front()), time_of(tape.instants().back())};
  double time = tape.empty() ? 0 : time_of(tape.now());
  const float speed_width = std::min(ui::em(6), ImGui::GetContentRegionAvail().x / 5);
  ImGui::SetNextItemWidth(-speed_width - ui::em(4.6F));
  if (ui::slider("Time", time, range, "%.3f s")) simulator.seek(time);
  ui::tooltip("Drag to go back over what has been simulated.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(speed_width);
  if (ui::slider("Playing speed", simulator.speed, {0.01, 10}, "%.2g×",
                 ImGuiSliderFlags_Logarithmic)) {
    simulator.speed = std::clamp(simulator.speed, 1e-3, 99.0);
  }
  ui::tooltip("Simulated seconds in a real one.");
  ImGui::SameLine();
  if (ui::button("Reset", true, -FLT_MIN) || ui::key_pressed(ImGuiKey_Home)) simulator.reset();
  ui::tooltip("Start again from the beginning (Home).");
}

/// Over the slider that has just been drawn: a grasp points down, a release up, and an impact is a
/// bar.
void draw_events(const Workbench& bench) {
  const TimedMove& timed = bench.timed();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float inset = 2 + ImGui::GetStyle().GrabMinSize / 2;  // The grab's middle at either end.
  const float half = ui::em(0.33F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto place = [&](double time, std::string_view name, const std::string& words) {
    const float x = std::lerp(low.x + inset, high.x - inset, time / timed.duration());
    ui::mark(name, {{x - half, low.y}, {x + half, high.y}});
    if (ImGui::IsItemHovered() && std::abs(ImGui::GetMousePos().x - x) < half)
      ImGui::SetTooltip("%s, at %.2f s", words.c_str(), time);
    return std::round(x);
  };
  const std::vector<Waypoint>& waypoints = bench.preview().workspace().move.waypoints;
  for (size_t i = 0; i < waypoints.size() && i + 1 < timed.arrivals.size() && !timed.log; ++i) {
    const std::optional<Handover>& handover = waypoints[i].handover;
    if (!handover) continue;
    const float x =
        place(timed.arrivals[i + 1], formatted("Handover {}", i + 1), handover_title(*handover));
    const float way = handover->holder ? half : -half;
    const float base = handover->holder ? low.y : high.y;
    list.AddTriangleFilled({x - way, base}, {x + way, base}, {x, base + 1.6F * way},
                           ImGui::GetColorU32(ui::colour(palette::waypoint)));
  }
  if (const std::optional<Impact>& impact = timed.impact) {
    const float x =
        place(impact->time, "Impact", formatted("{} meets {}", impact->parts[0], impact->parts[1]));
    list.AddRectFilled({x - half / 3, low.y}, {x + half / 3, high.y},
                       ImGui::GetColorU32(ui::colour(palette::alarm)));
  }
}

}  // namespace

void draw_timeline(Workbench& bench, std::string_view objection) {
  if (bench.simulator.is_shown) return draw_simulation_timeline(bench.simulator);
  Playback& playback = bench.playback;
  if (!objection.empty()) return draw_idle_timeline(playback, objection);
  const double steps = bench.timed().samples - 1;
  bool playing = playback.playing();
  const int way = draw_transport(playing);
  if (playing != playback.playing()) playback.toggle();
  if (way != 0) playback.seek((std::round(playback.progress() * steps) + way) / steps);
  if (ui::key_pressed(ImGuiKey_Home)) playback.seek(0);
  if (ui::key_pressed(ImGuiKey_End)) playback.seek(1);

  const double duration = bench.timed().duration();
  double time = playback.progress() * duration;
  ImGui::SetNextItemWidth(-ui::em(4.8F));
  // Unless it is given a duration, such a move has only a token one.
  const Move& move = bench.preview().workspace().move;
  const bool is_empty = !bench.timed().log && move.goes_nowhere() && !move.duration;
  const std::string format =
      is_empty ? "There is no move yet" : formatted("%.2f of {:.2f} s", duration);
  if (ui::slider("Time", time, {0, duration}, format.c_str())) playback.seek(time / duration);
  if (is_empty) ui::mark("No move");
  ui::tooltip("The playhead. Home and End go to the ends.");
  draw_events(bench);
  draw_looping(playback);
}

}  // namespace kinescope
