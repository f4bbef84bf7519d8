#include <catch2/catch_test_macros.hpp>
#include <imgui_internal.h>

#include <regex>
#include <set>

#include "app/ui/zoom.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/formatted.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

/// Brings up every tab, and the controls that only a selection or a result shows.
void tour(User& user, const std::function<void(const std::string& where)>& look) {
  const auto visit = [&](const std::string& name) {
    user.click(name);
    look(name);
  };
  const auto open = [&](const std::string& tab) {
    user.screen.interface().show_tab(tab);
    user.wait();
  };
  for (const std::string& tab : user.screen.interface().tab_names()) {
    open(tab);
    look(tab);
  }
  profiler::stop_recording();
  const std::vector<std::vector<std::string>> errands{
      {"Tuner", "Size", "16", "Tune", "Trials", "Stored winners"},
      {"Setup", "Which joint saturates first?"},
      {"Limits"},
      {"Scene", "Box", "Cylinder"},
      {"Trajectory", "Start", "Add", "Fan"},
      {"Robot", "wrist_1_link"},
      {"Sensors", "Camera on the tool"},
      {"Plan", "Goal is", "Pose of tool0"},
      {"Identify", "Try an example"}};
  for (const std::vector<std::string>& errand : errands) {
    open(errand.front());
    for (const std::string& name : std::span(errand).subspan(1)) visit(name);
  }
}

bool needs_no_tooltip(const User& user, const std::string& name) {
  static const std::regex says_all(
      "File|Edit|View|Gallery|Demos|Help|Name|Width|Height|Radius|Box|Sphere|Capsule|Cylinder|"
      "Put it where the move ends|Which joint saturates first\\?|Undo|Redo|Quit|Open recent|"
      "Save workspace as…|Grid|Shadows|(Larger|Smaller|Usual) text|Open|Save|Cancel|With .*");
  static const std::regex is_file("File name|.*/|.*\\.[a-z0-9]+|A MoveIt file…|Cage|Shelf|Table");
  static const std::regex is_picture(
      ".* splitter|3D view|Solved|.* plot|Identified torques|Range timeline|Slice|Input|Output|"
      "Label .*");
  // A row of a list is only a name.
  const Workspace& workspace = user.bench.workspace;
  return std::regex_match(name, says_all) || std::regex_match(name, is_picture) ||
         std::regex_match(name, is_file) ||
         std::ranges::count(workspace.robot->tree.links, name, &Link::name) > 0 ||
         std::ranges::count(workspace.scene.objects, name, &SceneObject::name) > 0 ||
         std::ranges::count(workspace.sensors, name, &Sensor::name) > 0;
}

bool is_tooltip_shown() {
  return std::ranges::any_of(ImGui::GetCurrentContext()->Windows, [](const ImGuiWindow* window) {
    return window->Active && (window->Flags & ImGuiWindowFlags_Tooltip) != 0;
  });
}

/// Points at each control that is on the screen, once.
struct Inspection {
  explicit Inspection(User& its_user) : user(its_user) {
    ImGui::GetStyle().HoverFlagsForTooltipMouse = ImGuiHoveredFlags_AllowWhenDisabled;
  }

  bool is_new(const std::string& name, const ui::Area& area) {
    return seen.emplace(name, area.low.x, area.low.y).second;
  }

  void measure(const std::string& where) {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    const ImRect screen({0, 0}, context.IO.DisplaySize);
    for (const ImGuiWindow* window : context.Windows) {
      if (!window->Active || window->Hidden) continue;
      const bool is_popup = (window->Flags & ImGuiWindowFlags_Popup) != 0;
      if ((window->ScrollMax.x > 1 && !window->ScrollbarX) ||
          (is_popup && (window->ScrollbarY || !screen.Contains(window->Rect()))))
        clipped.insert(formatted("{}: {}", where, window->Name));
    }
  }

  void look(const std::string& where) {
    measure(where);
    for (const auto& [name, area] : ui::Landmarks(user.screen.interface().landmarks())) {
      if (!is_new(name, area) || needs_no_tooltip(user, name)) continue;
      user.point(glm::mix(area.low, area.high, glm::vec2(0.8F, 0.5F)));
      user.screen.step();
      if (ImGui::GetCurrentContext()->HoveredId == 0 || area.low == area.high) continue;
      ++controls;
      if (!is_tooltip_shown()) bare.insert(formatted("{}: {}", where, name));
    }
  }

  User& user;
  std::set<std::tuple<std::string, float, float>> seen;
  std::set<std::string> bare, clipped;
  size_t controls = 0;
};

