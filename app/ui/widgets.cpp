#include "app/ui/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "app/view/palette.hpp"

namespace kinescope::ui {
namespace {

bool marked(std::string_view name, bool result) {
  mark(name);
  return result;
}

/// Runs a control that edits a copy, and keeps the copy only if it is a number.
template <class Control>
bool edit_number(std::string_view name, double& value, Range range, Control control) {
  double edited = value;
  ImGui::PushID(name.begin(), name.end());
  const bool is_edited = control(&edited) && !std::isnan(edited);
  ImGui::PopID();
  if (is_edited) value = std::clamp(edited, range.low, range.high);
  return marked(name, is_edited);
}

/// ImGui would also break a line after a point or a comma, in the middle of a number. This also
/// keeps a number with its unit.
std::string broken_at_spaces(std::string_view words, float room) {
  std::string broken(words);
  size_t line = 0, gap = 0;
  for (size_t end = 0; end <= words.size(); ++end) {
    if (end < words.size() && words[end] != ' ' && words[end] != '\n') continue;
    if (gap > line && ImGui::CalcTextSize(words.data() + line, words.data() + end).x > room) {
      broken[gap] = '\n';
      line = gap + 1;
    }
    if (end == 0 || std::isdigit(static_cast<unsigned char>(words[end - 1])) == 0) gap = end;
    if (end < words.size() && words[end] == '\n') line = end + 1;
  }
  return broken;
}

bool matches(const std::string& option, const std::string& sought) {
  return sought.empty() || strcasestr(option.c_str(), sought.c_str()) != nullptr;
}

/// Returns the one that is clicked.
std::optional<int> list_options(std::span<const std::string> options, int current,
                                const std::string& sought) {
  std::optional<int> chosen;
  for (int i = 0; i < std::ssize(options); ++i) {
    if (!matches(options[i], sought)) continue;
    ImGui::PushID(i);
    if (selectable(options[i], i == current)) chosen = i;
    if (i == current && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
    ImGui::PopID();
  }
  return chosen;
}

/// A long list, under a field that narrows it. Enter takes the shortest that is left.
std::optional<int> search_options(std::span<const std::string> options, int current) {
  static std::string sought;  // One list is open at a time.
  if (ImGui::IsWindowAppearing()) {
    sought.clear();
    ImGui::SetKeyboardFocusHere();
  }
  float width = em(10);
  for (const std::string& option : options)
    width = std::max(width, ImGui::CalcTextSize(option.c_str()).x + em(1.2F));
  width = std::max(width, ImGui::GetContentRegionAvail().x);
  ImGui::SetNextItemWidth(width);
  const bool is_entered = ImGui::InputTextWithHint("##sought", "Type to search", &sought,
                                                   ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::BeginChild("options", {width, 16.5F * ImGui::GetTextLineHeightWithSpacing()});
  std::optional<int> chosen = list_options(options, current, sought);
  ImGui::EndChild();
  for (int i = 0; is_entered && !sought.empty() && i < std::ssize(options); ++i) {
    if (matches(options[i], sought) && (!chosen || options[i].size() < options[*chosen].size()))
      chosen = i;
  }
  return chosen;
}

}  // namespace

void mark(std::string_view name) {
  if (!ImGui::IsItemVisible()) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  mark(name, {{low.x, low.y}, {high.x, high.y}});
}

void mark(std::string_view name, const Area& area) {
  (*static_cast<Landmarks*>(ImGui::GetIO().UserData))[std::string(name)] = area;
}

bool key_pressed(ImGuiKey key, ImGuiKeyChord modifiers, bool repeats) {
  return !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && !ImGui::IsAnyItemActive() &&
         ImGui::GetIO().KeyMods == modifiers && ImGui::IsKeyPressed(key, repeats);
}

void text(std::string_view words) {
  const float wrap = ImGui::GetCurrentWindow()->DC.TextWrapPos;
  if (wrap < 0) return ImGui::TextUnformatted(words.begin(), words.end());
  const std::string broken =
      broken_at_spaces(words, ImGui::CalcWrapWidthForPos(ImGui::GetCursorScreenPos(), wrap));
  ImGui::TextUnformatted(broken.data(), broken.data() + broken.size());
}

void dim_text(std::string_view words) {
  coloured_text(ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), words);
}

void coloured_text(ImVec4 colour, std::string_view words) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  text(words);
  ImGui::PopStyleColor();
}

void fitted_text(std::string_view words) {
  const float room = ImGui::GetContentRegionAvail().x;
  const auto width = [](std::string_view part) {
    return ImGui::CalcTextSize(part.begin(), part.end()).x;
  };
  if (width(words) <= room) return text(words);
  // Names in one robot share their beginnings, so the end is the part to keep.
  std::string_view end = words;
  while (!end.empty() && width(end) + width("…") > room) {
    end.remove_prefix(std::max(1, ImTextCountUtf8BytesFromChar(end.begin(), end.end())));
  }
  text(std::string("…").append(end));
  tooltip(words);
}

void note(std::string_view words, std::optional<ImVec4> colour) {
  ImGui::PushTextWrapPos();
  colour ? coloured_text(*colour, words) : dim_text(words);
  ImGui::PopTextWrapPos();
}

void problem(std::string_view words) {
  note(words, colour(palette::alarm));
  mark("Problem");
}

void heading(const char* words) {
  ImGui::PushFont(heading_font(), 0);
  ImGui::SeparatorText(words);
  ImGui::PopFont();
}

void tooltip(std::string_view words) {
  // It would follow a drag, and cover what is being typed.
  const bool is_in_the_way = ImGui::IsAnyMouseDown() || ImGui::IsItemActive();
  if (words.empty() || is_in_the_way || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(26));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void label(std::string_view words, float width) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  dim_text(words);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + width);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void cell_label(std::string_view words) {
  ImGui::TableNextColumn();
  label(words);
}

void swatch(ImVec4 colour) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float middle = corner.y + ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset + em(0.53F);
  ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + em(0.3F), middle}, em(0.27F),
                                              ImGui::GetColorU32(colour));
  ImGui::Dummy({em(0.6F), 0});
  ImGui::SameLine(0, em(0.35F));
}

