#include "engine/compute/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "engine/compute/field_inputs.hpp"
#include "engine/compute/poses.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// The file's joints, as links. With no `joint_names` they are the robot's, in its order.
std::vector<int> joints_in(const NpzReader& file, const Tree& tree) {
  std::vector<int> own = tree.independent_joints();
  if (!file.has("joint_names")) return own;
  const std::vector<std::string> names = file.texts("joint_names");
  const std::vector<std::string> own_names = joint_names(tree, own);
  if (!std::ranges::is_permutation(names, own_names)) {
    throw Error("{}: its joint_names are {}. They must be these, in any order: {}.",
                file.path().string(), join(names), join(own_names));
  }
  std::vector<int> joints(names.size());
  std::ranges::transform(names, joints.begin(), [&](auto& name) { return *tree.find_joint(name); });
  return joints;
}

void reorder_columns(Array& array, const std::vector<Coordinate>& columns) {
  if (std::ranges::is_sorted(columns, {}, &Coordinate::index)) return;
  with_real_type(array.precision(), [&]<class Real>(Real) {
    std::vector<Real> given(columns.size());
    for (size_t first = 0; first < array.size(); first += columns.size()) {
      const std::span<Real> row = array.values<Real>().subspan(first, columns.size());
      std::ranges::copy(row, given.begin());
      for (size_t k = 0; k < columns.size(); ++k) row[columns[k].index] = given[k];
    }
  });
}

/// One that the subject already has, from the command line, stands.
void read_number(const KernelEntry& entry, Subject& subject, const NpzReader& file) {
  if (subject.number) return;
  if (entry.family == Family::robot && !file.has(entry.number_name)) {
    throw Error("{} needs a time step. Give --dt S, or put 'dt' in {}.", entry.name,
                file.path().string());
  }
  subject.number = one_number(file, entry.number_name);
}

}  // namespace

Array real_numbers(const NpzReader& file, const std::string& name) {
  Array array = file.numbers(name);
  if (array.is_complex)
    throw Error("{}: '{}' is complex, and must be real.", file.path().string(), name);
  return array;
}

double one_number(const NpzReader& file, const std::string& name) {
  const Array number = real_numbers(file, name);
  if (number.size() != 1) throw Error("{}: '{}' must be one number.", file.path().string(), name);
  return number.to_doubles()[0];
}

void check_shape(const NpzReader& file, const std::string& name, const Array& array,
                 const std::vector<size_t>& wanted) {
  if (array.shape() == wanted) return;
  throw Error("{}: '{}' has shape {}, and needs {}. The batch is on axis 0.", file.path().string(),
              name, shape_text(array.shape()), shape_text(wanted));
}

std::vector<size_t> Inputs::shape_of(const Port& output) const {
  if (output.rows == Rows::one) return output.shape;
  if (output.rows == Rows::swapped) {
    std::vector<size_t> shape = arrays[0].shape();
    std::swap(shape[0], shape[1]);
    return shape;
  }
  std::vector<size_t> shape = batch;
  shape.insert(shape.end(), output.shape.begin(), output.shape.end());
  return shape;
}

Inputs read_robot_inputs(const KernelEntry& entry, Subject& subject, const NpzReader& file) {
  if (file.has("wrench")) {
    subject.wrenches =
        file.shape("wrench").size() == 3 ? Wrenches::at_each_link : Wrenches::at_frame;
  }
  if (entry.number_name == "dt" || file.has(entry.number_name)) read_number(entry, subject, file);
  if (subject.field) subject.field = with_file_inputs(*subject.field, file);
  const Tree& tree = subject.tree;
  const std::vector<int> joints = joints_in(file, tree);
  if (entry.item_axes > 0) {
    const std::vector<size_t> shape = file.shape(entry.signature(subject).inputs[0].name);
    if (shape.size() == 3) subject.item_shape = {shape[1], shape[2]};
  }
  Inputs inputs{entry.signature(subject)};
  for (const Port& port : inputs.signature.inputs) {
    Array& array = inputs.arrays.emplace_back(real_numbers(file, port.name));
    // f16 is used for a robot's states only when it is asked for.
    if (array.precision() == Precision::f16) array = array.converted_to(Precision::f32);
    if (inputs.batch.empty())
      inputs.batch = {array.shape().size() > port.shape.size() ? array.shape()[0] : 1};
    check_shape(file, port.name, array, inputs.shape_of(port));
    if (port.space == Space::poses) check_poses(file, port.name, array);
    if (port.space == Space::positions) reorder_columns(array, position_coordinates(tree, joints));
    if (port.space == Space::velocities) reorder_columns(array, velocity_coordinates(tree, joints));
  }
  return inputs;
}

Inputs read_vector_inputs(const KernelEntry& entry, Subject& subject, const NpzReader& file) {
  const bool swaps = entry.item_axes == 2;
  Array x = swaps ? file.numbers("x") : real_numbers(file, "x");
  const std::vector<size_t> shape = x.shape();
  if (shape.size() < entry.item_axes + (x.is_complex ? 1 : 0)) {
    throw Error("{}: 'x' has too few axes: {} needs {}.", file.path().string(), entry.name,
                entry.item_axes);
  }
  Inputs inputs{.batch = shape};
  if (swaps) {
    subject.item_shape = {shape[1], byte_count(std::span(shape).subspan(2), 1)};
    inputs.batch.resize(1);
  } else if (entry.item_axes == 1) {
    subject.item_shape = {shape.back()};
    inputs.batch.pop_back();
  }
  if (!entry.number_name.empty()) read_number(entry, subject, file);
  inputs.signature = entry.signature(subject);
  inputs.arrays.push_back(std::move(x));
  for (const Port& port : std::span(inputs.signature.inputs).subspan(1)) {
    check_shape(file, port.name, inputs.arrays.emplace_back(real_numbers(file, port.name)), shape);
  }
  return inputs;
}

std::optional<size_t> first_bad_row(const Array& array, double above) {
  return with_real_type(array.precision(), [&]<class Real>(Real) -> std::optional<size_t> {
    const std::span<Real> values = array.values<Real>();
    const auto bad =
        std::ranges::find_if_not(values, [&](double x) { return x > above && x < unlimited; });
    if (bad == values.end()) return std::nullopt;
    return (bad - values.begin()) / (values.size() / array.shape()[0]);
  });
}

}  // namespace kinescope
