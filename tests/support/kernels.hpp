#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope::test {

using Numbers = std::vector<double>;

/// Runs a kernel on batch-first arrays.
std::vector<Numbers> outputs_of(const char* name, const Subject& subject,
                                const KernelConfig& config, const std::vector<Numbers>& given,
                                size_t count, size_t samples = 1);

}  // namespace kinescope::test
