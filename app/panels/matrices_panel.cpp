#include "app/panels/matrices_panel.hpp"

#include <algorithm>

#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/robot/coordinates.hpp"

namespace kinescope {
namespace {

RobotState state_of(const Workbench& bench) {
  if (const Instant* now = bench.simulator.now()) return now->moment->first;
  const auto& [q, v, a, tau, count] = bench.preview().samples();
  const auto row = [&](const Mirror& all) {
    const size_t width = all.host().size() / count;
    const auto first =
        all.host().begin() + width * std::lround(bench.playback.progress() * (count - 1));
    return std::vector(first, first + width);
  };
  return {row(q), row(v), row(a), row(tau)};
}

/// Square cells, and labels for as many as have room.
struct Grid {
  const std::vector<Coordinate>& coordinates;
  float cell;
  float font = std::clamp(0.8F * cell, ui::em(0.68F), ui::em(0.85F));
  size_t label_stride = std::ceil(font / cell);

  void write(glm::vec2 at, float across, ImU32 ink, std::string_view text, float size) const {
    const ImVec2 room = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, text.begin(), text.end());
    ImGui::GetWindowDrawList()->AddText(
        nullptr, size, {std::round(at.x - across * room.x), std::round(at.y - room.y / 2)}, ink,
        text.begin(), text.end());
  }
};

glm::vec2 cursor() { return {ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y}; }

void draw_names(const Grid& grid, float width) {
  ImGui::BeginGroup();
  ui::text("");
  const glm::vec2 corner = cursor();
  for (size_t k = 0; k < grid.coordinates.size(); k += grid.label_stride) {
    grid.write(corner + glm::vec2(width, (k + 0.5F) * grid.cell), 1,
               ImGui::GetColorU32(ImGuiCol_TextDisabled),
               formatted("{}  {}", grid.coordinates[k].name, k + 1), grid.font);
  }
  ImGui::Dummy({width, 1});
  ImGui::EndGroup();
}

void draw_map(const Grid& grid, const char* title, const char* help,
              const std::vector<double>& values) {
  const size_t n = grid.coordinates.size();
  const double largest =
      std::abs(std::ranges::max(values, {}, [](double x) { return std::abs(x); }));
  ImGui::SameLine();
  ImGui::BeginChild(title, {n * grid.cell, 0}, 0, ImGuiWindowFlags_NoScrollbar);
  ui::text(title);
  ui::tooltip(help);
  ImGui::SameLine();
  ui::dim_text(formatted("±{:.3g}", largest));
  const glm::vec2 corner = cursor();
  const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  for (size_t k = 0; k < values.size(); ++k) {
    // The cube root keeps a wrist's small entries visible beside a shoulder's.
    const float strength = std::cbrt(std::abs(values[k]) / std::max(largest, 1e-3));
    const glm::vec4 ink = glm::mix(glm::vec4(0.15F, 0.165F, 0.2F, 1),
                                   values[k] < 0 ? palette::accent : palette::goal, strength);
    const glm::vec2 low = corner + grid.cell * glm::vec2(k % n, k / n);
    const glm::vec2 high = low + (grid.cell > 6 ? grid.cell - 1 : grid.cell);
    ImGui::GetWindowDrawList()->AddRectFilled({low.x, low.y}, {high.x, high.y},
                                              ImGui::GetColorU32(ui::colour(ink)));
    if (grid.cell < ui::em(1.7F) || std::abs(values[k]) < 0.005) continue;
    const int decimals = std::abs(values[k]) < 0.995 ? 2 : std::abs(values[k]) < 9.95 ? 1 : 0;
    grid.write((low + high) / 2.F, 0.5F,
               strength > 0.6F ? IM_COL32_BLACK : ImGui::GetColorU32(ImGuiCol_Text),
               formatted("{:.{}f}", values[k], decimals), std::min(0.36F * grid.cell, grid.font));
  }
  for (size_t k = 0; k < n; k += static_cast<size_t>(std::ceil(1.5F * grid.font / grid.cell))) {
    grid.write(corner + glm::vec2((k + 0.5F) * grid.cell, n * grid.cell + 0.6F * grid.font), 0.5F,
               dim, std::to_string(k + 1), grid.font);
  }
  ImGui::InvisibleButton("map", {n * grid.cell, n * grid.cell});
  ui::mark(formatted("{} matrix", title));
  if (ImGui::IsItemHovered()) {
    const ImVec2 mouse = ImGui::GetMousePos();
    const glm::uvec2 at =
        glm::clamp((glm::vec2(mouse.x, mouse.y) - corner) / grid.cell, 0.F, n - 1.F);
    ImGui::SetTooltip("%.5g\nRow: %s\nColumn: %s", values[at.y * n + at.x],
                      grid.coordinates[at.y].name.c_str(), grid.coordinates[at.x].name.c_str());
  }
  ImGui::EndChild();
}

}  // namespace

void MatricesPanel::draw(const Workbench& bench) {
  const Tree& tree = bench.robot().tree;
  const size_t n = tree.velocity_count;
  if (!bench.robot().has_inertia) return ui::dim_text("The model has no inertias that move.");
  if (n > most_freedoms)
    return ui::dim_text(
        formatted("Matrices are shown for up to {} degrees of freedom.", most_freedoms));
  const RobotState state = state_of(bench);
  const bool is_edited =
      std::exchange(revision_, bench.preview().revision()) != bench.preview().revision();
  if (std::exchange(state_, state) != state || is_edited) {
    const Instant* now = bench.simulator.now();
    matrices_ = joint_matrices(
        now != nullptr ? now->moment->scenario->tree : bench.workspace.tree(), state);
  }

  const std::vector<Coordinate> coordinates = velocity_coordinates(tree, tree.independent_joints());
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float names = std::min(ui::em(10.5F), room.x / 5);
  const float side =
      std::min((room.x - names) / 4 - ImGui::GetStyle().ItemSpacing.x, room.y - ui::em(2.6F));
  const Grid grid{coordinates, std::max(side / n >= 6 ? std::floor(side / n) : side / n, 0.5F)};
  draw_names(grid, names);
  draw_map(grid, "Mass", "M. Orange is positive and blue negative, in SI units.", matrices_.mass);
  draw_map(grid, "Coriolis", "C, for which C v is the Coriolis and centrifugal torque.",
           matrices_.coriolis);
  draw_map(grid, "dτ/dq",
           "How the inverse dynamics' torque (row) changes with a position (column).",
           matrices_.torque_by_position);
  draw_map(grid, "dτ/dv", "How it changes with a velocity.", matrices_.torque_by_velocity);
}

}  // namespace kinescope
