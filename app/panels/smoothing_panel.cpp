#include "app/panels/smoothing_panel.hpp"

#include <implot.h>

#include "app/panels/curve.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/plot.hpp"
#include "app/view/palette.hpp"
#include "app/workbench/smoother.hpp"
#include "kernels/linalg/sparse_solver.hpp"

namespace kinescope {
namespace {

using namespace smoothing;

constexpr ImVec4 before_ink{0.72F, 0.72F, 0.76F, 0.75F};

const char* title_of(linalg::SparseSolver solver) {
  return std::array{"Automatic", "Eigen Cholesky", "CG on CSR", "CG on blocks",
                    "cuDSS"}[static_cast<size_t>(solver)];
}

const char* title_of(linalg::Reordering reordering) {
  return std::array{"Automatic", "Natural", "Minimum degree",
                    "Nested dissection"}[static_cast<size_t>(reordering)];
}

void draw_count(const char* name, size_t& count, ui::Range range, double most,
                std::string_view help) {
  ui::label(name);
  if (double value = count; ui::slider(name, value, range, "%.0f", ImGuiSliderFlags_Logarithmic))
    count = std::clamp(std::round(value), 2.0, most);
  ui::tooltip(help);
}

void draw_settings(SmoothingSetup& setup) {
  const auto title = [](auto choice) { return title_of(choice); };
  ui::pick("Solver", setup.solver, linalg::sparse_solvers, title);
  ui::tooltip("Of the normal equations. Conjugate gradients (CG) and cuDSS need a GPU.");
  ImGui::BeginDisabled(linalg::is_iterative(setup.solver));
  ui::pick("Reordering", setup.reordering, linalg::reorderings, title);
  ImGui::EndDisabled();
  ui::tooltip("The order in which a direct solver eliminates the unknowns.");
  draw_count("Knots", setup.knots, {16, 65536}, most_knots,
             "A long log, or a move of many waypoints, gets more.");
  draw_count("Iterations", setup.most_iterations, {10, 1000}, 1e6, "The most that are tried.");
  ui::label("Margin");
  if (double millimetres = 1e3 * setup.margin;
      ui::slider("Margin", millimetres, {0, 100}, "%.0f mm"))
    setup.margin = std::clamp(millimetres / 1e3, 0.0, widest_margin);
  ui::tooltip("The clearance that is sought.");
  ui::heading("Weights");
  for (const auto& [name, weight, meaning] : factor_kinds) {
    ui::label(capitalised(name));
    double& value = setup.weights.*weight;
    if (ui::slider(capitalised(name) + " weight", value, {1e-3, 1e3}, "%.4g×",
                   ImGuiSliderFlags_Logarithmic))
      value = std::clamp(value, 0.0, largest_weight);
    ui::tooltip(formatted("{}. Ctrl-click to type 0.", meaning));
  }
}

void draw_buttons(Smoother& smoother) {
  const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  if (ui::primary_button(smoother.is_applied() ? "Applied" : "Apply", smoother.can_apply(), half))
    smoother.apply();
  ui::tooltip("Makes it the move, to play, edit and export. Undo brings the old one back.");
  ImGui::SameLine();
  if (const std::optional<size_t> done = smoother.progress()) {
    if (ui::button(formatted("Stop at {}###Stop", *done).c_str(), true, half)) smoother.stop();
    ui::mark("Stop");
  } else if (ui::button("Smooth again", true, half)) {
    smoother.start_again();
  }
  ui::tooltip("It also starts again by itself after each edit.");
}

void draw_result(const Smoothing& result) {
  if (!result.descent.is_converged) ui::problem(result.why_unconverged());
  for (const Violation& violation : result.after.violations) ui::problem(violation.text);
  if (result.after.violations.empty()) {
    ui::note("Clear, and within the limits.", ui::colour(palette::start));
    ui::mark("Clear");
  }
  const auto fact = [](const char* name, const std::string& value, const char* help) {
    ui::fact(name, value);
    ui::tooltip(help);
  };
  fact("Duration",
       formatted("{:.3g} s, from {:.3g} s", result.after.duration(), result.before.duration()),
       "As the Trajectory tab's method and speed time it.");
  fact("Waypoints", ui::count_text(result.workspace.move.waypoints.size()),
       "The few knots through which the move's spline follows all the others.");
  if (const std::optional<double> stray = result.descent.furthest_stray) {
    fact("Tool strays", ui::millimetres_text(*stray),
         "Its furthest from a waypoint's place, or from the log's.");
  }
  for (const auto* notes : {&result.notes, &result.after.notes}) {
    for (const std::string& note : *notes) ui::note(note);
  }
}

void draw_title(std::string_view title, std::string_view remark) {
  ui::text(title);
  ImGui::SameLine();
  ui::dim_text(remark);
}

void draw_joints(const Workbench& bench, const Smoother::Outcome& outcome) {
  draw_title("Joints", "before (faint) and after");
  std::vector<std::pair<ImVec4, std::vector<double>>> lines;
  std::vector<double> extremes;
  const Tree& tree = bench.robot().tree;
  for (const Smoother::Trace* trace : {&outcome.before, &outcome.after}) {
    std::vector<double> values(trace->tool.size());
    for (const Dial& dial : bench.dials()) {
      const Joint& joint = tree.links[dial.link].joint;
      if (joint.velocity_count() != 1) continue;
      const double scale = shown_unit(bench, Quantity::position, dial.coordinate.is_length).scale;
      for (size_t i = 0; i < values.size(); ++i)
        values[i] = scale * trace->q[i * tree.position_count + joint.q_index];
      ImVec4 ink = ui::series_colour(dial.coordinate.index);
      ink.w = trace == &outcome.before ? 0.35F : 1;
      extremes.insert(extremes.end(), {std::ranges::min(values), std::ranges::max(values)});
      lines.emplace_back(ink, values);
    }
  }
  if (!ui::begin_plot("##joints", ImPlotFlags_NoInputs)) return;
  const ui::Range range = plot_range(extremes);
  ImPlot::SetupAxis(ImAxis_X1, nullptr, ImPlotAxisFlags_NoDecorations);
  ImPlot::SetupAxesLimits(0, 1, range.low, range.high, ImPlotCond_Always);
  for (const auto& [ink, values] : lines) {
    ImPlot::SetNextLineStyle(ink);
    ImPlot::PlotLine("##joint", values.data(), values.size(), 1.0 / (values.size() - 1));
  }
  ImPlot::EndPlot();
  ui::mark("Joints plot");
}

void draw_residuals(const Smoothing& result) {
  draw_title("Squared residuals", "at each iteration");
  const std::vector<Iteration>& history = result.descent.history;
  for (size_t kind = 0; kind < factor_kinds.size(); ++kind) {
    if (kind % 2 == 1) ImGui::SameLine(ui::em(7));
    ui::swatch(ui::series_colour(kind));
    ui::dim_text(capitalised(factor_kinds[kind].name));
  }
  const float width = ImGui::GetContentRegionAvail().x;
  if (!ui::begin_plot("##residuals", ImPlotFlags_NoInputs)) return;
  // What is zero lies along the bottom.
  const double top = 5 * std::max(total_of(history.front().costs), 1.0);
  const double bottom = 1e-4 * std::max(total_of(history.back().costs), 1e-2);
  ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  const double last = std::max<size_t>(history.size() - 1, 10);
  ImPlot::SetupAxesLimits(0, last, bottom / 1.5, top, ImPlotCond_Always);
  ui::set_up_count_ticks(last, width);
  std::vector<double> costs(history.size());
  for (size_t kind = 0; kind < factor_kinds.size(); ++kind) {
    std::ranges::transform(history, costs.begin(),
                           [&](const Iteration& one) { return std::max(one.costs[kind], bottom); });
    ImPlot::SetNextLineStyle(ui::series_colour(kind));
    ImPlot::PlotLine(factor_kinds[kind].name, costs.data(), costs.size());
  }
  ImPlot::EndPlot();
  ui::mark("Residuals plot");
}

void draw_cells(const char* name, const std::vector<bool>& cells, size_t side, float size,
                std::string_view help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto at = [&](size_t row, size_t column) {
    return ImVec2(corner.x + std::round(size * column / side),
                  corner.y + std::round(size * row / side));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, at(side, side), ImGui::GetColorU32(ui::colour(palette::free_space)));
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i]) continue;
    list.AddRectFilled(at(i / side, i % side), at(i / side + 1, i % side + 1),
                       ImGui::GetColorU32(ui::colour(palette::accent)));
  }
  ImGui::Dummy({size, size});
  ui::mark(name);
  ui::tooltip(help);
}

