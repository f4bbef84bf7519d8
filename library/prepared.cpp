#include "library/prepared.hpp"

#include <algorithm>
#include <cmath>

#include "engine/collision/robot_shapes.hpp"
#include "engine/collision/surround.hpp"
#include "engine/compute/field_inputs.hpp"
#include "engine/compute/specimen.hpp"
#include "engine/compute/suitability.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/collision/world.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "library/parameters.hpp"
#include "library/refusal.hpp"

namespace kinescope::v1 {
namespace {

Precision published(kinescope::Precision precision) {
  return static_cast<Precision>(static_cast<int>(precision) + 1);
}

KernelConfig with_options(KernelConfig config, const OperationOptions& options) {
  config.precision = own(options.precision);
  if (options.output_precision) config.output = own(*options.output_precision);
  config.fast_math = options.fast_math;
  config.layout = static_cast<kinescope::Layout>(options.layout);
  config.batch = std::clamp<size_t>(options.batch, 1, size_t{1} << 32);
  config.over_bus = config.device == kinescope::Device::cuda && options.memory == Memory::host;
  config.live_parameters = options.live;
  return config;
}

std::vector<glm::dvec3> points_of(const std::vector<double>& numbers, std::string_view name) {
  if (numbers.size() % 3 != 0 ||
      !std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }))
    refuse("'{}' needs three finite numbers for each point.", name);
  std::vector<glm::dvec3> points(numbers.size() / 3);
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  return points;
}

void read_field(Parameters& parameters, Field& field) {
  if (const auto goal = parameters.numbers("goal")) {
    if (goal->size() != 3) refuse("'goal' has {} numbers, and needs 3.", goal->size());
    field.goal = points_of(*goal, "goal")[0];
  }
  if (const auto obstacles = parameters.numbers("obstacles"))
    field.points = std::make_shared<std::vector<glm::dvec3>>(points_of(*obstacles, "obstacles"));
  for (const FieldGain& gain : field_gains) {
    if (const auto value = parameters.number(gain.name)) gain.set(field, *value);
  }
}

std::optional<double> number_for(const KernelEntry& entry, Parameters& parameters) {
  if (entry.number_name.empty()) return std::nullopt;
  return entry.family == Family::vector || entry.number_name == "dt"
             ? parameters.required(entry.number_name)
             : parameters.number(entry.number_name);
}

size_t samples_for(const Signature& signature, size_t given) {
  if (!signature.has_series() && !signature.repeats) return 1;
  const size_t least = signature.repeats ? 1 : 2;
  if (given < least || given > most_samples)
    refuse("{} needs the option `samples`, from {} to {}.", signature.name, least, most_samples);
  return given;
}

Port published(const kinescope::Port& port, kinescope::Precision precision, const Kernel& kernel,
               size_t samples) {
  const bool is_first = kernel.config().layout == kinescope::Layout::batch_first;
  Port result{port.name, published(precision), port.shape, is_first ? 0 : port.shape.size()};
  if (port.rows == Rows::one) result.batch_axis.reset();
  if (port.rows == Rows::swapped) result.batch_axis = 1;
  if (port.rows == Rows::each_item && kernel.signature().has_series())
    result.item_shape.insert(result.item_shape.begin() + *result.batch_axis, samples);
  return result;
}

void list_ports(Prepared& prepared) {
  const Kernel& kernel = *prepared.kernel;
  auto &inputs = prepared.inputs, &outputs = prepared.outputs;
  for (const auto& port : kernel.signature().inputs)
    inputs.push_back(
        published(port, kernel.input_precision(inputs.size()), kernel, prepared.samples));
  for (const auto& port : kernel.signature().outputs)
    outputs.push_back(
        published(port, kernel.output_precision(outputs.size()), kernel, prepared.samples));
}

// A field's item shape is only for benchmarks.
bool takes_shape(const KernelEntry& entry) { return entry.item_axes > 0 && !entry.needs_world; }

Subject subject_for(const KernelEntry& entry, const Workspace& workspace, const Tree& tree,
                    const OperationOptions& options) {
  check_suitability(entry, *workspace.robot);
  Parameters parameters(entry.name, options.parameters);
  Subject subject = subject_of(entry, workspace, tree, options.seed);
  if (subject.field) read_field(parameters, *subject.field);
  if (!options.frame.empty()) subject.frame = find_link(*workspace.robot, options.frame);
  subject.wrenches = static_cast<Wrenches>(options.wrench);
  subject.convention = static_cast<kinescope::Convention>(options.convention);
  if (takes_shape(entry)) subject.item_shape = options.shape;
  subject.number = number_for(entry, parameters);
  parameters.check_names();
  return subject;
}

void list_parts(Prepared& prepared, const Subject& subject) {
  if (std::ranges::count(prepared.outputs, "pair", &Port::name) == 0) return;
  prepared.part_names.clear();
  for (const Part& part : subject.world->parts) prepared.part_names.push_back(part.name);
}

/// What a live kernel still has compiled in.
auto fixed_parts_of(const Workspace& workspace) {
  const Tree& tree = workspace.robot->tree;
  return std::tuple(workspace.setup.tool, workspace.move.group, tree.links.size(),
                    tree.links.back().parent);
}

