#include "app/interface.hpp"

#include <dlfcn.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>
#include <implot_internal.h>

#include <algorithm>
#include <cstring>

#include "app/panels/control_panel.hpp"
#include "app/panels/field_panel.hpp"
#include "app/panels/follower_panel.hpp"
#include "app/panels/help.hpp"
#include "app/panels/identification_panel.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/plan_panel.hpp"
#include "app/panels/race_panel.hpp"
#include "app/panels/scene_panel.hpp"
#include "app/panels/smoothing_panel.hpp"
#include "app/panels/trajectory_panel.hpp"
#include "app/ui/tab_row.hpp"
#include "app/workbench/navigator.hpp"
#include "app/workbench/optimiser.hpp"
#include "app/workbench/smoother.hpp"
#include "engine/compute/quiet_turn.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr ImGuiWindowFlags no_scrolling =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// The height of the tabs about kernels, which need the 3D view least.
constexpr float lab_ems = 28;

template <class Draw>
void panel(const char* name, ImVec2 size, bool is_padded, Draw draw) {
  ImGui::BeginChild(name, size, is_padded ? ImGuiChildFlags_AlwaysUseWindowPadding : 0,
                    no_scrolling);
  draw();
  ImGui::EndChild();
}

void close_gap() { ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y); }

template <class Part, class... Arguments>
void make_anew(Part& part, Arguments&... arguments) noexcept {
  std::destroy_at(&part);
  std::construct_at(&part, arguments...);
}

/// Ends all that was begun in a frame that an exception has cut short.
void unwind_frame() {
  ImGuiContext& context = *ImGui::GetCurrentContext();
  const auto callback =
      std::exchange(context.ErrorCallback, [](ImGuiContext*, void*, const char*) {});
  ImGuiIO& io = context.IO;
  const auto report_errors = [&](bool is_on) {
    io.ConfigErrorRecoveryEnableAssert = io.ConfigErrorRecoveryEnableDebugLog =
        io.ConfigErrorRecoveryEnableTooltip = is_on;
  };
  report_errors(false);
  ImGui::ErrorRecoveryTryToRecoverState(&context.StackSizesInNewFrame);
  report_errors(true);
  context.ErrorCallback = callback;
  ImPlot::ResetCtxForNextPlot(ImPlot::GetCurrentContext());
  ImPlot::ResetCtxForNextSubplot(ImPlot::GetCurrentContext());
}

}  // namespace

Interface::Contexts::Contexts() {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ui::load_fonts();
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw Error("OpenGL could not be loaded.");
}