bool button(const char* name, bool enabled, float width) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = marked(name, ImGui::Button(name, {width, 0}));
  ImGui::EndDisabled();
  return pressed;
}

bool primary_button(const char* name, bool enabled, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, colour(palette::accent, 0.5F));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour(palette::accent, 0.65F));
  const bool pressed = button(name, enabled, width);
  ImGui::PopStyleColor(2);
  return pressed;
}

bool checkbox(const char* name, bool& value) { return marked(name, ImGui::Checkbox(name, &value)); }

bool radio_button(const char* name, bool selected, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = marked(name, ImGui::RadioButton(name, selected));
  ImGui::EndDisabled();
  return pressed;
}

bool selectable(std::string_view name, bool selected, ImGuiSelectableFlags flags) {
  ImVec2 corner = ImGui::GetCursorScreenPos();
  corner.y += ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset;
  const ImVec2 size = ImGui::CalcTextSize(name.begin(), name.end());
  ImGui::PushID(name.begin(), name.end());
  const bool pressed = ImGui::Selectable(
      "", selected, flags | ImGuiSelectableFlags{ImGuiSelectableFlags_SpanAvailWidth}, {size.x, 0});
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), name.begin(),
                                      name.end());
  return marked(name, pressed);
}

bool begin_menu(const char* name, bool enabled) {
  const bool is_open = ImGui::BeginMenu(name, enabled);
  if (!is_open) mark(name);
  return is_open;
}

bool menu_item(const char* name, const char* shortcut, bool enabled) {
  return marked(name, ImGui::MenuItem(name, shortcut, false, enabled));
}

void menu_toggle(const char* name, bool& value) {
  ImGui::MenuItem(name, nullptr, &value);
  mark(name);
}

bool begin_tab(const char* name, bool bring_forward) {
  return marked(
      name, ImGui::BeginTabItem(name, nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0));
}

ButtonRow::ButtonRow(int count)
    : count_(count),
      width_(std::floor(
          (ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemInnerSpacing.x) /
          count)) {}

bool ButtonRow::button(const char* name, bool enabled, std::string_view help) {
  if (drawn_++ % count_ > 0) ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  const bool pressed = ui::button(name, enabled, width_);
  tooltip(help);
  return pressed;
}

