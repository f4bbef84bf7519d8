#include "app/panels/dynamics_plots.hpp"

#include <implot.h>

#include <algorithm>
#include <ranges>

#include "app/panels/units.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {
namespace {

constexpr double longest_window = 5;

struct PlotLine {
  const char* name;
  ImVec4 ink;
  std::function<double(const Moment&)> value;
};

/// The stretch of the tape around its place.
class Chart {
 public:
  explicit Chart(Simulator& simulator) : simulator_(simulator) {
    const Tape& tape = simulator.tape();
    const double now = tape.now().moment->time;
    const double last = tape.instants().back().moment->time;
    // It widens in a few jumps, so that a slow simulation is not a sliver.
    double window_seconds = longest_window;
    while (window_seconds > std::max(5 * last, 0.05)) window_seconds /= 5;
    const double end = std::max(std::min(last, now + window_seconds / 2), window_seconds);
    span_ = {end - window_seconds, end};
    for (const Instant& instant : tape.instants()) {
      const double time = instant.moment->time;
      // A slow simulation has far more moments than a plot has pixels.
      const bool is_close =
          !times_.empty() && time - times_.back() < window_seconds / 400 && time != now;
      if (time < span_.low || time > span_.high || is_close) continue;
      moments_.push_back(instant.moment.get());
      times_.push_back(time);
    }
  }

  /// Each pair of `bands` is shaded between.
  void draw(const char* name, const std::string& unit, const std::vector<PlotLine>& lines,
            const std::vector<PlotLine>& bands = {}) const {
    draw_legend(lines, unit);
    const float width = ImGui::GetContentRegionAvail().x - ui::em(3);  // Less the values' labels.
    if (!ui::begin_plot("##plot")) return;
    ui::Range range{unlimited, -unlimited};
    const auto values_of = [&](const std::vector<PlotLine>& all) {
      std::vector<std::vector<double>> columns;
      for (const PlotLine& series : all) {
        std::vector<double>& column = columns.emplace_back();
        for (const Moment* moment : moments_) column.push_back(series.value(*moment));
        range = {std::min(range.low, std::ranges::min(column)),
                 std::max(range.high, std::ranges::max(column))};
      }
      return columns;
    };
    const auto curves = values_of(lines);
    const auto edges = values_of(bands);
    const double margin =
        std::max({0.07 * (range.high - range.low), 2e-3 * std::abs(range.high), 1e-3});
    ImPlot::SetupAxesLimits(span_.low, span_.high + 0.06 * (span_.high - span_.low),
                            range.low - margin, range.high + margin, ImPlotCond_Always);
    ui::set_up_time_ticks(span_, width);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%.4g");
    for (size_t k = 0; k < bands.size(); k += 2) {
      ImPlot::SetNextFillStyle(bands[k].ink);
      ImPlot::PlotShaded("##band", times_.data(), edges[k].data(), edges[k + 1].data(),
                         times_.size());
    }
    for (size_t k = 0; k < lines.size(); ++k) {
      ImPlot::SetNextLineStyle(lines[k].ink);
      ImPlot::PlotLine("##line", times_.data(), curves[k].data(), times_.size());
    }
    double time = simulator_.tape().now().moment->time;
    if (ui::drag_playhead(time)) simulator_.seek(time);
    if (ImPlot::IsPlotHovered()) probe(lines, unit);
    ImPlot::EndPlot();
    ui::mark(formatted("{} plot", name));
  }

 private:
  static void draw_legend(const std::vector<PlotLine>& lines, const std::string& unit) {
    ImGui::PushFont(nullptr, 0.85F * ImGui::GetStyle().FontSizeBase);
    ui::dim_text(unit.empty() ? "" : unit + ":");
    for (const PlotLine& series : lines) {
      ImGui::SameLine(0, ui::em(0.5F));
      if (ImGui::GetContentRegionAvail().x < ImGui::CalcTextSize(series.name).x) ImGui::NewLine();
      ui::coloured_text(series.ink, series.name);
    }
    ImGui::PopFont();
  }

  void probe(const std::vector<PlotLine>& lines, const std::string& unit) const {
    const double time = ImPlot::GetPlotMousePos().x;
    const Moment& nearest = *std::ranges::min(
        moments_, {}, [&](const Moment* one) { return std::abs(one->time - time); });
    std::string text = formatted("At {:.3f} s", nearest.time);
    for (const PlotLine& series : lines)
      text += formatted("\n{}: {:.5g} {}", series.name, series.value(nearest), unit);
    ImGui::SetTooltip("%s", text.c_str());
  }

