#include "engine/formats/csv_heading.hpp"

#include <algorithm>
#include <numbers>

#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"

namespace kinescope::formats {
namespace {

constexpr int no_coordinate = -1;
/// What may stand between the parts of a heading.
constexpr std::string_view marks = "/_.- ";

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ","), lowered(word)) > 0;
}

}  // namespace

Label label_of(std::string_view heading) {
  const size_t opening = heading.find_last_of("([");
  if (opening == std::string_view::npos || !(heading.ends_with(')') || heading.ends_with(']')))
    return {heading};
  return {trim(heading.substr(0, opening)),
          trim(heading.substr(opening + 1, heading.size() - opening - 2))};
}

std::optional<TimeColumn> find_time_column(std::span<const std::string> heading) {
  // The second is PlotJuggler's.
  for (const std::string_view usual : split("time __time time_from_start timestamp stamp t")) {
    for (size_t k = 0; k < heading.size(); ++k) {
      const auto [name, unit] = label_of(heading[k]);
      if (lowered(name) == usual) return TimeColumn{k, std::string(unit)};
      const size_t mark = name.find_last_of("_/ ");
      if (mark < name.size() && lowered(name.substr(0, mark)) == usual &&
          count_in_a_second(name.substr(mark + 1)))
        return TimeColumn{k, std::string(name.substr(mark + 1))};
    }
  }
  return std::nullopt;
}

std::optional<double> count_in_a_second(std::string_view unit) {
  if (unit.empty() || is_among(unit, "-,s,sec,secs,second,seconds")) return 1;
  if (is_among(unit, "ms,msec,milliseconds")) return 1e3;
  if (is_among(unit, "us,µs,μs,usec,microseconds")) return 1e6;
  if (is_among(unit, "ns,nsec,nanoseconds")) return 1e9;
  return std::nullopt;
}

std::optional<double> si_value_of(std::string_view unit, bool is_length) {
  const size_t slash = std::min(unit.find('/'), unit.size());
  if (slash < unit.size() && !is_among(unit.substr(slash), "/s,/sec,/s2,/s^2,/s²,/s/s"))
    return std::nullopt;
  unit = unit.substr(0, slash);
  if (unit.empty() || is_among(unit, "-,rad,radians,m,n,nm,n m,n·m,n.m,n*m,n-m")) return 1;
  if (!is_length && is_among(unit, "deg,degrees,°")) return std::numbers::pi / 180;
  if (is_length && is_among(unit, "mm")) return 1e-3;
  return std::nullopt;
}

JointHeadings::JointHeadings(const Incoming& in) : bare_(in.bare) {
  for (const Field field : fields) {
    for (const Coordinate& one : coordinates_of(in.tree, in.tree.independent_joints(), field))
      names_[field].add(one.name, one.index);
    for (const Link& link : in.tree.links) {
      if (link.parent >= 0 && !link.joint.independent())
        names_[field].add(link.joint.name, no_coordinate);
    }
  }
  for (int k = 0; in.takes_wrench() && k < std::ssize(wrench_parts); ++k) {
    for (const char mark : marks)
      names_[wrench].add(formatted("wrench{}{}", mark, wrench_parts[k]), k);
  }
}

std::optional<JointColumn> JointHeadings::find(std::string_view heading) const {
  // Brackets, and the apostrophe that csv_text adds, may also be part of a name.
  if (auto found = find_label({heading})) return found;
  if (auto found = find_label(label_of(heading))) return found;
  return heading.starts_with('\'') ? find(heading.substr(1)) : std::nullopt;
}

std::optional<JointColumn> JointHeadings::find_label(const Label& label) const {
  if (auto part = find_name(label, wrench)) return part;
  const size_t mark = label.name.find_last_of(marks);
  // Kinescope's own form comes first, and looser ones after a joint's whole name.
  const bool has_slash = mark < label.name.size() && label.name[mark] == '/';
  const auto whole = find_name(label, bare_);
  if (mark == std::string_view::npos || (whole && !has_slash)) return whole;

  const std::string suffix = lowered(label.name.substr(mark + 1));
  for (const Field field : fields) {
    if (suffix != field_names[field].column && (field != effort || suffix != "torque")) continue;
    // A topic may come first.
    for (std::string_view name = label.name.substr(0, mark); !name.empty();
         name.remove_prefix(std::min(name.find('/'), name.size() - 1) + 1)) {
      if (auto found = find_name({name, label.unit}, field)) return found;
    }
  }
  return whole;
}

std::optional<JointColumn> JointHeadings::find_name(const Label& label, Field field) const {
  const std::optional<int> index = names_[field].find(label.name);
  if (!index) return std::nullopt;
  return JointColumn{field, index == no_coordinate ? std::nullopt : index, label.unit};
}

}  // namespace kinescope::formats