void draw_sparsity(const Sparsity& sparsity) {
  draw_title("Sparsity", "a corner, and all as ordered");
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float size = std::floor(std::max(std::min((room.x - ImGui::GetStyle().ItemSpacing.x) / 2,
                                                  room.y - ImGui::GetTextLineHeightWithSpacing()),
                                         1.F));
  draw_cells("Sparsity corner", sparsity.corner, sparsity.corner_side, size,
             formatted("What is stored of the normal equations' first {} rows and columns.",
                       sparsity.corner_side));
  ImGui::SameLine();
  draw_cells("Sparsity whole", sparsity.whole, sparsity.whole_side, size,
             "The whole matrix, with its unknowns in the order that the solver takes them.");
  ui::fitted_text(formatted("{} rows, {} numbers", ui::count_text(sparsity.rows),
                            ui::count_text(sparsity.stored)));
}

void draw_times(const Smoothing& result) {
  const DescentReport& descent = result.descent;
  draw_title("Time", formatted("on the {}", result.device == Device::cuda ? "GPU" : "CPU"));
  const auto fact = [](const char* name, const std::string& value) {
    ui::fact(name, value, ui::em(4.8F));
  };
  fact("Solver", title_of(descent.solver));
  fact("Knots", ui::count_text(result.knots()));
  fact("In all", ui::time_text(result.seconds));
  fact("Factors", ui::time_text(descent.seconds.factors));
  fact("Assembly", ui::time_text(descent.seconds.assembly));
  fact("Analysis", ui::time_text(descent.seconds.analysis));
  fact("Solves", formatted("{} × {}", descent.solves,
                           ui::time_text(descent.seconds.solves / descent.solves)));
}

}  // namespace

