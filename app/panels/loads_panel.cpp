#include "app/panels/loads_panel.hpp"

#include <implot.h>

#include <algorithm>

#include "app/panels/curve.hpp"
#include "app/panels/playhead.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "engine/robot/summary.hpp"

namespace kinescope {
namespace {

ImVec4 colour_of(Cause cause) { return ui::series_colour(static_cast<int>(cause)); }

std::string_view help_for(Cause cause) {
  return std::array{
      "Holding up the robot's own links.",
      "Holding up and accelerating the payload.",
      "Accelerating the robot's own links and rotors. It falls with the square of the duration.",
      "Coriolis and centrifugal terms. They fall with the square of the duration.",
      "The joint's damping and friction. Timing, exports and the Plots tab leave them out.",
      "Holding against the Setup tab's wrench."}[static_cast<size_t>(cause)];
}

/// Behind a table's cell, between two shares of its width.
void draw_bar(double from, double to, ImVec4 ink) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto x = [&, width = ImGui::GetContentRegionAvail().x](double share) -> float {
    return corner.x + width * std::clamp(share, 0.0, 1.0);
  };
  ImGui::GetWindowDrawList()->AddRectFilled({x(std::min(from, to)), corner.y + 1},
                                            {x(std::max(from, to)) + 1, corner.y + ui::em(1)},
                                            ImGui::GetColorU32(ink));
}

void right_text(std::string_view words) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(words.begin(), words.end()).x);
  ui::text(words);
}

/// The selected joint's that comes first, or the first of all.
const JointLoads& featured(const Workbench& bench, std::span<const JointLoads> joints) {
  const int link = bench.selected ? mover_of(bench.robot().tree, *bench.selected) : -1;
  const auto found = std::ranges::find(joints, link, &JointLoads::link);
  return found != joints.end() ? *found : joints.front();
}

void draw_joint(Workbench& bench, const JointLoads& joint, bool is_featured, double duration) {
  ImGui::TableNextColumn();
  const std::string& name = joint.coordinate.name;
  ImGui::PushID(joint.coordinate.index);
  if (ImGui::Selectable("", is_featured, ImGuiSelectableFlags_SpanAllColumns)) {
    bench.selected = joint.link;
    bench.playback.seek(joint.crux().time / duration);
  }
  ImGui::PopID();
  ui::mark("Loads of " + name);
  ui::tooltip("Click to see this joint's parts, and the pose in which it has them.");
  ImGui::SameLine(0, 0);
  ui::fitted_text(name);
  ImGui::TableNextColumn();
  if (joint.limit < unlimited) {
    draw_bar(0, joint.share(),
             ui::colour(joint.saturation ? palette::alarm : palette::accent, 0.5F));
    ui::text(formatted(" {:.0f}%", 100 * joint.share()));
  } else {
    ui::dim_text("no limit");
  }
  ImGui::TableNextColumn();
  joint.saturation ? ui::text(formatted("at {:.2f} s", joint.saturation->time))
                   : ui::dim_text("no");
  ImGui::TableNextColumn();
  joint.most_payload < 999.5 ? ui::text(formatted("{:.3g} kg", joint.most_payload))
                             : ui::dim_text(joint.most_payload < unlimited ? "over 1 t" : "any");
}

void draw_joints(Workbench& bench, std::span<const JointLoads> joints, const JointLoads& feature,
                 double duration) {
  struct Column {
    const char* name;
    float ems;
    const char* help;
  };
  constexpr std::array<Column, 4> columns{
      {{"Joint", 0, "Those that saturate first come first, and then those that come nearest."},
       {"Peak", 4.2F, "The greatest torque, as a share of the limit. The Limits tab sets those."},
       {"Saturates", 4.4F, "When the torque first reaches the limit."},
       {"Can carry", 4.4F,
        "The heaviest payload that keeps this joint within its limit, with the same centre, path "
        "and timing."}}};
  if (!ImGui::BeginTable("joints", columns.size(), ImGuiTableFlags_ScrollY)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const Column& column : columns) {
    ImGui::TableSetupColumn(
        column.name,
        column.ems > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
        ui::em(column.ems));
  }
  for (const Column& column : columns) {
    ImGui::TableNextColumn();
    ui::dim_text(column.name);
    ui::tooltip(column.help);
  }
  for (const JointLoads& joint : joints) draw_joint(bench, joint, &joint == &feature, duration);
  ImGui::EndTable();
}

