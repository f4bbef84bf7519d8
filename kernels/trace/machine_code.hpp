#pragma once

#include <memory>
#include <vector>

#include "kernels/runtime/device.hpp"
#include "kernels/trace/program.hpp"

namespace Xbyak {
class CodeGenerator;
}

namespace kinescope::trace {

/// A program's body as x86 vector code that works on as many items as a register holds.
class MachineCode {
 public:
  /// Arrays of inputs and results have a row for each slot, `row_bytes` apart.
  MachineCode(const Program& program, InstructionSet instructions, size_t row_bytes);
  ~MachineCode();

  size_t vector_bytes() const { return vector_bytes_; }
  /// Scratch space that a call needs.
  size_t spill_bytes() const { return spill_bytes_; }

  void operator()(const std::byte* uniforms, const std::byte* inputs, std::byte* results,
                  std::byte* spill) const {
    entry_(uniforms, inputs, results, spill, constants_.data());
  }

 private:
  class Assembler;

  size_t vector_bytes_;
  size_t spill_bytes_ = 0;
  std::vector<std::uint64_t> constants_;
  std::unique_ptr<Xbyak::CodeGenerator> code_;
  void (*entry_)(const void*, const void*, void*, void*, const void*);
};

}  // namespace kinescope::trace
