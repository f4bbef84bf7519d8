#pragma once

#include "kernels/trace/cuda_text.hpp"
#include "kernels/trace/sheet.hpp"

namespace kinescope::trace {

/// Where a block keeps its items' terms and outputs. These are the values of Tuning::variant.
enum SheetVariant { all_shared, terms_shared, in_global };

/// A block's items, and its shared memory.
struct SheetBlock {
  size_t items;
  bool stages_terms;
  bool stages_outputs;
  std::vector<size_t> starts;  ///< In bytes: of each output, and the end. Terms come first.

  SheetBlock(const SheetProgram& sheet, const Tuning& tuning, Precision stored);
  size_t bytes() const { return starts.back(); }
};

/// The tail's kernel, whose one input is the terms.
CompileRequest emit_sheet_cuda(const SheetProgram& sheet, const KernelConfig& config);

}  // namespace kinescope::trace