void list(const char* name, int count, std::optional<int> selected, int rows_after,
          const std::function<void(int)>& draw_row) {
  const float row = ImGui::GetTextLineHeightWithSpacing();
  const float rows = std::min<float>(
      count, std::max(std::floor(ImGui::GetContentRegionAvail().y / row) - rows_after, 3.F) + 0.5F);
  ImGui::BeginChild(name, {0, rows * row});
  int& shown = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown row"), -1);
  if (const int place = selected.value_or(-1); std::exchange(shown, place) != place && selected)
    ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), (place + 1 - rows) * row, place * row));

  ImGuiListClipper clipper;
  for (clipper.Begin(count, row); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) draw_row(i);
  }
  ImGui::EndChild();
}

bool choice(const char* name, int& index, std::span<const std::string> options) {
  constexpr size_t most_unsearched = 20;
  std::optional<int> chosen;
  ImGui::PushID(name);
  if (ImGui::BeginCombo(
          "", nullptr,
          ImGuiComboFlags_HeightLargest | ImGuiComboFlags{ImGuiComboFlags_CustomPreview})) {
    chosen = options.size() > most_unsearched ? search_options(options, index)
                                              : list_options(options, index, {});
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  index = chosen.value_or(index);
  mark(name);
  if (ImGui::BeginComboPreview()) {
    const ImGuiLastItemData whole = ImGui::GetCurrentContext()->LastItemData;
    text(options[index]);
    ImGui::GetCurrentContext()->LastItemData = whole;  // A tooltip is for more than the text.
    ImGui::EndComboPreview();
    // The preview leaves its height to the next line, where a separator would take it.
    ImGui::GetCurrentWindow()->DC.CurrLineSize = {};
  }
  ImGui::PopID();
  return chosen.has_value();
}

void fact(std::string_view name, std::string_view value, float width) {
  dim_text(name);
  ImGui::SameLine(width);
  fitted_text(value);
}

void columns(std::initializer_list<Column> all) {
  const float gap = em(1.2F);
  const float room = ImGui::GetContentRegionAvail().x - gap * (all.size() - 1);
  float total = 0;
  for (const Column& column : all) total += column.weight;
  ImGuiID id = 0;
  for (const Column& column : all) {
    if (id > 0) ImGui::SameLine(0, gap);
    ImGui::BeginChild(ImGui::GetID(++id),
                      {std::max(std::floor(room * column.weight / total), 1.F), 0});
    column.draw();
    ImGui::EndChild();
  }
}

bool slider(std::string_view name, double& value, Range range, const char* format,
            ImGuiSliderFlags flags) {
  constexpr double largest = 1e6;
  return edit_number(name, value, {-largest, largest}, [&](double* edited) {
    return ImGui::SliderScalar("", ImGuiDataType_Double, edited, &range.low, &range.high, format,
                               flags | ImGuiSliderFlags_NoRoundToFormat);
  });
}

bool number(std::string_view name, double& value, Range range, float step, const char* format) {
  return edit_number(name, value, range, [&](double* edited) {
    return ImGui::DragScalar("", ImGuiDataType_Double, edited, step, &range.low, &range.high,
                             format);
  });
}

bool vector(const char* name, glm::dvec3& values, double scale, const char* format, double step) {
  constexpr double largest = 1e6;
  ImGui::BeginGroup();  // So that one tooltip serves all three.
  label(name, em(5));
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x - 2 * gap) / 3;
  bool is_edited = false;
  for (int k = 0; k < 3; ++k) {
    if (k > 0) ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(width);
    double value = scale * values[k];
    if (!number(
            std::string(name) + ' ' + "xyz" [k], value, { -largest, largest }, step * scale,
            format))
      continue;
    values[k] = value / scale;
    is_edited = true;
  }
  ImGui::EndGroup();
  return is_edited;
}

float splitter(const char* name, bool is_upright) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float thickness = std::round(em(0.35F));
  ImGui::InvisibleButton(name, is_upright ? ImVec2(thickness, std::max(room.y, 1.F))
                                          : ImVec2(std::max(room.x, 1.F), thickness));
  mark(name);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return 0;
  ImGui::SetMouseCursor(is_upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(ImGuiCol_Header));
  const ImVec2 drag = ImGui::GetIO().MouseDelta;
  return !ImGui::IsItemActive() ? 0 : is_upright ? drag.x : drag.y;
}

}  // namespace kinescope::ui
