#include <algorithm>

#include "engine/formats/csv_heading.hpp"
#include "engine/formats/outgoing.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/csv_table.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

using Cells = CsvTable::Cells;

std::string_view without_brackets(std::string_view unit) {
  const Label label = label_of(unit);
  return label.name.empty() ? label.unit : unit;
}

class Reader {
 public:
  explicit Reader(const Incoming& in)
      : in_(in), joints_(in), table_(in.path, [&](const Cells& cells) { return score(cells); }) {}

  Readings read() {
    const Cells& heading = table_.heading();
    const std::optional<TimeColumn> time = find_time_column(heading);
    if (!time) {
      throw Error(
          "{}: no line is a heading with a column named 'time'. Start with one such as "
          "time,NAME/{}.",
          in_.path.string(), field_names[in_.bare].column);
    }
    units_ = table_.take_subheading([&](const Cells& cells) {
      const std::string_view unit = without_brackets(cells[time->column]);
      return !unit.empty() && count_in_a_second(unit);
    });
    const double in_a_second = factor(time->column, time->unit, count_in_a_second);
    for (size_t k = 0; k < heading.size(); ++k) {
      if (k != time->column && !heading[k].empty()) choose(k);
    }

    auto [lines, times, columns] =
        table_.numbers(time->column, chosen_, [&](size_t rows) { in_.check_samples(rows); });
    for (long double& stamp : times) stamp /= in_a_second;
    for (size_t k = 0; k < columns.size(); ++k) {
      const auto& [column, scale] = targets_[k];
      for (double& value : columns[k]) value *= scale;
      *column = std::move(columns[k]);
    }
    readings_.time = std::move(times);
    readings_.lines = std::move(lines);
    // PlotJuggler writes a row for each message of any topic, and leaves the others' cells blank.
    readings_.is_sparse = heading[time->column] == "__time";
    return std::move(readings_);
  }

 private:
  /// A title may mention the time too, but not the joints.
  size_t score(const Cells& cells) const {
    if (!find_time_column(cells)) return 0;
    const auto is_joint = [&](const std::string& cell) { return joints_.find(cell).has_value(); };
    return 1 + (cells.size() > 1) + std::ranges::count_if(cells, is_joint);
  }

  double factor(size_t column, std::string_view unit,
                const std::function<std::optional<double>(std::string_view)>& factor_of) const {
    if (unit.empty() && !units_.empty()) unit = without_brackets(units_[column]);
    if (const std::optional<double> known = factor_of(unit)) return *known;
    throw Error(
        "{}, line {}: '{}' of the column '{}' is not a known unit for it. Use SI, and radians.",
        in_.path.string(), table_.heading_line(), unit, table_.heading()[column]);
  }

  void choose(size_t column) {
    const std::string& heading = table_.heading()[column];
    const std::optional<JointColumn> found = joints_.find(heading);
    if (!found) readings_.unknown.push_back(heading);
    if (!found || !found->index) return;
    Column* target = &readings_.columns[found->field][*found->index];
    if (const auto twin = std::ranges::find(targets_, target, &Target::column);
        twin != targets_.end()) {
      throw Error("{}, line {}: '{}' and '{}' give the same {} twice. Remove one.",
                  in_.path.string(), table_.heading_line(),
                  table_.heading()[chosen_[twin - targets_.begin()]], heading,
                  field_names[found->field].column);
    }
    chosen_.push_back(column);
    const bool is_length =
        found->field == wrench ||
        coordinates_of(in_.tree, in_.tree.independent_joints(), found->field)[*found->index]
            .is_length;
    const auto value_of = [=](std::string_view unit) { return si_value_of(unit, is_length); };
    targets_.push_back({target, factor(column, found->unit, value_of)});
  }

  struct Target {
    Column* column;
    double scale;
  };

  const Incoming& in_;
  JointHeadings joints_;
  CsvTable table_;
  Cells units_;  ///< From a row of them under the heading, if there is one.
  Readings readings_{in_.path};
  std::vector<size_t> chosen_;
  std::vector<Target> targets_;  ///< For each chosen column.
};

}  // namespace

Readings read_as_csv(const Incoming& in) { return Reader(in).read(); }

void write_as_csv(Outgoing& out) {
  std::vector<CsvColumn> columns{{"time", out.time.data(), 1}};
  for (const int& link : out.joints) {
    for (const Field field : fields) {
      for (const Coordinate& coordinate : coordinates_of(out.tree(), {&link, 1}, field)) {
        columns.push_back({formatted("{}/{}", coordinate.name, field_names[field].column),
                           out.row(field, 0) + coordinate.index, row_width(out.tree(), field)});
      }
    }
  }
  write_csv(out.path, columns, out.time.size());
}

}  // namespace kinescope::formats
