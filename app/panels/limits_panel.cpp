
#include "app/panels/panels.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/motion/ground_rules.hpp"

namespace kinescope {
namespace {

constexpr double largest_limit = 1e9;

/// The first two kinds are both of position.
Quantity quantity_of(int kind) { return static_cast<Quantity>(std::max(kind - 1, 0)); }

void draw_limit(Workbench& bench, const Dial& dial, const Limits& given, int kind) {
  const auto& [name, member] = limit_kinds[kind];
  const auto& [index, joint_name, is_length] = dial.coordinate;
  auto& edits = bench.workspace.setup.limits;
  const std::pair place(index, kind);
  const Unit unit = shown_unit(bench, quantity_of(kind), is_length);
  const double limit = with_defaults(given, is_length).*member;

  // A limit that is absent starts from a handy number.
  double value = std::isfinite(limit) ? limit : kind == 0 ? dial.low : kind == 1 ? dial.high : 100;
  const ui::Range range =
      kind == 0   ? ui::Range{-largest_limit, std::min(given.upper, largest_limit)}
      : kind == 1 ? ui::Range{std::max(given.lower, -largest_limit), largest_limit}
                  : ui::Range{1e-4, largest_limit};
  const float step = kind < 2 ? (is_length ? 0.001 : 0.005) : 0.005 * value;
  const bool is_edited = edits.contains(place);
  ImGui::PushStyleColor(ImGuiCol_Text, is_edited
                                           ? ui::colour(palette::goal)
                                           : ImGui::GetStyleColorVec4(std::isinf(given.*member)
                                                                          ? ImGuiCol_TextDisabled
                                                                          : ImGuiCol_Text));
  ImGui::SetNextItemWidth(-FLT_MIN);
  value *= unit.scale;
  const std::string label = formatted("{} {}", joint_name, name);
  if (ui::number(label, value, {unit.scale * range.low, unit.scale * range.high}, unit.scale * step,
                 std::isinf(limit)
                     ? "none"
                     : ((unit.name.starts_with("°") ? "%.5g" : "%.5g ") + unit.name).c_str()))
    edits[place] = std::clamp(value / unit.scale, range.low, range.high);
  ImGui::PopStyleColor();
  ui::tooltip(is_edited                   ? "Edited. Right-click to restore it."
              : std::isinf(limit)         ? "No file gives one. Drag or Ctrl-click to set it."
              : std::isinf(given.*member) ? "A cautious default, as no file gives one."
                                          : "From the robot's files.");
  if (!ImGui::IsItemClicked(ImGuiMouseButton_Right)) return;
  edits.erase(place);
  // The other end of the range may have been moved past this one.
  if (const Limits now = bench.workspace.limits()[index]; now.lower > now.upper)
    edits.erase({index, 1 - kind});
}

}  // namespace

void draw_limits_panel(Workbench& bench) {
  if (!ImGui::BeginTable("limits", 1 + limit_kinds.size(),
                         ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame))
    return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1.5F);
  ImGui::TableNextColumn();
  auto& edits = bench.workspace.setup.limits;
  if (ui::button("Restore all", !edits.empty())) edits.clear();
  ui::tooltip("Drop every edit, and go back to the limits in the robot's files.");
  ui::tooltip("Go back to the limits of the robot's files.");
  for (const LimitKind& kind : limit_kinds) {
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ui::dim_text(kind.member == &Limits::effort ? "Torque" : capitalised(kind.name));
  }
  const Tree& tree = bench.robot().tree;
  const std::vector<Limits> limits = bench.workspace.limits();
  for (const Dial& dial : dials_of(tree, limits, tree.independent_joints())) {
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ui::swatch(ui::series_colour(dial.coordinate.index));
    ui::fitted_text(dial.coordinate.name);
    const bool has_stops = tree.links[dial.link].joint.velocity_count() == 1;
    for (int kind = 0; kind < std::ssize(limit_kinds); ++kind) {
      ImGui::TableNextColumn();
      if (kind >= 2 || has_stops) draw_limit(bench, dial, limits[dial.coordinate.index], kind);
    }
  }
  ImGui::EndTable();
}

}  // namespace kinescope
