#pragma once

#include "kernels/runtime/kernel_config.hpp"

namespace kinescope {

/// The most that a device was seen to do. Rates of memory are bytes read and written a second.
struct Ceilings {
  double copy = 0;
  double fill = 0;
  // Between the host and a GPU
  double pinned_upload = 0;
  double pinned_download = 0;
  double pageable_upload = 0;
  double pageable_download = 0;
  // Multiply-adds a second
  double f32 = 0;
  double f64 = 0;

  double arithmetic(Precision precision) const { return precision == Precision::f64 ? f64 : f32; }
};

/// It takes about a second.
Ceilings measure_ceilings(KernelConfig config);

}  // namespace kinescope