/// Each bar begins where the last one ended, so that they add up to the total.
void draw_parts(const JointLoads& joint, std::span<const Cause> shown) {
  const Load& load = joint.crux();
  const std::string unit = unit_of(Quantity::torque, joint.coordinate.is_length);
  ui::fitted_text(formatted("{} at {:.2f} s", joint.coordinate.name, load.time));
  if (!ImGui::BeginTable("parts", 3)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthFixed, ui::em(3.8F));
  ImGui::TableSetupColumn("bar", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthFixed, ui::em(5.2F));
  // The total points rightward, whatever its sign.
  const double sign = load.total() < 0 ? -1 : 1;
  std::vector<double> sums{0};
  for (const Cause cause : shown) sums.push_back(sums.back() + sign * load[cause]);
  const double limit = joint.limit < unlimited ? joint.limit : 0;
  const double low = std::ranges::min(sums);
  const double span = std::max({std::ranges::max(sums), limit, 1e-9}) - low;
  const auto draw_row = [&](const std::string& name, std::string_view help, ImVec4 ink, double from,
                            double to) {
    ImGui::TableNextColumn();
    ui::coloured_text(ink, name);
    ui::mark(name + " part");
    ui::tooltip(help);
    ImGui::TableNextColumn();
    draw_bar((from - low) / span, (to - low) / span, ink);
    ImGui::TableNextColumn();
    const int decimals = span < 99.5 ? 2 : 1;
    const bool is_nil = std::abs(to - from) < 0.5 * std::pow(10, -decimals);
    right_text(formatted("{:.{}f} {}", is_nil ? 0 : sign * (to - from), decimals, unit));
  };
  for (size_t i = 0; const Cause cause : shown) {
    draw_row(capitalised(to_string(cause)), help_for(cause), colour_of(cause), sums[i],
             sums[i + 1]);
    ++i;
  }
  draw_row("Total", "What the motor must give.", ui::colour(palette::white), 0, sums.back());
  if (limit > 0) {
    draw_row("Limit", "The most that it can give, either way.",
             ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), 0, limit);
  }
  ImGui::EndTable();
}

void draw_plot(Workbench& bench, const JointLoads& joint, std::span<const Cause> shown,
               double duration) {
  const float width = ImGui::GetContentRegionAvail().x;
  if (!ui::begin_plot("##parts")) return;
  std::vector<double> times;
  std::vector<std::vector<double>> lines(shown.size() + 1);
  for (const Load& load : joint.curve) {
    times.push_back(load.time);
    for (size_t i = 0; i < shown.size(); ++i) lines[i].push_back(load[shown[i]]);
    lines.back().push_back(load.total());
  }
  std::vector<double> extremes;
  for (const std::vector<double>& line : lines)
    extremes.insert(extremes.end(), {std::ranges::min(line), std::ranges::max(line)});
  // A distant limit would flatten the curves.
  if (joint.share() > 0.1) extremes.push_back(std::copysign(joint.limit, joint.peak.total()));
  const ui::Range range = plot_range(extremes);
  ImPlot::SetupAxesLimits(0, duration, range.low, range.high, ImPlotCond_Always);
  ui::set_up_time_ticks({0, duration}, width);
  for (const double limit : {-joint.limit, joint.limit})
    draw_limit_line(limit, ui::colour(palette::alarm));
  for (size_t i = 0; i < lines.size(); ++i) {
    ImPlot::SetNextLineStyle(i < shown.size() ? colour_of(shown[i]) : ui::colour(palette::white));
    ImPlot::PlotLine("##part", times.data(), lines[i].data(), times.size());
  }
  const double total = joint.crux().total();
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, ui::em(0.25F), ui::colour(palette::white), 0,
                             ui::colour(palette::white));
  ImPlot::PlotScatter("##crux", &joint.crux().time, &total, 1);
  draw_playhead(bench.playback, duration);
  ImPlot::EndPlot();
  ui::mark("Loads plot");
}

}  // namespace

std::span<const JointLoads> LoadsPanel::joints() const {
  const std::optional<Found>& found = errand_.answer();
  return found ? std::span(found->joints) : std::span<const JointLoads>();
}

void LoadsPanel::draw(Workbench& bench) {
  errand_.ask(bench.jobs, "Finding loads", bench.preview().revision(), [&] {
    return [of = bench.preview().workspace(), timed = bench.timed(),
            threads = bench.options().compute.threads] {
      Found made{of.robot, timed.duration()};
      try {
        made.joints = loads_of(of, timed, threads);
      } catch (const Error& error) {
        made.problem = error.what();
      }
      return made;
    };
  });
  const std::optional<Found>& found = errand_.answer();
  if (!found || found->robot != bench.workspace.robot) return;
  if (found->joints.empty()) return ui::note(found->problem);

  const bool saturates = found->joints.front().saturation.has_value();
  ui::note(verdict_of(found->joints),
           saturates ? ui::colour(palette::alarm) : ImGui::GetStyleColorVec4(ImGuiCol_Text));
  ui::mark(saturates ? "Saturation" : "No saturation");
  const JointLoads& feature = featured(bench, found->joints);
  static_assert(causes.back() == Cause::wrench);
  const auto shown =
      std::span(causes).first(causes.size() - (bench.workspace.setup.wrench.acts() ? 0 : 1));
  ui::columns({{1.5F, [&] { draw_joints(bench, found->joints, feature, found->duration); }},
               {1.1F, [&] { draw_parts(feature, shown); }},
               {1, [&] { draw_plot(bench, feature, shown, found->duration); }}});
}

}  // namespace kinescope
