#pragma once

#include "kernels/trace/cuda_text.hpp"
#include "kernels/trace/sheet.hpp"

namespace kinescope::trace {

/// Where a block reads its items' terms. These are the values of Tuning::variant.
enum SheetVariant { terms_shared, terms_global };

/// The tail's kernel, whose one input is the terms.
CompileRequest emit_sheet_cuda(const SheetProgram& sheet, const KernelConfig& config);

}  // namespace kinescope::trace
