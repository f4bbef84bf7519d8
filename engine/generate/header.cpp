#include "engine/generate/header.hpp"

#include <ostream>
#include <set>

#include "engine/collision/robot_shapes.hpp"
#include "engine/collision/surround.hpp"
#include "engine/compute/suitability.hpp"
#include "engine/generate/functions.hpp"
#include "engine/generate/launchers.hpp"
#include "engine/generate/manual.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/lanes/lane_text.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/size_class.hpp"

namespace kinescope {
namespace {

using namespace generate;

constexpr std::string_view opening = R"(#pragma once

#include <math.h>
#include <stddef.h>
#include <string.h>

#include <type_traits>

#ifdef __FAST_MATH__
#error "-ffast-math would break these functions' sines and collision checks. Compile without it."
#endif

#ifdef __CUDACC__
{}#include <cuda_runtime.h>

#include <algorithm>
#define KINESCOPE_FUNCTION __host__ __device__
#pragma nv_diagnostic push
// Unused code, a NaN that is meant, and a binding that a lambda captures.
#pragma nv_diag_suppress 177, 550, 39, 3357
#else
#define KINESCOPE_FUNCTION
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wc++20-extensions"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#ifdef __CUDA_ARCH__
#define KINESCOPE_CONSTANT __device__
#else
#define KINESCOPE_CONSTANT [[maybe_unused]]
#endif
)";

constexpr std::string_view closing = R"(
#ifdef __CUDACC__
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop
#undef FLATTENED
#undef KINESCOPE_CONSTANT
#undef KINESCOPE_FUNCTION
)";

/// Tunings by the sizes that they suit, and whether each is a stored one.
std::map<size_t, std::pair<Tuning, bool>> tunings_for(const KernelEntry& entry,
                                                      const Subject& subject,
                                                      const HeaderOptions& options,
                                                      KernelConfig config) {
  std::map<size_t, std::pair<Tuning, bool>> tunings;
  const auto add = [&](size_t batch, bool only_if_stored) {
    config.batch = batch;
    if (tunings.contains(size_class_of(batch))) return;
    const bool has_store = options.config.device == Device::cuda && config.stored_tuning;
    const auto stored = has_store ? config.stored_tuning(entry, subject, config) : std::nullopt;
    if (!stored && only_if_stored) return;
    tunings[size_class_of(batch)] = {stored ? *stored : entry.default_tuning(subject, config),
                                     stored.has_value()};
  };
  for (const size_t batch : options.batches) add(batch, false);
  if (!options.batches.empty()) return tunings;
  for (size_t batch = 1; batch < size_t{1} << 32; batch *= 4)
    add(batch, batch != 1024 && batch != 65536);
  return tunings;
}

/// A stored tuning serves its whole class of sizes, and the sizes between go to the nearer.
size_t boundary(size_t smaller, size_t larger) {
  return std::max(4 * smaller, size_class_of(std::sqrt(1.0 * smaller * larger)));
}

class Writer {
 public:
  Writer(const Workspace& workspace, const HeaderOptions& options)
      : workspace_(workspace),
        options_(options),
        tree_(workspace.tree()),
        config_{.device = Device::cuda,
                .precision = options.config.precision,
                .layout = options.config.layout,
                .fast_math = options.config.fast_math,
                .stored_tuning = options.config.stored_tuning},
        launchers_(config_.precision) {}

  /// If it throws, the header is as it was.
  void add(const KernelEntry& entry) {
    if (const std::string why = why_not_portable(entry); !why.empty()) throw Error("{}", why);
    check_suitability(entry, *workspace_.robot);
    if (entry.is_cubic && config_.layout != Layout::batch_first)
      throw Error("A Hessian's arrays are only batch-first.");
    if (entry.number_name == "dt" && !options_.numbers.contains("dt"))
      throw Error("It needs a time step. Give --dt S.");
    Subject subject = subject_of(entry, workspace_, tree_, options_.seed);
    subject.wrenches = options_.wrenches;
    subject.convention = options_.convention;
    if (options_.numbers.contains(entry.number_name))
      subject.number = options_.numbers.at(entry.number_name);

    Tables tables = tables_;
    Operation operation = operation_for(entry, subject);
    if (const auto* plan = std::get_if<lanes::Plan>(&operation.blueprint))
      operation.world = tables.world(*plan, subject);
    add_tiers(operation, subject);
    functions_ += '\n' + function_definition(operation, tables);
    launchers_.add(operation);
    tables_ = std::move(tables);
    if (subject.world) world_ = subject.world;
    operations_.push_back(std::move(operation));
  }

  const std::vector<Operation>& operations() const { return operations_; }
  bool has_world() const { return world_ != nullptr; }