auto follower_for(const KernelEntry& entry, const Workspace& first, OperationOptions options) {
  return [&entry, fixed = fixed_parts_of(first), options = std::move(options)](
             Prepared& prepared, const Workspace& workspace) {
    if (fixed_parts_of(workspace) != fixed) {
      refuse(
          "{} cannot follow another group or tool link, or a first `tool_offset`. Prepare again.",
          entry.name);
    }
    const Tree tree = workspace.tree();
    if (entry.inverts_mass) dynamics::check_masses(tree);
    if (!entry.needs_world) return prepared.kernel->set_parameters(dynamics::live_parameters(tree));
    const Subject subject = subject_for(entry, workspace, tree, options);
    // Launches on the caller's streams may still be reading the tables that this frees.
    if (options.memory == Memory::device) CUDA_CHECK(cudaDeviceSynchronize);
    prepared.kernel->follow(subject);
    list_parts(prepared, subject);
  };
}

Prepared prepare_for_rows(const KernelEntry& entry, const Workspace& workspace,
                          const OperationOptions& options, KernelConfig config) {
  const Tree tree = workspace.tree();
  if (options.precision == Precision::u8 || options.output_precision == Precision::u8)
    refuse("{} works in f16, f32 or f64.", entry.name);
  if (takes_shape(entry) && options.shape.empty())
    refuse("{} needs the option `shape`: its first input's, without the batch.", entry.name);
  const Subject subject = subject_for(entry, workspace, tree, options);
  if (workspace.setup.wrench.acts() && options.wrench == Wrench::none && takes_wrench(entry, tree))
    refuse(
        "{} cannot use the workspace's wrench. Set the option `wrench`, and give it as an input.",
        entry.name);

  // A trajectory's batch is its samples, to the kernel.
  if (options.samples > 0 && entry.signature(subject).has_series())
    config.batch *= std::min(options.samples, most_samples);
  Prepared prepared{entry.prepare(subject, config)};
  const Signature& signature = prepared.kernel->signature();
  prepared.samples = samples_for(signature, options.samples);
  if (signature.has_series()) prepared.items_a_row = prepared.samples;
  list_ports(prepared);
  list_parts(prepared, subject);
  if (!prepared.part_names.empty())
    prepared.warnings = workspace.robot->shapes->substitutions(*workspace.robot);
  if (options.live && entry.family == Family::robot)
    prepared.follow = follower_for(entry, workspace, options);
  return prepared;
}

Prepared prepare_for_pictures(const KernelEntry& entry, const OperationOptions& options,
                              KernelConfig config) {
  if (options.shape.size() < 2 || options.shape.size() > 3)
    refuse("{} needs the option `shape`: that of one picture.", entry.name);
  Parameters parameters(entry.name, options.parameters);
  const sensor::Specimen specimen = specimen_for(
      entry, options.shape, std::bind_front(&Parameters::number, &parameters), entry.name);
  parameters.check_names();

  const sensor::Raster& input = specimen.input;
  const auto pass = std::make_shared<sensor::Pass>(input, specimen.stages, 0,
                                                   sensor::NoiseKey{.seed = options.seed});
  const sensor::Raster& output = pass->output();
  config.batch = output.pixels();
  Prepared prepared{.kernel = sensor::prepare(pass, config),
                    .inputs = {{"x", published(input.precision()), options.shape}},
                    .outputs = {{"out", published(output.precision()), output.shape()}},
                    .items_a_row = output.pixels(),
                    .samples = static_cast<size_t>(output.width),
                    .next_frame = [pass] { pass->next_frame(); }};
  // A transfer copies whole blocks of pixels.
  if (config.over_bus && output.pixels() * prepared.kernel->input_row_bytes(0) != input.bytes()) {
    refuse("On a GPU, {} takes a host picture only if its blocks are whole. Use device arrays.",
           entry.name);
  }
  return prepared;
}

/// Kernels pass over what they do not take, and a caller must not be left to think otherwise.
void check_options_were_met(const Prepared& prepared, const std::string& name,
                            const OperationOptions& options) {
  const Kernel& kernel = *prepared.kernel;
  if (options.layout != Layout::batch_first) {
    if (kernel.config().layout == kinescope::Layout::batch_first)
      refuse("{} takes only batch-first arrays.", name);
    if (kernel.config().over_bus) refuse("On a GPU, host arrays must be batch-first.");
  }
  if (options.wrench != Wrench::none &&
      std::ranges::count(prepared.inputs, "wrench", &Port::name) == 0)
    refuse("{} takes no wrench.", name);
  if (options.live && !prepared.follow) refuse("{} has no robot to follow.", name);
  if (options.samples > 0 && !kernel.signature().has_series() && !kernel.signature().repeats)
    refuse("{} takes no `samples`.", name);
  if (options.output_precision && prepared.outputs[0].precision != options.output_precision)
    refuse("{} takes no `output_precision`.", name);
  const std::vector<size_t>& shape = prepared.inputs[0].item_shape;
  if (std::ranges::mismatch(options.shape, shape).in1 != options.shape.end()) {
    refuse("{}: an item of '{}' has shape {}, and cannot have {}.", name, prepared.inputs[0].name,
           shape_text(shape), shape_text(options.shape));
  }
}

}  // namespace

Prepared prepare(const Workspace& workspace, const std::string& operation,
                 const OperationOptions& options, KernelConfig config) {
  const KernelEntry& entry = find_kernel(operation);
  if (entry.family == Family::rays)
    refuse("{0} takes no arrays. Use `kinescope sense --sensor {0}`.", operation);
  config = with_options(std::move(config), options);
  Prepared prepared = entry.family == Family::stage
                          ? prepare_for_pictures(entry, options, config)
                          : prepare_for_rows(entry, workspace, options, config);
  check_options_were_met(prepared, operation, options);
  return prepared;
}

}  // namespace kinescope::v1