Interface::Contexts::~Contexts() {
  // The back end unloads OpenGL but keeps its pointers, which a later interface would then call.
  for (const char* library : {"libOpenGL.so.0", "libGL.so.1"}) {
    dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
  ImGui_ImplOpenGL3_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

Interface::Interface(Workbench& bench, std::function<void()> wake)
    : bench_(bench),
      reloader_(bench, std::move(wake)),
      side_tabs_{
          {"Trajectory", [this] { draw_trajectory_panel(bench_, tools_.designer, exporter_); },
           Topic::move},
          {"Dynamics", [this] { draw_dynamics_panel(bench_, exporter_, viewport_.robots_drawn()); },
           Topic::move},
          {"Collision", [this] { collision_.draw(bench_, tools_); }, Topic::collision},
          {"Field", [this] { draw_field_panel(bench_, tools_); }, Topic::field},
          {"Scene", [this] { draw_scene_panel(bench_, menu_bar_.scene_dialogs); }, Topic::scene},
          {"Sensors", [this] { sensors_.draw(bench_, tools_.sensing); }, Topic::sensors},
          {"Plan", [this] { draw_plan_panel(bench_, tools_, exporter_, menu_bar_.request_dialog); },
           Topic::planning},
          {"Control", [this] { draw_control_panel(bench_, tools_); }, Topic::control},
          {"Smooth", [this] { draw_smoothing_panel(bench_, tools_); }, Topic::smoothing},
          {"Identify", [this] { draw_identification_panel(bench_, tools_); },
           Topic::identification},
          {"Robot", [this] { draw_robot_panel(bench_); }},
          {"Setup",
           [this] {
             if (setup_.draw(bench_)) show_tab("Loads");
           }}},
      lower_tabs_{
          {"Plots", [this] { draw_plots(); }},
          {"Loads", [this] { loads_.draw(bench_); }},
          {"Preview", [this] { preview_.draw(bench_, tools_.sensing, viewport_.exhibits()); }},
          {"Compare", [this] { compare_.draw(bench_); }},
          {"Race", [this] { draw_race_panel(bench_, tools_.navigator->racer); }},
          {"Limits", [this] { draw_limits_panel(bench_); }},
          {"Problems", [this] { problems_.draw(bench_, reloader_); }},
          {"Matrices", [this] { matrices_.draw(bench_); }},
          {"Kernels", [this] { draw_kernels_panel(bench_, header_); }, {}, lab_ems},
          {"Tuner", [this] { tuner_.draw(bench_); }, {}, lab_ems},
          {"Profiler", [this] { profiler_.draw(bench_); }, {}, lab_ems},
          {"GPU", [this] { gpu_.draw(bench_); }, {}, lab_ems}} {
  ImGui::GetIO().UserData = &landmarks_;
  set_scale(1);
}

void Interface::set_scale(float scale) {
  display_scale_ = scale;
  if (const float whole = scale * zoom(); std::exchange(scale_, whole) != whole)
    ui::apply_theme(whole);
}

std::vector<std::string> Interface::tab_names() const {
  std::vector<std::string> names;
  for (const auto* tabs : {&side_tabs_, &lower_tabs_})
    std::ranges::transform(*tabs, std::back_inserter(names), &Tab::name);
  return names;
}

void Interface::show_tab(std::string_view name) {
  for (const auto* tabs : {&side_tabs_, &lower_tabs_}) {
    for (const Tab& tab : *tabs) {
      if (strcasecmp(tab.name, std::string(name).c_str()) != 0) continue;
      wanted_tabs_.push_back(&tab);
      return;
    }
  }
  throw Error("There is no tab named '{}'. Choose from: {}.", name, join(tab_names()));
}

void Interface::draw_tab(const Tab& tab) {
  const profiler::Range range(profiler::Domain::interface, tab.name);
  ImGui::BeginChild(tab.name);
  tab.draw();
  ImGui::EndChild();
  bench_.refresh();
}

void Interface::choose_side_tab(const Tab& tab) {
  side_tab_ = &tab;
  if (!tab.topic) return;
  // The Preview tab comes and goes with the Sensors tab, unless the user has another in mind.
  const bool is_lower_wanted =
      std::ranges::any_of(lower_tabs_, [&](const Tab& lower) { return is_wanted(lower); });
  if (tab.topic == Topic::sensors && !is_lower_wanted) show_tab("Preview");
  if (tab.topic != Topic::sensors && bench_.topic == Topic::sensors && !is_lower_wanted &&
      tools_.sensing.is_previewed)
    show_tab("Plots");
  bench_.topic = *tab.topic;
  bench_.simulator.is_shown = std::string_view(tab.name) == "Dynamics";
  // The gizmo goes back to what the tab is about.
  if (tab.topic != Topic::scene) bench_.selected_object.reset();
  bench_.refresh();  // The preview may have held a plan.
}

void Interface::draw_side_tabs() {
  constexpr size_t tabs_a_row = 4;
  std::vector<const char*> names(side_tabs_.size());
  std::ranges::transform(side_tabs_, names.begin(), &Tab::name);
  for (size_t first = 0; first < names.size(); first += tabs_a_row) {
    const auto row = std::span(names).subspan(first, std::min(tabs_a_row, names.size() - first));
    const std::optional<size_t> clicked = ui::tab_row(row, side_tab_->name, help_for_tab);
    if (!clicked) continue;
    choose_side_tab(side_tabs_[first + *clicked]);
    // Half of that tab is down there.
    if (side_tab_->topic == Topic::collision || side_tab_->topic >= Topic::control)
      show_tab("Plots");
  }
  ImGui::Separator();
  draw_tab(*side_tab_);
}

void Interface::draw_plots() {
  if (bench_.topic == Topic::collision) return draw_collision_plots(bench_, tools_.inspector);
  if (bench_.topic == Topic::control) return draw_control_plots(bench_, *tools_.optimiser);
  if (bench_.topic == Topic::smoothing) return draw_smoothing_plots(bench_, *tools_.smoother);
  if (bench_.topic == Topic::identification)
    return draw_identification_plots(bench_, *tools_.identifier);
  if (tools_.navigator->is_live()) return follower_plots(bench_, *tools_.follower);
  // A plan that is stale for a moment keeps its plots, which would otherwise flicker in a drag.
  if (!tools_.navigator->objection().empty() && !tools_.navigator->is_previewed())
    return ui::note("There is no plan to plot.");
  bench_.simulator.is_shown ? dynamics_plots_.draw(bench_) : plots_.draw(bench_);
}

void Interface::draw_lower_tabs() {
  // In a narrow window the tabs give up padding, before any has to be scrolled to.
  const ImGuiStyle& style = ImGui::GetStyle();
  float spare = ImGui::GetContentRegionAvail().x;
  for (const Tab& tab : lower_tabs_)
    spare -= ImGui::CalcTextSize(tab.name).x + style.ItemInnerSpacing.x + 1;
  const float padding =
      std::clamp(std::floor(spare / lower_tabs_.size() / 2), 1.F, style.FramePadding.x);
  const auto tightly = [&](auto begin) {
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, padding);
    const bool is_open = begin();
    ImGui::PopStyleVar();
    return is_open;
  };
  if (!tightly(
          [] { return ImGui::BeginTabBar("lower tabs", ImGuiTabBarFlags_DrawSelectedOverline); }))
    return;
  for (const Tab& tab : lower_tabs_) {
    const bool is_open = tightly([&] { return ui::begin_tab(tab.name, is_wanted(tab)); });
    ui::tooltip(help_for_tab(tab.name));
    if (!is_open) continue;
    lower_tab_ = &tab;
    draw_tab(tab);
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

void Interface::draw_view(ImVec2 size) {
  panel("view", size, false,
        [&] { draw_clock_.time("3D view", [&] { viewport_.draw(bench_, tools_); }); });
}

void Interface::draw_main_area() {
  const float height = std::max(ImGui::GetContentRegionAvail().y, 1.F);
  const float timeline = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  const float asked =
      is_share_chosen_ ? 0 : std::min(ui::em(lower_tab_->least_ems) / height, 0.65F);
  const float share = std::max(lower_share_, asked);
  const float upper = height * (1 - share);
  draw_view({0, std::max(std::round(upper - timeline), 1.F)});
  close_gap();
  panel("timeline", {0, timeline}, true,
        [&] { draw_timeline(bench_, tools_.navigator->objection()); });
  close_gap();
  const float dragged = ui::splitter("Lower splitter", false);
  close_gap();
  if (dragged != 0) {
    lower_share_ = std::clamp(share - dragged / height, 0.06F, 0.85F);
    is_share_chosen_ = true;
  }
  panel("lower", {0, 0}, true, [&] {
    ImGui::SetCursorPosY(0);
    draw_lower_tabs();
  });
}

void Interface::lay_out() {
  const float status = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  panel("work", {0, -status}, false, [&] {
    const float widest = 0.6F * ImGui::GetContentRegionAvail().x / ui::em(1);
    if (!is_side_chosen_) side_ems_ = std::clamp(widest / 3, 24.F, 34.F);
    panel("side", {std::round(ui::em(std::min(side_ems_, widest))), 0}, true,
          [&] { draw_side_tabs(); });
    ImGui::SameLine(0, 0);
    if (const float dragged = ui::splitter("Side splitter", true); dragged != 0) {
      side_ems_ = std::max(std::min(side_ems_, widest) + dragged / ui::em(1), 14.F);
      is_side_chosen_ = true;
    }
    ImGui::SameLine(0, 0);
    panel("main", {0, 0}, false, [&] { draw_main_area(); });
  });
  close_gap();
  panel("status", {0, 0}, true, [&] { draw_status_bar(bench_, viewport_.path(), frame_seconds_); });
}

/// The view alone, with what the hidden panels would have done for it.
void Interface::present() {
  if (bench_.topic == Topic::control) tools_.optimiser->follow();
  if (bench_.topic == Topic::smoothing) tools_.smoother->follow();
  if (ui::key_pressed(ImGuiKey_Space) && tools_.navigator->objection().empty()) {
    Simulator& simulator = bench_.simulator;
    simulator.is_shown ? simulator.play(!simulator.playing()) : bench_.playback.toggle();
  }
  draw_view({0, 0});
}

void Interface::run_frame(const std::function<void()>& bind) {
  // A launch that is longer than this is hardly disturbed by a frame.
  const auto turn = take_quiet_turn(std::chrono::milliseconds(25));
  const profiler::Range range(profiler::Domain::interface, "frame");
  update();
  if (bind) {
    bind();
    draw_clock_.time("paint", [&] { paint(); });
  }
  if (bench_.lab.is_busy()) glFinish();
}

/// Any of these may hold work on a GPU that can no longer be reached.
void Interface::start_over() {
  const Layers layers = viewport_.layers();
  make_anew(viewport_);
  viewport_.layers() = layers;
  make_anew(tools_, bench_);
  make_anew(matrices_);
  make_anew(compare_);
  bench_.wants_camera = bench_.camera.has_value();
  bench_.wants_frames = true;
}

void Interface::update() {
  reloader_.follow();
  const std::optional<Device> chosen = bench_.options().compute.device;
  bench_.advance(ImGui::GetIO().DeltaTime);
  const bool has_gpu_failed = bench_.options().compute.device != chosen;
  if (has_gpu_failed && !tools_.navigator->objection().empty()) tools_.navigator->plan();
  // A tab that is asked for by name stands over the one that suits what was opened.
  const bool is_chosen =
      std::ranges::any_of(side_tabs_, [&](const Tab& tab) { return is_wanted(tab); });
  const auto offer = [&](bool& wish, const char* tab) {
    if (std::exchange(wish, false) && !is_chosen) show_tab(tab);
  };
  offer(bench_.wants_simulation, "Dynamics");
  offer(bench_.wants_move, side_tabs_.front().name);
  offer(bench_.wants_scene, "Scene");
  offer(bench_.wants_sensors, "Sensors");
  offer(bench_.wants_control, "Control");
  offer(bench_.wants_plan, "Plan");
  if (std::exchange(tuner_.wants_comparison, false)) show_tab("Kernels");
  set_scale(display_scale_);
  landmarks_.clear();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  try {
    draw_all();
  } catch (const Error&) {
    if (!bench_.leave_failed_gpu(true)) throw;
    unwind_frame();
    start_over();
    ImGui::EndFrame();
    ImGui::NewFrame();  // What was drawn names textures that have gone.
  }
  ImGui::Render();

  wanted_tabs_.clear();
  // A whole drag is one undo step.
  if (!ImGui::IsAnyItemActive()) bench_.commit();
}

void Interface::draw_all() {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Kinescope", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                   (bench_.is_presenting ? 0 : ImGuiWindowFlags_MenuBar) |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | no_scrolling);
  ImGui::PopStyleVar();
  menu_bar_.draw(bench_, viewport_, exporter_, reloader_);
  for (const Tab& tab : side_tabs_) {
    if (is_wanted(tab)) choose_side_tab(tab);
  }
  bench_.is_presenting ? present() : lay_out();
  exporter_.draw(bench_, viewport_.layers(), tools_.navigator->objection());
  sensors_.draw_dialogs(bench_, tools_.sensing);
  problems_.draw_dialogs(bench_, reloader_);
  ImGui::End();
}

void Interface::paint() {
  const ImVec4 background = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  glClearColor(background.x, background.y, background.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Interface::note_frame_time(double seconds) {
  // One slow frame, such as the first, must not linger in the mean.
  frame_seconds_ =
      std::lerp(std::min(frame_seconds_, 2 * seconds), seconds, frame_seconds_ == 0 ? 1 : 0.1);
}

}  // namespace kinescope
