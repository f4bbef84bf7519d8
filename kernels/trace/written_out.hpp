#pragma once

#include "kernels/trace/sheet.hpp"

namespace kinescope::trace {

/// A sheet as one program that gives the same numbers, in which each part's zeros have folded
/// away. There is none if it would still be too long.
std::optional<Program> written_out(const SheetProgram& sheet);

}  // namespace kinescope::trace