TEST_CASE("Every control has a tooltip, and no panel runs out of width") {
  // As narrow as a window may be, and tall enough that no control is scrolled away.
  User user("ur5", Device::cpu, {User::small_window.x, 1100});
  Inspection inspection(user);
  tour(user, [&](const std::string& where) {
    // A list's options are plain values.
    if (ImGui::GetCurrentContext()->OpenPopupStack.empty()) inspection.look(where);
  });
  CHECK(inspection.controls > 200);
  CAPTURE(inspection.bare, inspection.clipped);
  CHECK(inspection.bare.empty());
  CHECK(inspection.clipped.empty());
}

TEST_CASE("Menus and dialogs fit the smallest window, and explain their settings") {
  User user("panda", Device::cpu, User::small_window);
  user.screen.interface().show_tab("Sensors");
  user.wait();
  user.click("Camera on the tool");
  Inspection inspection(user);
  const std::vector<std::vector<std::string>> errands{
      {"Robot", "File"},
      {"Robot", "Edit"},
      {"Robot", "View"},
      {"Robot", "Demos"},
      {"Robot", "File", "Open…"},
      {"Robot", "File", "Record the window…"},
      {"Robot", "File", "Export trajectory…"},
      {"Robot", "File", "Export trajectory…", "Format", "ROS 2 bag (.mcap)"},
      {"Robot", "File", "Export trajectory…", "Format", "Animated GIF (.gif)"},
      {"Scene", "Open…##scene"},
      {"Dynamics", "Show…"},
      {"Sensors", "Add…##sensor"},
      {"Sensors", "Chain", "Add…##stage"},
      {"Sensors", "Export…##capture"},
      {"Kernels", "Generate header…"}};
  for (const std::vector<std::string>& errand : errands) {
    user.screen.interface().show_tab(errand.front());
    user.wait();
    for (const auto& [name, area] : user.screen.interface().landmarks())
      inspection.is_new(name, area);
    for (const std::string& name : std::span(errand).subspan(1)) user.click(name);
    // These menus have a sentence beside each item.
    const bool is_explained = errand.back() == "Demos" || errand.back() == "Add…##stage";
    is_explained ? inspection.measure(errand.back()) : inspection.look(errand.back());
    user.press(ImGuiKey_Escape);
    CAPTURE(errand);
    REQUIRE(ImGui::GetCurrentContext()->OpenPopupStack.empty());
  }
  CHECK(inspection.controls > 40);
  CAPTURE(inspection.bare, inspection.clipped);
  CHECK(inspection.bare.empty());
  CHECK(inspection.clipped.empty());
}

TEST_CASE("F1 shows help that fits the smallest window, and hides it") {
  User user("pendulum", Device::cpu, User::small_window);
  user.press(ImGuiKey_F1);
  user.picture("help");
  CHECK(glm::all(glm::greaterThan(user.place("Help overlay", {0, 0}), glm::vec2(0))));
  CHECK(user.place("Close", {1, 1}).y < User::small_window.y);
  user.press(ImGuiKey_F1);
  CHECK_FALSE(user.sees("Help overlay"));

  user.click("Help");
  user.click("Mouse, keys and colours");
  CHECK(user.sees("Help overlay"));
  user.press(ImGuiKey_Escape);
  CHECK_FALSE(user.sees("Help overlay"));
}

TEST_CASE("Ctrl+Plus enlarges the controls, over the display's scale, and Ctrl+0 goes back") {
  User user("pendulum", Device::cpu, {1920, 1080});
  const auto height = [&] { return (user.place("Loop", {1, 1}) - user.place("Loop", {0, 0})).y; };
  const float usual = height();
  user.screen.interface().set_scale(2);
  user.wait();
  CHECK(height() == 2 * usual);
  for (int i = 0; i < 2; ++i) user.press(ImGuiKey_Equal, ImGuiMod_Ctrl);
  CHECK(height() == 3 * usual);
  user.press(ImGuiKey_0, ImGuiMod_Ctrl);
  CHECK(height() == 2 * usual);

  CHECK(ui::remembered_zoom() == 1);
  ui::remember_zoom(1.5F);
  CHECK(ui::remembered_zoom() == 1.5F);
}

TEST_CASE("The tabs about kernels are taller, until the user drags the gap") {
  User user("pendulum", Device::cpu, User::small_window);
  const auto gap = [&] { return user.place("Lower splitter"); };
  const float usual = gap().y;
  user.click("Tuner");
  CHECK(gap().y < usual - 100);
  user.click("Plots");
  CHECK(gap().y == usual);

  user.drag(gap(), gap() + glm::vec2(0, 20));
  const float chosen = gap().y;
  user.click("Tuner");
  CHECK(gap().y == chosen);
}

}  // namespace
}  // namespace kinescope::test
