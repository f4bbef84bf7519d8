#include <implot.h>
#include <implot_internal.h>

#include "app/panels/collision_panel.hpp"
#include "app/panels/gizmo.hpp"
#include "app/view/palette.hpp"
#include "engine/collision/world_of.hpp"

namespace kinescope {
namespace {

constexpr glm::vec4 checked_colour{0.25F, 0.45F, 0.68F, 1};
constexpr glm::vec4 allowed_colour{0.19F, 0.21F, 0.26F, 1};

/// A row for each carried part, and a column for every part.
class Matrix {
 public:
  Matrix(const Workbench& bench, Inspector& inspector)
      : bench_(bench), inspector_(inspector), world_(*inspector.situation()->world) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float names = std::min(ui::em(9), room.x / 3);
    cell_ = std::floor(std::clamp(
        std::min((room.y - ui::em(1)) / world_.carried, (room.x - names) / world_.parts.size()),
        ui::em(0.8F), ui::em(1.5F)));
    font_ = std::clamp(0.85F * cell_, ui::em(0.72F), ui::em(0.85F));
    const glm::vec2 margin = glm::round(glm::vec2(names, font_));
    corner_ = vector_of(ImGui::GetCursorScreenPos()) + margin;
    const glm::vec2 size = margin + cell_ * glm::vec2(counts());
    ImGui::InvisibleButton("matrix", {size.x, size.y});
  }

  void draw() const {
    const glm::ivec2 first = glm::max(cell_at(list_.GetClipRectMin()), 0);
    const glm::ivec2 end = glm::min(cell_at(list_.GetClipRectMax()) + 1, counts());
    for (int row = first.y; row < end.y; ++row) {
      write(low_of({0, row}) + glm::vec2(-ui::em(0.3F), cell_ / 2), 1,
            formatted("{}  {}", world_.parts[row].name, row + 1));
      for (int column = first.x; column < end.x; ++column) draw_cell({column, row});
    }
    const int stride = std::ceil((world_.parts.size() < 100 ? 1.4F : 2) * font_ / cell_);
    for (int column = first.x; column < end.x; ++column) {
      if (column % stride == 0)
        write(low_of({column, 0}) + glm::vec2(cell_, -font_) / 2.F, 0.5F,
              std::to_string(column + 1));
    }
    for (int column = std::max(first.x, counts().y); column < end.x; ++column)
      name_obstacle(column, end.y);
    if (world_.parts.size() == world_.carried) return;
    // Obstacles lie beyond this line.
    const glm::vec2 top = low_of({world_.carried, 0});
    list_.AddRectFilled({top.x - 1, top.y - font_}, {top.x, top.y + cell_ * world_.carried},
                        ImGui::GetColorU32(ImGuiCol_Text));
  }

  void handle_mouse() const {
    const glm::ivec2 at = cell_at(ImGui::GetMousePos());
    if (!ImGui::IsItemHovered() || at.x < 0 || at.x >= counts().x || at.y >= counts().y) return;
    const Part& column = world_.parts[at.x];
    if (at.y < 0 || at.x == at.y) return ImGui::SetTooltip("%s", column.name.c_str());
    const Part& row = world_.parts[at.y];
    const std::string reason = why_allowed(bench_.robot(), bench_.shown_scene(), row, column);
    const std::string state = is_rigid(at)     ? "Neither can move against the other."
                              : reason.empty() ? "Checked. Click to let them touch."
                                               : "May touch: " + reason + ". Click to check them.";
    ImGui::SetTooltip("%s, %s\n%s", row.name.c_str(), column.name.c_str(), state.c_str());
    if (ImGui::IsItemClicked() && !is_rigid(at)) inspector_.toggle_pair(at.y, at.x);
  }

