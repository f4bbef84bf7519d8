#pragma once

#include "kernels/trace/cuda_text.hpp"

namespace kinescope::trace {

/// A program as a device function, for a kernel that is written by hand:
///   name<Stride>(arguments, inputs, results)
/// It reads `arguments.uniforms` and an input for each slot, and writes results `Stride` apart.
std::string function_source(const Program& program, std::string_view name, bool fast_math);

}  // namespace kinescope::trace
