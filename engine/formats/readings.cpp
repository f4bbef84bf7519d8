#include "engine/formats/readings.hpp"

#include <algorithm>
#include <cmath>

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

constexpr size_t most_numbers = 500'000'000;

bool is_gap(double value) { return std::isnan(value); }

/// A stamp from this century shows its unit by its size.
void bring_stamps_to_seconds(Readings& readings) {
  for (const auto& [unit, in_a_second] : {std::pair{"milli", 1e3}, {"micro", 1e6}, {"nano", 1e9}}) {
    const long double first = readings.time.front() / in_a_second;
    if (first < 9e8 || first > 4.2e9) continue;
    for (long double& time : readings.time) time /= in_a_second;
    return readings.notes.push_back(formatted("Its times are read as {}seconds from 1970.", unit));
  }
}

}  // namespace

void Incoming::check_samples(size_t count) const {
  const size_t most =
      std::min(most_samples, most_numbers / (1 + tree.position_count + 3 * tree.velocity_count));
  if (count <= most) return;
  throw TooLong("{}: it has more than {} samples, the most for this robot. Split it, or thin it.",
                path.string(), most);
}

std::string Readings::place(size_t row) const {
  return lines.empty() ? formatted("{}, sample {}", path.string(), row + 1)
                       : formatted("{}, line {}", path.string(), lines[row]);
}

void Readings::require_whole(const Column& column, const Coordinate& coordinate,
                             Field field) const {
  const auto gap = std::ranges::find_if(column, is_gap);
  if (is_sparse || gap == column.end()) return;
  throw Error("{}: the {} of {} is blank or NaN. Give a number, or remove that sample.",
              place(gap - column.begin()), field_names[field].column, coordinate.name);
}

void Readings::tidy() {
  std::vector<Column*> all;
  for (auto& of_field : columns) {
    std::erase_if(of_field,
                  [](const auto& entry) { return std::ranges::all_of(entry.second, is_gap); });
    for (auto& [index, column] : of_field) all.push_back(&column);
  }

  size_t kept = 0;
  size_t repeats = 0;
  for (size_t row = 0; row < time.size(); ++row) {
    const auto lacks = [&](const Column* column) { return is_gap((*column)[row]); };
    if (is_sparse && std::ranges::all_of(all, lacks)) continue;
    const double now = time[row];
    if (!std::isfinite(now)) throw Error("{}: it has no time. Give one in seconds.", place(row));

    const auto agrees = [&](const Column* column) {
      return !std::islessgreater((*column)[row], (*column)[kept - 1]);
    };
    const double before = kept > 0 ? static_cast<double>(time[kept - 1]) : -INFINITY;
    if (now == before && std::ranges::all_of(all, agrees)) {
      for (Column* column : all)
        (*column)[kept - 1] = std::fmax((*column)[kept - 1], (*column)[row]);
      ++repeats;
      continue;
    }
    if (now <= before) {
      throw Error(
          "{}: times must rise, and {} follows {}. Sort the samples, and give each its own time, "
          "with all its digits.",
          place(row), now, before);
    }
    if (kept < row) {
      time[kept] = time[row];
      if (!lines.empty()) lines[kept] = lines[row];
      for (Column* column : all) (*column)[kept] = (*column)[row];
    }
    ++kept;
  }
  time.resize(kept);
  for (Column* column : all) column->resize(kept);
  if (repeats > 0 && !is_sparse)
    notes.push_back(formatted("Samples that repeat the one before are left out: {}.", repeats));
  if (kept > 0) bring_stamps_to_seconds(*this);
}

}  // namespace kinescope::formats