 private:
  glm::ivec2 counts() const { return {world_.parts.size(), world_.carried}; }
  glm::ivec2 cell_at(ImVec2 point) const {
    return glm::floor(glm::clamp((vector_of(point) - corner_) / cell_, -1.F, 1e8F));
  }
  glm::vec2 low_of(glm::ivec2 at) const { return corner_ + cell_ * glm::vec2(at); }
  bool is_rigid(glm::ivec2 at) const {
    return at.x == at.y || are_rigid(bench_.robot().tree, world_.parts[at.y], world_.parts[at.x]);
  }

  void write(glm::vec2 at, float across, std::string_view text) const {
    const ImVec2 size =
        ImGui::GetFont()->CalcTextSizeA(font_, FLT_MAX, 0, text.begin(), text.end());
    list_.AddText(nullptr, font_,
                  {std::round(at.x - across * size.x), std::round(at.y - size.y / 2)},
                  ImGui::GetColorU32(ImGuiCol_TextDisabled), text.begin(), text.end());
  }

  /// Up its column, from the foot of what is in view.
  void name_obstacle(int column, int end_row) const {
    const glm::vec2 foot = low_of({column, end_row});
    list_.PushClipRect({foot.x, corner_.y}, {foot.x + cell_ + 1, foot.y}, true);
    ImGui::PushFont(nullptr, font_ / ImGui::GetStyle().FontScaleDpi);
    ImPlot::AddTextVertical(&list_,
                            {std::round(foot.x + (cell_ - 1 - font_) / 2),
                             std::min(foot.y, list_.GetClipRectMax().y) - ui::em(0.3F)},
                            ImGui::GetColorU32(ImGuiCol_Text), world_.parts[column].name.c_str());
    ImGui::PopFont();
    list_.PopClipRect();
  }

  void draw_cell(glm::ivec2 at) const {
    if (is_rigid(at)) return;
    const std::vector<PartPair>& contacts = inspector_.proximity()->contacts();
    const bool touches = std::ranges::any_of(contacts, [&](const PartPair& pair) {
      return std::minmax(pair[0], pair[1]) == std::minmax(at.x, at.y);
    });
    const glm::vec4 ink = touches                     ? palette::alarm
                          : world_.checks(at.y, at.x) ? checked_colour
                                                      : allowed_colour;
    const glm::vec2 low = low_of(at);
    const glm::vec2 high = low + (cell_ - 1);
    list_.AddRectFilled({low.x, low.y}, {high.x, high.y}, ImGui::GetColorU32(ui::colour(ink)));
    const std::string& row = world_.parts[at.y].name;
    const std::string& column = world_.parts[at.x].name;
    ui::mark(row + " with " + column, {low, high});
    if (!bench_.workspace.scene.allowed.contains(name_pair(row, column))) return;
    const glm::vec2 inset((cell_ - 1) / 3);
    list_.AddRectFilled({low.x + inset.x, low.y + inset.y}, {high.x - inset.x, high.y - inset.y},
                        ImGui::GetColorU32(ui::colour(palette::goal)));
  }

  const Workbench& bench_;
  Inspector& inspector_;
  const World& world_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  float cell_;
  float font_;
  glm::vec2 corner_;
};

}  // namespace

void draw_pair_matrix(const Workbench& bench, Inspector& inspector) {
  ui::text("Pairs");
  ui::tooltip("Click a square to change it. The columns past the line are obstacles.");
  for (const auto& [name, colour] : {std::pair{"Checked", checked_colour},
                                     {"May touch", allowed_colour},
                                     {"Collides", palette::alarm},
                                     {"Set in the scene", palette::goal}}) {
    ImGui::SameLine(0, ui::em(0.8F));
    ui::swatch(ui::colour(colour));
    ui::dim_text(name);
  }
  if (inspector.situation()->world->carried == 0) return ui::note("The robot has no shapes.");
  if (ImGui::BeginChild("pairs", {}, 0, ImGuiWindowFlags_HorizontalScrollbar)) {
    const Matrix matrix(bench, inspector);
    matrix.draw();
    matrix.handle_mouse();
  }
  ImGui::EndChild();
}

}  // namespace kinescope
