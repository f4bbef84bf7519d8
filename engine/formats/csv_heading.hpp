#pragma once

#include "engine/formats/name_index.hpp"
#include "engine/formats/readings.hpp"

// What the words at the top of a CSV file's columns mean.

namespace kinescope::formats {

/// A heading, parted from a unit in brackets at its end.
struct Label {
  std::string_view name;
  std::string_view unit{};
};

Label label_of(std::string_view heading);

struct TimeColumn {
  size_t column = 0;
  std::string unit;
};

std::optional<TimeColumn> find_time_column(std::span<const std::string> heading);

/// How many of a unit of time make a second. No unit is the second.
std::optional<double> count_in_a_second(std::string_view unit);

/// What a joint's unit is in SI, with angles in radians. No unit is SI. None for an angle's unit on
/// a length, and the reverse.
std::optional<double> si_value_of(std::string_view unit, bool is_length);

struct JointColumn {
  Field field = position;
  std::optional<int> index;  ///< Into its row. None for a fixed joint, or a follower.
  std::string_view unit{};
};

/// Reads "NAME/position", "/topic/NAME/position", "NAME_position (deg)", "NAME" and the like,
/// and "wrench/fx".
class JointHeadings {
 public:
  explicit JointHeadings(const Incoming& in);

  std::optional<JointColumn> find(std::string_view heading) const;

 private:
  std::optional<JointColumn> find_label(const Label& label) const;
  std::optional<JointColumn> find_name(const Label& label, Field field) const;

  Field bare_;
  std::array<NameIndex, 5> names_;  ///< By field.
};

}  // namespace kinescope::formats
