#pragma once

#include <optional>
#include <string>
#include <string_view>

// Numbers in data files. None of this depends on the locale.

namespace kinescope {

/// In the shortest form that reads back exactly.
void append_number(std::string& text, double value);

/// The same, but always with a point: YAML 1.1 takes `1e-05` for text, and ROS `1` for an integer.
/// What is not finite becomes `null`.
void append_real(std::string& text, double value);

/// "[0.5, 1.0]", which is both JSON and YAML.
template <class ValueAt>
void append_reals(std::string& text, size_t count, const ValueAt& value_at) {
  text += '[';
  for (size_t k = 0; k < count; ++k) {
    if (k > 0) text += ", ";
    append_real(text, value_at(k));
  }
  text += ']';
}

/// A finite number, or NaN for a blank or a word that marks a missing one. Otherwise none.
std::optional<double> parse_reading(std::string_view word);

/// `value`, which `word` was read as, with the digits that a double drops from a large time stamp.
long double precise_stamp(std::string_view word, double value);

/// The double that has the float's shortest digits: 0.6, not 0.6000000238418579.
double widened(float value);

/// With ASCII letters in lower case.
std::string lowered(std::string_view text);

}  // namespace kinescope
