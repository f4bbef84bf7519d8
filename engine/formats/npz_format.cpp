#include <cmath>

#include "engine/formats/joint_tables.hpp"
#include "engine/formats/outgoing.hpp"
#include "engine/io/npz.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

/// A row for each time. A list stands for one column.
std::vector<Column> read_columns(const NpzReader& file, const std::string& name,
                                 const Incoming& in) {
  const std::vector<size_t> shape = file.shape(name);
  if (shape.empty() || shape.size() > 2) {
    throw Error("{}: '{}' has shape {}, and needs a row for each time, of one robot.",
                in.path.string(), name, shape_text(shape));
  }
  in.check_samples(shape[0]);
  Array array = file.numbers(name);
  if (array.is_complex)
    throw Error("{}: '{}' is complex. Save it as float.", in.path.string(), name);
  if (array.precision() != Precision::f64) array = array.converted_to(Precision::f64);

  std::vector<Column> columns(shape.size() == 2 && shape[0] > 0 ? shape[1] : 1);
  for (Column& column : columns) column.reserve(shape[0]);
  const double* next = array.values<double>().data();
  for (size_t row = 0; row < shape[0]; ++row) {
    for (Column& column : columns) {
      if (std::isinf(*next)) {
        throw Error("{}, sample {}: '{}' holds an infinity. Give a number.", in.path.string(),
                    row + 1, name);
      }
      column.push_back(*next++);
    }
  }
  return columns;
}

/// A list is one wrench for all times.
std::vector<Column> read_wrench(const NpzReader& file, size_t times, const Incoming& in) {
  std::vector<Column> columns = read_columns(file, "wrench", in);
  if (file.shape("wrench") != std::vector{wrench_parts.size()}) return columns;
  std::vector<Column> held;
  for (const double part : columns[0]) held.emplace_back(times, part);
  return held;
}

}  // namespace

Readings read_as_npz(const Incoming& in) {
  const NpzReader file(in.path);
  JointTables tables;
  const std::vector<Column> time = read_columns(file, "time", in);
  if (time.size() != 1) {
    throw Error("{}: 'time' has shape {}, and needs one number for each sample.", in.path.string(),
                shape_text(file.shape("time")));
  }
  tables.time.assign(time[0].begin(), time[0].end());
  if (file.has("joint_names")) tables.names = file.texts("joint_names");
  const bool is_pushed = file.has("wrench") && in.takes_wrench();
  tables.has_unread_wrench = file.has("wrench") && !is_pushed;
  if (is_pushed) tables.columns[wrench] = read_wrench(file, tables.time.size(), in);
  for (const Field field : fields) {
    const char* name = field_names[field].array;
    if (file.has(name) || (field == in.bare && !is_pushed))
      tables.columns[field] = read_columns(file, name, in);
  }
  return match_joints(std::move(tables), in);
}

void write_as_npz(Outgoing& out) {
  const size_t samples = out.time.size();
  const size_t rows = out.values[position].size() / row_width(out.tree(), position);
  NamedArrays& arrays = out.further;
  arrays["time"] = Array({samples}, out.time);
  for (const Field field : fields) {
    const std::vector<Coordinate> columns = coordinates_of(out.tree(), out.joints, field);
    std::vector<size_t> shape{samples, columns.size()};
    if (rows > samples) shape.insert(shape.begin(), rows / samples);
    const Array& array = arrays[field_names[field].array] = Array(shape, Precision::f64);
    auto to = array.values<double>().begin();
    for (size_t row = 0; row < rows; ++row) {
      const double* from = out.row(field, row);
      for (const Coordinate& column : columns) *to++ = from[column.index];
    }
  }
  write_npz(out.path, arrays, {{"joint_names", joint_names(out.tree(), out.joints)}});
}

}  // namespace kinescope::formats
