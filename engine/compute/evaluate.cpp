#include "engine/compute/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/text.hpp"
#include "engine/motion/workspace.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/trace/traced_kernel.hpp"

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

std::vector<Array> read_inputs(const NpzReader& file, const std::vector<Port>& ports,
                               const Tree& tree) {
  const std::vector<int> joints = joints_in(file, tree);
  std::vector<Array> arrays;
  for (const Port& port : ports) {
    Array& array = arrays.emplace_back(file.numbers(port.name));
    const auto& shape = array.shape();
    const auto& first = arrays.front().shape();
    std::vector<size_t> wanted{first.size() == ports[0].shape.size() + 1 ? first[0] : 1};
    wanted.insert(wanted.end(), port.shape.begin(), port.shape.end());
    if (shape != wanted) {
      throw Error("{}: '{}' has shape {}, and needs {}. The batch is on axis 0.",
                  file.path().string(), port.name, shape_text(shape), shape_text(wanted));
    }
    if (port.space == Space::positions) reorder_columns(array, position_coordinates(tree, joints));
    if (port.space == Space::velocities) reorder_columns(array, velocity_coordinates(tree, joints));
  }
  return arrays;
}

/// The first row that has a number outside (above, infinity).
std::optional<size_t> first_bad_row(const Array& array, double above = -unlimited) {
  return with_real_type(array.precision(), [&]<class Real>(Real) -> std::optional<size_t> {
    const std::span<Real> values = array.values<Real>();
    const auto bad =
        std::ranges::find_if_not(values, [&](Real x) { return x > above && x < unlimited; });
    if (bad == values.end()) return std::nullopt;
    return (bad - values.begin()) / (values.size() / array.shape()[0]);
  });
}

size_t series_length(const NpzReader& file, std::optional<size_t> samples, const Array& durations) {
  if (!samples) throw Error("A trajectory kernel needs --samples N.");
  check_sample_count(*samples);
  if (const auto row = first_bad_row(durations, 0)) {
    throw Error("{}: row {} of 'duration' is not a positive number.", file.path().string(), *row);
  }
  return *samples;
}

}  // namespace

Evaluation evaluate(const KernelEntry& entry, Subject subject, const NpzReader& file,
                    std::optional<size_t> samples, const ComputeOptions& options) {
  subject.has_wrench = file.has("wrench");
  const auto function = entry.trace(subject, false);
  std::vector<Array> arrays = read_inputs(file, function->inputs(), subject.tree);

  std::vector<size_t> batch{arrays.front().shape()[0]};
  const bool has_series = function->inputs().front().per_series;
  if (has_series) batch.push_back(series_length(file, samples, arrays.back()));
  const size_t count = byte_count(batch, 1);
  const Precision widest = std::ranges::max_element(arrays, {}, &Array::precision)->precision();
  const Device device = options.device_for_one_job(1.0 * count * function->nodes().size());
  Evaluation result{.config = options.config(device, widest), .count = count};

  std::vector<const void*> inputs;
  for (Array& array : arrays) {
    if (array.precision() != result.config.precision)
      array = array.converted_to(result.config.precision);
    inputs.push_back(array.data());
  }
  std::vector<void*> outputs;
  for (const Port& port : function->outputs()) {
    std::vector<size_t> shape = batch;
    shape.insert(shape.end(), port.shape.begin(), port.shape.end());
    outputs.push_back((result.outputs[port.name] = Array(shape, result.config.precision)).data());
  }
  trace::compile(*function, result.config)
      ->run({inputs, outputs, count, has_series ? batch[1] : 1});

  for (const auto& [name, array] : result.outputs) {
    if (const auto row = first_bad_row(array)) {
      throw Error(
          "{}: row {} gives no finite '{}'. Look there for NaN, a huge number or a zero "
          "quaternion.",
          file.path().string(), *row, name);
    }
  }
  return result;
}

}  // namespace kinescope