  Simulator& simulator_;
  ui::Range span_;
  std::vector<const Moment*> moments_;
  std::vector<double> times_;
};

/// A plot's title, with a list of what it can show.
void choose(const char* title, int& index, const std::vector<std::string>& names) {
  ImGui::AlignTextToFramePadding();
  ui::text(title);
  if (names.empty()) return;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ui::choice(formatted("{} of", title).c_str(), index, names);
  ui::tooltip("What this plot shows.");
}

std::vector<std::string> names_of(const std::vector<Coordinate>& coordinates) {
  std::vector<std::string> names(coordinates.size());
  std::ranges::transform(coordinates, names.begin(), &Coordinate::name);
  return names;
}

void draw_position(const Workbench& bench, const Chart& chart, int& index) {
  const Tree& tree = bench.robot().tree;
  std::vector<Coordinate> all = position_coordinates(tree, tree.independent_joints());
  for (const char* axis : {"Tool x", "Tool y", "Tool z"})
    all.push_back({static_cast<int>(all.size()), axis, true});
  choose("Position", index, names_of(all));
  const bool is_quaternion = std::ranges::any_of(tree.links, [&](const Link& link) {
    const int end = link.joint.q_index + link.joint.position_count();
    return link.joint.has_quaternion() && index >= end - 4 && index < end;
  });
  const Unit unit =
      is_quaternion ? Unit{} : shown_unit(bench, Quantity::position, all[index].is_length);
  const auto own = [&](const Moment& moment) {
    return unit.scale * (index < tree.position_count ? moment.first.q[index]
                                                     : moment.tool[index - tree.position_count]);
  };
  if (bench.simulator.now()->crowd->count() == 1)
    return chart.draw("Position", unit.name, {{"position", ui::colour(palette::white), own}});
  const auto percentile = [&](const char* name, size_t k, float opacity) {
    return PlotLine{name, ui::colour(palette::accent, opacity),
                    [&, k](const Moment& moment) { return unit.scale * moment.spread[index][k]; }};
  };
  chart.draw("Position", unit.name,
             {percentile("median", 2, 1), {"first robot", ui::colour(palette::white), own}},
             {percentile("", 0, 0.18F), percentile("", 4, 0), percentile("", 1, 0.28F),
              percentile("", 3, 0)});
}

void draw_torque(const Tree& tree, const Chart& chart, int& index) {
  const std::vector<Coordinate> all = velocity_coordinates(tree, tree.independent_joints());
  choose("Torque", index, names_of(all));
  const auto part = [&](const char* name, int colour, std::vector<double> Balance::* values) {
    return PlotLine{name, ui::series_colour(colour),
                    [&, values](const Moment& moment) { return (moment.balance.*values)[index]; }};
  };
  chart.draw("Torque", unit_of(Quantity::torque, all[index].is_length),
             {part("inertial", 0, &Balance::inertial),
              part("Coriolis", 1, &Balance::coriolis),
              part("gravity", 2, &Balance::gravity),
              part("external", 3, &Balance::external),
              {"motor", ui::colour(palette::white),
               [&](const Moment& moment) { return moment.first.tau[index]; }}});
}

void draw_energy(const Chart& chart) {
  int none = 0;
  choose("Energy", none, {});
  chart.draw("Energy", "J",
             {{"kinetic", ui::series_colour(0),
               [](const Moment& moment) { return moment.balance.kinetic; }},
              {"potential", ui::series_colour(2),
               [](const Moment& moment) { return moment.balance.potential; }},
              {"total", ui::colour(palette::white), [](const Moment& moment) {
                 return moment.balance.kinetic + moment.balance.potential;
               }}});
}

void draw_momentum(const Chart& chart, int& index) {
  choose("Momentum", index, {"linear", "angular"});
  const auto along = [&](const char* name, int axis) {
    return PlotLine{name, ui::series_colour(axis), [&, axis](const Moment& moment) {
                      return (index == 0 ? moment.balance.linear_momentum
                                         : moment.balance.angular_momentum)[axis];
                    }};
  };
  chart.draw("Momentum", index == 0 ? "N·s" : "N·m·s",
             {along("x", 0), along("y", 1), along("z", 2)});
}

}  // namespace

void DynamicsPlots::draw(Workbench& bench) {
  if (bench.simulator.now() == nullptr) return;
  const Tree& tree = bench.robot().tree;
  if (std::exchange(robot_, &bench.robot()) != &bench.robot() ||
      position_ > tree.position_count + 2 || torque_ >= tree.velocity_count) {
    // The tool's height, or a floating base's, and a joint that is likely to bear weight.
    position_ = tree.floats() ? 2 : tree.position_count + 2;
    const auto burden = [&](int k) {
      const double effort = bench.robot().limits[k].effort;
      return tree.floats() ? (effort < unlimited ? effort : 0)
                           : std::abs(bench.simulator.now()->moment->balance.gravity[k]);
    };
    torque_ = std::ranges::max(std::views::iota(0, tree.velocity_count), {}, burden);
  }
  if (std::exchange(followed_, bench.selected) != bench.selected && bench.selected) {
    const int link = mover_of(tree, *bench.selected);
    position_ = tree.links[link].joint.q_index;
    torque_ = tree.links[link].joint.v_index;
  }
  const Chart chart(bench.simulator);
  ui::columns({{1, [&] { draw_position(bench, chart, position_); }},
               {1.3F, [&] { draw_torque(tree, chart, torque_); }},
               {0.9F, [&] { draw_energy(chart); }},
               {0.95F, [&] { draw_momentum(chart, momentum_); }}});
}

}  // namespace kinescope
