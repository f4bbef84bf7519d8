#include "engine/generate/launchers.hpp"

#include <ranges>

#include "engine/generate/execution_space.hpp"
#include "engine/generate/functions.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/digest.hpp"

namespace kinescope::generate {
namespace {

/// What each kernel's source starts with, and a header has once.
constexpr std::string_view prelude =
#include "kernels/runtime/prelude.cuh.inc"
    ;

constexpr std::string_view host_text =
#include "kernels/trace/launch_shapes.cuh.inc"
    "\n"
#include "kernels/portable/launcher.cuh.inc"
    ;

std::string heading_of(const Operation& operation) {
  return formatted("static cudaError_t launch_{}({}, {}size_t count, cudaStream_t stream)",
                   operation.name, parameters_of(operation.signature, "Element"),
                   operation.scratch > 0 ? "Real* scratch, " : "");
}

}  // namespace

std::string Launchers::declaration(const Operation& operation) {
  const std::string scratch =
      formatted("constexpr size_t {}_scratch = {};\n", operation.name, operation.scratch);
  return formatted("{}template <int Use = 0>\n{};\n", operation.scratch > 0 ? scratch : "",
                   heading_of(operation));
}

void Launchers::add(const Operation& operation) {
  const Signature& signature = operation.signature;
  const auto pointers = [&](const std::vector<Port>& ports, std::string_view qualifier) {
    return join(ports, [&](const Port& port) {
      if (storage_ != Precision::f16) return port.name;
      return formatted("reinterpret_cast<{}detail::Half*>({})", qualifier, port.name);
    });
  };
  const std::string inputs = pointers(signature.inputs, "const ");
  const std::string outputs = pointers(signature.outputs, "");

  definitions_ += formatted("\ntemplate <int Use>\n{} {{\n", heading_of(operation));
  if (signature.repeats) definitions_ += "  if (steps == 0) return cudaErrorInvalidValue;\n";
  if (operation.scratch > 0)
    definitions_ += "  if (size_t(scratch) % 16 != 0) return cudaErrorInvalidValue;\n";
  for (const Tier& tier : operation.tiers | std::views::reverse) {
    std::string body;
    if (operation.scratch > 0) {
      body = formatted(
          "    const cudaError_t error = {};\n    if (error != cudaSuccess) return error;\n",
          call(tier.launches.front(), inputs, "scratch", false));
    }
    body += formatted(
        "    return {};\n",
        call(tier.launches.back(), body.empty() ? inputs : "scratch", outputs, signature.repeats));
    const std::string test = formatted("if (count >= {}) ", tier.least_count);
    definitions_ += formatted("  {}{{\n{}  }}\n", tier.least_count > 0 ? test : "", body);
  }
  definitions_ += "}\n";
}

std::string Launchers::call(const portable::Launch& launch, const std::string& inputs,
                            const std::string& outputs, bool repeats) {
  const Tuning& tuning = launch.tuning;
  const auto text_of = [&](double value) { return literal(value, arithmetic_of(storage_)); };
  return formatted(
      "detail::launch<{}>(detail::{}::{}<Use>,\n"
      "        {{detail::Crew::{}, {}, {}, {}, {}, {}, {}, {}}},\n"
      "        {{{{count, {}, nullptr}}, {{{}}}, {{{}}}, {{{}}}}}, stream)",
      calls_++, add_kernel(launch.request), launch.entry,
      std::array{"thread", "team", "sheet"}[static_cast<size_t>(launch.crew)], tuning.block_x,
      tuning.items, tuning.grid, launch.shared_bytes, 1024 * tuning.shared, launch.lanes,
      launch.sections, repeats ? "steps" : "1", inputs, outputs, join(launch.uniforms, text_of));
}

std::string Launchers::add_kernel(const CompileRequest& request) {
  std::string heading = "template <int>\nstatic __global__";
  if (request.most_registers > 0) heading += formatted(" __maxnreg__({})", request.most_registers);
  const auto [entry, is_new] = namespaces_.try_emplace(digest(heading + request.source),
                                                       formatted("gpu{}", namespaces_.size()));
  if (is_new) {
    kernels_ += formatted(
        "\nnamespace {0} {{\n{1}}}  // namespace {0}\n", entry->second,
        with_execution_space(request.source.substr(prelude.size()), "__device__", heading));
  }
  return entry->second;
}

std::string Launchers::text() const {
  return formatted("namespace detail {{\n{}\n{}{}}}  // namespace detail\n{}",
                   with_execution_space(prelude, "__device__"), host_text, kernels_, definitions_);
}

}  // namespace kinescope::generate
