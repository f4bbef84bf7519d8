#include "engine/compute/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "engine/compute/batch.hpp"
#include "engine/compute/field_inputs.hpp"
#include "engine/compute/joint_columns.hpp"
#include "engine/compute/poses.hpp"
#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

bool is_of_joints(const Port& port) {
  return port.space == Space::positions || port.space == Space::velocities;
}

/// With no names, the width tells the group from the robot.
std::vector<int> given_joints(const Subject& subject, const std::vector<Port>& ports,
                              const NpzReader& file) {
  std::vector<int> all = subject.tree.independent_joints();
  const auto port = std::ranges::find_if(ports, is_of_joints);
  if (port == ports.end()) return all;
  const std::vector<size_t> shape = file.shape(port->name);
  const bool is_whole = shape.empty() || shape.back() == port->shape.back();
  return joints_in(file, subject.tree, is_whole ? all : subject.reaching.joints.value_or(all));
}

std::vector<double> in_convention(const Subject& subject, std::vector<double> q) {
  for (const Link& link : subject.tree.links) {
    if (subject.convention != Convention::mujoco || !link.joint.has_quaternion()) continue;
    const auto first = q.begin() + link.joint.quaternion_index();
    std::rotate(first, first + 3, first + 4);
  }
  return q;
}

Batch batch_of(const std::vector<Port>& ports, const NpzReader& file) {
  Batch batch;
  for (const Port& port : ports) batch.include(file.shape(port.name), port.shape.size());
  return batch;
}

/// One with two axes after the other inputs' batch has a row for each link.
Wrenches wrenches_in(const NpzReader& file, const Batch& others) {
  const bool is_for_each = file.shape("wrench").size() == others.axes().size() + 2;
  return is_for_each ? Wrenches::at_each_link : Wrenches::at_frame;
}

/// A wrench is optional, so one under another name would be passed over.
bool has_wrench(const NpzReader& file) {
  if (file.has("wrench")) return true;
  for (const std::string& name : file.names()) {
    if (lowered(name).starts_with("wrench"))
      throw Error("{}: '{}' would have no effect. Name it 'wrench'.", file.path().string(), name);
  }
  return false;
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

Inputs read_robot_inputs(const KernelEntry& entry, Subject& subject, const NpzReader& file,
                         const FindHome& find_home) {
  if (entry.number_name == "dt" || file.has(entry.number_name)) read_number(entry, subject, file);
  if (subject.field) subject.field = with_file_inputs(*subject.field, file);
  if (entry.item_axes > 0) {
    const std::vector<size_t> shape = file.shape(entry.signature(subject).inputs[0].name);
    if (shape.size() >= 2) subject.item_shape.assign(shape.end() - 2, shape.end());
  }
  if (has_wrench(file))
    subject.wrenches = wrenches_in(file, batch_of(entry.signature(subject).inputs, file));
  Inputs inputs{entry.signature(subject)};
  const std::vector<Port>& ports = inputs.signature.inputs;
  const Batch batch = batch_of(ports, file);
  inputs.batch = batch.axes();
  inputs.is_single = batch.is_single();

  const Tree& tree = subject.tree;
  const std::vector<int> joints = given_joints(subject, ports, file);
  const std::vector<double> zeros(tree.velocity_count);
  std::vector<double> home(tree.position_count);
  if (const std::vector<int> absent = joints_besides(tree, joints); !absent.empty()) {
    home = in_convention(subject, find_home());
    inputs.notes.push_back(
        formatted("The file lacks these, so they are at home, and their other inputs are zero: {}.",
                  join(joint_names(tree, absent))));
  }

  for (const Port& port : ports) {
    const bool is_q = port.space == Space::positions;
    const std::vector<Coordinate> columns =
        is_q ? position_coordinates(tree, joints) : velocity_coordinates(tree, joints);
    std::vector<size_t> item_shape = port.shape;
    if (is_of_joints(port)) item_shape.back() = columns.size();
    Array array = batch.read(file, port.name, item_shape);
    // f16 is used for a robot's states only when it is asked for.
    if (array.precision() == Precision::f16) array = array.converted_to(Precision::f32);
    if (port.space == Space::poses) check_poses(file, port.name, array);
    if (is_of_joints(port))
      array = with_all_columns(std::move(array), columns, is_q ? home : zeros);
    inputs.arrays.push_back(batch.filled(std::move(array)));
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
