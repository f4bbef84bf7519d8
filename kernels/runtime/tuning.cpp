#include "kernels/runtime/tuning.hpp"

#include <numeric>

#include "kernels/runtime/formatted.hpp"

namespace kinescope {

std::string Knob::text_of(int value) const {
  return value >= 0 && value < std::ssize(words) ? words[value] : std::to_string(value);
}

Knob block_x_knob(std::vector<int> values) {
  return {"block_x", &Tuning::block_x, std::move(values)};
}

Knob items_knob(std::vector<int> values) { return {"items", &Tuning::items, std::move(values)}; }

Knob grid_knob() { return {"grid", &Tuning::grid, {0, 2, 4, 8, 16, 32}, {"full"}}; }

Knob registers_knob(std::vector<int> values) {
  return {"registers", &Tuning::registers, std::move(values), {"any"}};
}

Knob variant_knob(std::vector<std::string> words) {
  std::vector<int> values(words.size());
  std::iota(values.begin(), values.end(), 0);
  return {"variant", &Tuning::variant, std::move(values), std::move(words)};
}

Knob threads_knob(int most) {
  Knob knob{"threads", &Tuning::threads};
  for (int count = 1; count < most; count *= 2) knob.values.push_back(count);
  knob.values.push_back(most);
  return knob;
}

std::string tuning_text(const Tuning& tuning, std::span<const Knob> knobs) {
  std::string text;
  for (const Knob& knob : knobs) {
    text +=
        formatted("{}{}={}", text.empty() ? "" : ",", knob.name, knob.text_of(tuning.*knob.member));
  }
  return text;
}

}  // namespace kinescope
