#pragma once

#include <memory>
#include <span>

#include "kernels/runtime/kernel.hpp"
#include "kernels/vector/recipe.hpp"

namespace kinescope::vector {

std::vector<Knob> cpu_knobs(const KernelConfig& config);
Tuning default_cpu_tuning(const KernelConfig& config);
std::unique_ptr<Kernel> make_cpu_kernel(const Signature& signature, const Recipe& recipe,
                                        const KernelConfig& config);

// The same kernels as plain functions, for host code.

template <class Void>
struct Numbers {
  Void* data;
  Precision precision;
};

void cast(Numbers<const void> from, Numbers<void> to, size_t count);
void swap_axes(const void* from, void* to, size_t rows, size_t columns, size_t element_bytes);
double reduce_min(std::span<const double> values);
double reduce_max(std::span<const double> values);

}  // namespace kinescope::vector
