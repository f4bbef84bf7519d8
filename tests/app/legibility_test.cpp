#include <catch2/catch_test_macros.hpp>
#include <implot.h>
#include <implot_internal.h>

#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

ImRect rectangle_of(User& user, std::string_view name) {
  const glm::vec2 low = user.place(name, {0, 0});
  const glm::vec2 high = user.place(name, {1, 1});
  return {low.x, low.y, high.x, high.y};
}

const ImPlotPlot& plot_named(User& user, std::string_view name) {
  const ImRect area = rectangle_of(user, name);
  ImPool<ImPlotPlot>& plots = ImPlot::GetCurrentContext()->Plots;
  const auto found = std::ranges::find_if(plots.Buf, [&](const ImPlotPlot& plot) {
    return plot.FrameRect.Contains(area) && area.Contains(plot.FrameRect);
  });
  REQUIRE(found != plots.Buf.end());
  return *found;
}

void check_ticks(User& user, std::string_view name) {
  CAPTURE(name);
  const ImPlotPlot& plot = plot_named(user, name);
  const ImVector<ImPlotTick>& ticks = plot.Axes[ImAxis_X1].Ticker.Ticks;
  CHECK(ticks.size() >= 2);
  float end = plot.FrameRect.Min.x;
  for (const ImPlotTick& tick : ticks) {
    CHECK(tick.PixelPos - tick.LabelSize.x / 2 > end);
    end = tick.PixelPos + tick.LabelSize.x / 2;
  }
  CHECK(end <= plot.FrameRect.Max.x);
}

TEST_CASE("Labels at the tool keep clear of the gizmo and of each other") {
  User user("ur5", Device::cpu, User::small_window);
  user.bench.workspace.setup.payload = 3;
  user.bench.workspace.setup.wrench.force = {0, 0, 20};
  user.wait();
  CHECK_FALSE(rectangle_of(user, "Label 3 kg").Overlaps(rectangle_of(user, "Label 20 N")));
  user.bench.workspace.setup.wrench = {};
  for (const auto& [tab, label] : {std::pair{"Trajectory", "Label 3 kg"},
                                   {"Smooth", "Label Smoothed"},
                                   {"Field", "Label Goal"}}) {
    CAPTURE(label);
    user.click(tab);
    user.wait();
    const ImRect area = rectangle_of(user, label);
    CHECK(rectangle_of(user, "3D view").Contains(area));
    for (const char* arrow : {"Arrow x", "Arrow y", "Arrow z"}) {
      for (int tenth = 0; tenth <= 10; ++tenth) {
        const glm::vec2 point = glm::mix(user.place("Gizmo"), user.place(arrow), tenth / 10.F);
        CHECK_FALSE(area.Contains(ImVec2(point.x, point.y)));
      }
    }
  }
}

TEST_CASE("Narrow plots have ticks that give a scale, whole and apart") {
  User user("ur5", Device::cpu, User::small_window);
  user.click("Smooth");
  user.wait();
  check_ticks(user, "Residuals plot");

  user.click("Dynamics");
  for (const double time : {0.0, 0.15, 2.0, 7.3}) {
    CAPTURE(time);
    user.bench.simulator.run_to(time);
    user.wait();
    for (const char* plot : {"Energy plot", "Momentum plot"}) check_ticks(user, plot);
  }

  user.click("Identify");
  user.click("Try an example");
  user.wait();
  check_ticks(user, "Identified torques");
}

TEST_CASE("A move that goes nowhere is called none, and all its joints are plotted") {
  User user("ur5", Device::cpu, User::small_window);
  Move& move = user.bench.workspace.move;
  move.start = move.goal = {1, -1, 0.5, 0, 0, 0};
  user.click("Smooth");
  user.wait();
  CHECK(user.sees("No move"));
  const ImPlotRange shown = plot_named(user, "Joints plot").Axes[ImAxis_Y1].Range;
  CHECK(shown.Min < glm::degrees(-1.05));
  CHECK(shown.Max > glm::degrees(1.05));

  move.duration = 2;
  user.wait();
  CHECK_FALSE(user.sees("No move"));
  move.duration.reset();
  move.goal[0] = 0;
  user.wait();
  CHECK_FALSE(user.sees("No move"));
}

TEST_CASE("The export dialog's buttons stay on the screen under its longest remarks") {
  User user("", Device::cpu, User::small_window);
  const ScratchFolder folder;
  user.click("Sensors");
  user.click("Camera on the tool");
  user.bench.workspace.move.duration = 0.1;
  user.bench.workspace.setup.payload = 1;
  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.enter(folder.write("taken.mcap", ""));
  user.picture("fullest-export");
  CHECK(user.place("Replace", {1, 1}).y < User::small_window.y);
  CHECK_FALSE(ImGui::GetTopMostPopupModal()->ScrollbarY);
}

}  // namespace
}  // namespace kinescope::test
