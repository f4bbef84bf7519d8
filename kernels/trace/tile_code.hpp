#pragma once

#include <optional>

#include "kernels/runtime/error.hpp"
#include "kernels/trace/machine_code.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {

/// Runs a program on the CPU, on rows of `tile` numbers: one for each input and each result.
template <class Real>
class TileCode {
 public:
  /// The instructions are the CPU's best unless given.
  TileCode(Program program, std::optional<InstructionSet> wanted, size_t tile)
      : program_(std::move(program)), tile_(tile), uniforms_(program_->prologue.results.size()) {
    const InstructionSet instructions = wanted.value_or(cpu_info().instructions);
    if (instructions > cpu_info().instructions)
      throw Error("This CPU does not have {}.", to_string(instructions));
    if (instructions != InstructionSet::interpreted)
      code_.emplace(*program_, instructions, tile_ * sizeof(Real));
  }

  const Program& operator*() const { return *program_; }
  void set_parameters(std::span<const double> parameters) { program_.set_parameters(parameters); }
  /// Call it before each launch's runs.
  void refresh_uniforms(size_t samples) {
    program_.refresh_uniforms(samples, reinterpret_cast<std::byte*>(uniforms_.data()));
  }

  /// The scratch space that must follow the rows of results.
  size_t spill_bytes() const { return code_ ? code_->spill_bytes() : 0; }

  void run(const Real* inputs, Real* results, size_t count) const {
    if (!code_) return interpret_tile(inputs, results, count);
    auto* spill = reinterpret_cast<std::byte*>(results + program_->body.results.size() * tile_);
    for (size_t lane = 0; lane < count; lane += code_->vector_bytes() / sizeof(Real)) {
      (*code_)(reinterpret_cast<const std::byte*>(uniforms_.data()),
               reinterpret_cast<const std::byte*>(inputs + lane),
               reinterpret_cast<std::byte*>(results + lane), spill);
    }
  }

  /// The same, for a caller that has only a pointer.
  static void run_at(const void* code, const Real* inputs, Real* results, int count) {
    static_cast<const TileCode*>(code)->run(inputs, results, count);
  }

 private:
  void interpret_tile(const Real* inputs, Real* results, size_t count) const {
    const Listing& body = program_->body;
    std::vector<Real> values;
    for (size_t lane = 0; lane < count; ++lane) {
      interpret(body, values, [&](const Node& leaf) {
        return leaf.op == Op::input ? inputs[leaf.slot * tile_ + lane] : uniforms_[leaf.slot];
      });
      for (size_t k = 0; k < body.results.size(); ++k)
        results[k * tile_ + lane] = values[body.results[k]];
    }
  }

  LiveProgram program_;
  size_t tile_;
  std::vector<Real> uniforms_;
  std::optional<MachineCode> code_;
};

}  // namespace kinescope::trace
