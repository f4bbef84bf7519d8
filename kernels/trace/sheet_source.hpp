#pragma once

#include "kernels/trace/cuda_text.hpp"
#include "kernels/trace/sheet.hpp"

namespace kinescope::trace {

/// How many items a block gathers in shared memory before it writes them, and in how many bytes.
struct Staging {
  size_t items = 0;
  std::vector<size_t> starts{0};  ///< Of each output, and the end.

  Staging(const SheetProgram& sheet, const Tuning& tuning, Precision stored);
  size_t bytes() const { return starts.back(); }
};

/// The tail's kernel, whose one input is the terms. Throws Error if it cannot have that tuning.
CompileRequest emit_sheet_cuda(const SheetProgram& sheet, const KernelConfig& config);

}  // namespace kinescope::trace