  std::string text(const std::string& name_space) const {
    const bool is_half = config_.precision == Precision::f16;
    const auto declared = [](const Operation& one) { return function_heading(one) + ";\n"; };
    const std::string code = formatted(
        R"(using Real = {};
{}
// For one item
{}
#ifdef __CUDACC__
// For a batch
using Element = {};
{}#endif

// All that follows defines those.
namespace detail {{
{}{}{}}}  // namespace detail
{}
#ifdef __CUDACC__
{}#endif
)",
        config_.precision == Precision::f64 ? "double" : "float",
        constants_text(tree_, world_.get()), join(operations_, declared, ""),
        is_half ? "__half" : "Real", join(operations_, Launchers::declaration, ""),
        arithmetic_text(config_), world_ ? std::string(lanes::records_text) + lanes_text() : "",
        tables_.text(), functions_, launchers_.text());
    // The inner namespace keeps the linker from mixing up two headers that share the outer.
    return formatted(
        "{0}\n{1}\nnamespace {2} {{\ninline namespace code_{3} {{\n\n{4}\n}}  // namespace "
        "code_{3}\n}}  // namespace {2}\n{5}",
        manual_text(workspace_, options_, name_space, operations_, world_.get()),
        formatted(opening, is_half ? "#include <cuda_fp16.h>\n" : ""), name_space,
        digest(code).substr(0, 8), code, closing);
  }

 private:
  /// As the CPU runs it by default, but for a GPU's fast sines.
  Operation operation_for(const KernelEntry& entry, const Subject& subject) const {
    KernelConfig config = config_;
    config.device = Device::cpu;
    config.tuning = entry.default_tuning(subject, config);
    if (!entry.is_cubic) config.device = Device::cuda;
    Operation operation{&entry, function_name(entry.name), entry.signature(subject),
                        (*entry.drafter)(subject, config)};
    for (Port& port : operation.signature.outputs) {
      if (std::ranges::count(operation.signature.inputs, port.name, &Port::name) > 0)
        port.name += "_out";
    }
    return operation;
  }

  void add_tiers(Operation& operation, const Subject& subject) const {
    const KernelEntry& entry = *operation.entry;
    KernelConfig config = config_;
    size_t smaller = 0;
    for (const auto& [size, choice] : tunings_for(entry, subject, options_, config_)) {
      const auto& [tuning, is_tuned] = choice;
      const size_t least_count = smaller > 0 ? boundary(smaller, size) : 0;
      smaller = size;
      if (config.tuning == tuning) {
        operation.tiers.back().is_tuned |= is_tuned;
        continue;
      }
      config.tuning = tuning;
      const portable::Blueprint blueprint = (*entry.drafter)(subject, config);
      if (const auto* sheet = std::get_if<trace::SheetProgram>(&blueprint))
        operation.scratch = std::max({operation.scratch, sheet->term_count(), size_t{1}});
      operation.tiers.push_back({least_count, tuning, is_tuned,
                                 portable::launches_of(blueprint, config, operation.world)});
    }
  }

  const Workspace& workspace_;
  const HeaderOptions& options_;
  Tree tree_;
  KernelConfig config_;
  Launchers launchers_;
  Tables tables_;
  std::string functions_;
  std::vector<Operation> operations_;
  std::shared_ptr<const World> world_;
};

void check_path(const std::filesystem::path& path) {
  if (!std::set<std::string>{".cuh", ".h", ".hpp"}.contains(extension_of(path)))
    throw Error("{}: give the header a name that ends in .cuh, .hpp or .h.", path.string());
  check_folder_of(path);
}

}  // namespace

const std::vector<std::string>& usual_operations() {
  static const std::vector<std::string> names{
      "pose",      "jacobian",         "inverse-dynamics",          "forward-dynamics",
      "gravity",   "mass-matrix",      "inverse-dynamics-gradient", "forward-dynamics-gradient",
      "collision", "collision-verdict"};
  return names;
}

std::string why_not_portable(const KernelEntry& entry) {
  const std::string& name = entry.name;
  if (entry.family != Family::robot || name.find("potential") != std::string::npos)
    return "It does not depend on the robot.";
  if (name.ends_with("-trajectory") || !entry.drafter)
    return "It works along a whole path, and a header's functions take one item.";
  return "";
}

HeaderReport write_header(const std::filesystem::path& path, const Workspace& workspace,
                          const HeaderOptions& options) {
  const Robot& robot = *workspace.robot;
  check_path(path);
  if (options.name_space) check_namespace(*options.name_space);
  robot.require_joints();
  HeaderReport report{.name_space = options.name_space.value_or(namespace_for(robot.name))};

  const bool is_chosen = !options.operations.empty();
  Writer writer(workspace, options);
  for (const std::string& name : is_chosen ? options.operations : usual_operations()) {
    const KernelEntry& entry = find_kernel(name);
    if (std::ranges::count(report.operations, name) > 0) continue;
    try {
      writer.add(entry);
    } catch (const Error& error) {
      if (is_chosen) throw Error("{} cannot go in a header. {}", name, error.what());
      report.notes.push_back(formatted("{} is left out. {}", name, error.what()));
      continue;
    }
    report.operations.push_back(name);
    if (std::ranges::any_of(writer.operations().back().tiers, &Tier::is_tuned))
      report.tuned.push_back(name);
  }
  if (workspace.setup.wrench.acts())
    report.notes.emplace_back(
        "The wrench on the tool is not compiled in. A header takes one only as an input.");
  if (writer.has_world())
    std::ranges::copy(robot.shapes->substitutions(robot), std::back_inserter(report.notes));

  const std::string text = writer.text(report.name_space);
  write_file(path, [&](std::ostream& stream) { stream << text; });
  report.bytes = text.size();
  return report;
}

}  // namespace kinescope