void draw_smoothing_panel(Workbench& bench, Tools& tools) {
  Smoother& smoother = *tools.smoother;
  draw_settings(bench.workspace.smoothing);
  smoother.follow();
  ImGui::Separator();
  draw_buttons(smoother);
  const Smoother::Outcome* outcome = smoother.outcome();
  if (outcome == nullptr) return;
  if (!outcome->result) return ui::problem(outcome->problem);
  // A verdict on an earlier workspace fades.
  ImGui::BeginDisabled(!smoother.is_current());
  draw_result(*outcome->result);
  ImGui::EndDisabled();
}

void draw_smoothing_plots(Workbench& bench, Smoother& smoother) {
  smoother.follow();  // The Robot and Setup tabs leave these plots in view.
  const Smoother::Outcome* outcome = smoother.outcome();
  if (outcome == nullptr || !outcome->result)
    return ui::dim_text(smoother.progress() ? "Smoothing…" : "There is no smoothed path.");
  const Smoothing& result = *outcome->result;
  ui::columns({{1.3F, [&] { draw_joints(bench, *outcome); }},
               {1.3F, [&] { draw_residuals(result); }},
               {1.3F, [&] { draw_sparsity(result.descent.sparsity); }},
               {0.95F, [&] { draw_times(result); }}});
}

void draw_smoothing_marks(const Smoother& smoother, const Projection& projection) {
  const Smoother::Outcome* outcome = smoother.outcome();
  if (outcome == nullptr || !outcome->result) return;
  const Pen pen(projection);
  const auto draw = [&](const Smoother::Trace& trace, ImVec4 ink, float width) {
    const int pieces = trace.tool.size() - 1;
    pen.curve(
        pieces, [&](double share) { return trace.tool[std::lround(share * pieces)]; }, ink, width);
  };
  const bool is_safe = outcome->result->after.violations.empty();
  const ImVec4 ink =
      ui::colour(is_safe ? palette::start : palette::alarm, smoother.is_current() ? 1 : 0.6F);
  draw(outcome->before, before_ink, 0.09F);
  draw(outcome->after, ink, 0.18F);
  const glm::dvec3& middle = outcome->after.tool[outcome->after.tool.size() / 2];
  pen.label(middle, is_safe ? "Smoothed" : "Smoothed, and refused", ink);
  pen.mark("Smoothed path", middle);
}

}  // namespace kinescope
