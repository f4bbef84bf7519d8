#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/ui/theme.hpp"

// ImGui's controls, made to record where they are, and to show users' text as it is: ImGui reads
// "##" in a label and "%" in a format.
namespace kinescope::ui {

struct Area {
  glm::vec2 low;
  glm::vec2 high;
};

/// The last frame's controls by name, for driving the interface from a program.
using Landmarks = std::map<std::string, Area, std::less<>>;

/// Records the last item in the landmarks that ImGuiIO::UserData points to.
void mark(std::string_view name);
/// The same for something that is drawn, and is no item.
void mark(std::string_view name, const Area& area);

/// Whether a shortcut was pressed while no field, menu or dialog has the keyboard.
bool key_pressed(ImGuiKey key, ImGuiKeyChord modifiers = 0, bool repeats = false);

void text(std::string_view words);
void dim_text(std::string_view words);
void coloured_text(ImVec4 colour, std::string_view words);
/// Cut short with an ellipsis if it is wider than the room left, and then whole in a tooltip.
void fitted_text(std::string_view words);
/// Wrapped, and dim unless a colour is given.
void note(std::string_view words, std::optional<ImVec4> colour = {});
/// A note in the alarm's colour, whose landmark is "Problem".
void problem(std::string_view words);
void heading(const char* words);
/// For the last item.
void tooltip(std::string_view words);
/// The room for a label, where a panel has no reason for another.
inline float label_width() { return em(5.8F); }
/// Starts a row whose control fills the width after the label.
void label(std::string_view words, float width = label_width());
/// The same, in a table's next cell.
void cell_label(std::string_view words);
void swatch(ImVec4 colour);

bool button(const char* name, bool enabled = true, float width = 0);
bool primary_button(const char* name, bool enabled = true, float width = 0);
bool checkbox(const char* name, bool& value);
bool radio_button(const char* name, bool selected, bool enabled = true);
bool selectable(std::string_view name, bool selected = false, ImGuiSelectableFlags flags = 0);
bool begin_menu(const char* name, bool enabled = true);
bool menu_item(const char* name, const char* shortcut = nullptr, bool enabled = true);
void menu_toggle(const char* name, bool& value);
bool begin_tab(const char* name, bool bring_forward);

/// Buttons of equal widths, so many to a row.
class ButtonRow {
 public:
  explicit ButtonRow(int count);
  bool button(const char* name, bool enabled = true, std::string_view help = "");

 private:
  int count_;
  int drawn_ = 0;
  float width_;
};

/// Rows of text that scroll if they would leave less than `rows_after` rows of room. One that has
/// just been selected scrolls into view.
void list(const char* name, int count, std::optional<int> selected, int rows_after,
          const std::function<void(int)>& draw_row);

/// A drop-down list. True if the user chose.
bool choice(const char* name, int& index, std::span<const std::string> options);

/// A labelled drop-down list of values.
template <class Value, class Values, class TextOf>
bool pick(const char* name, Value& value, const Values& values, TextOf text_of) {
  std::vector<std::string> texts;
  int index = 0;
  for (const Value& option : values) {
    if (option == value) index = texts.size();
    texts.emplace_back(text_of(option));
  }
  label(name);
  const bool is_chosen = choice(name, index, texts);
  if (is_chosen) value = *std::next(std::begin(values), index);
  return is_chosen;
}

/// A name, and a value after it.
void fact(std::string_view name, std::string_view value, float width = label_width());

/// Side-by-side scrolling areas, whose widths are in proportion to their weights.
struct Column {
  float weight;
  std::function<void()> draw;
};
void columns(std::initializer_list<Column> all);

struct Range {
  double low;
  double high;
};

/// Ctrl-click types a number, which may lie outside the range but is always finite.
bool slider(std::string_view name, double& value, Range range, const char* format,
            ImGuiSliderFlags flags = 0);
/// A number to drag or type, kept in the range.
bool number(std::string_view name, double& value, Range range, float step, const char* format);

/// A labelled row of three numbers, each shown multiplied by `scale`. A drag goes by `step` a
/// pixel.
bool vector(const char* name, glm::dvec3& values, double scale, const char* format,
            double step = 0.005);

/// A bar between two panels. Returns how far it has been dragged since the last frame.
float splitter(const char* name, bool is_upright);

}  // namespace kinescope::ui
