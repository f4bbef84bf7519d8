#include "engine/formats/differences.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope::formats {
std::vector<size_t> rows_with_values(const Column& column) {
  std::vector<size_t> rows;
  rows.reserve(column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (!std::isnan(column[row])) rows.push_back(row);
  }
  return rows;
}

Column derivative(std::span<const double> time, const Column& column, int order) {
  const std::vector<size_t> rows = rows_with_values(column);
  const size_t points = std::min<size_t>(order + 2, rows.size());
  Column rates(column.size(), NAN);
  for (size_t i = 0; i < rows.size(); ++i) {
    // The polynomial through the nearest points, in Newton's form, with this one at time zero.
    const size_t first = std::min(std::max<size_t>(i, 1) - 1, rows.size() - points);
    std::array<double, 4> t{};
    std::array<double, 4> c{};
    for (size_t k = 0; k < points; ++k) {
      t[k] = time[rows[first + k]] - time[rows[i]];
      c[k] = column[rows[first + k]];
    }
    for (size_t level = 1; level < points; ++level) {
      for (size_t k = points - 1; k >= level; --k) c[k] = (c[k] - c[k - 1]) / (t[k] - t[k - level]);
    }
    rates[rows[i]] =
        order == 1 ? c[1] - c[2] * (t[0] + t[1]) : 2 * (c[2] - c[3] * (t[0] + t[1] + t[2]));
  }
  return rates;
}

void fill_gaps(std::span<const double> time, Column& column) {
  const std::vector<size_t> rows = rows_with_values(column);
  std::fill_n(column.begin(), rows.front(), column[rows.front()]);
  std::fill(column.begin() + rows.back(), column.end(), column[rows.back()]);
  for (size_t i = 1; i < rows.size(); ++i) {
    const size_t before = rows[i - 1];
    const size_t after = rows[i];
    for (size_t row = before + 1; row < after; ++row) {
      column[row] = std::lerp(column[before], column[after],
                              (time[row] - time[before]) / (time[after] - time[before]));
    }
  }
}

}  // namespace kinescope::formats
