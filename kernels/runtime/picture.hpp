#pragma once

#include <cmath>

#include "kernels/runtime/kernel_config.hpp"

// For kernels whose items are the pixels of a picture.
namespace kinescope {

/// For a benchmark's picture of that many pixels: the least that makes it 16:9 or wider.
inline size_t picture_width(size_t pixels) {
  size_t height = std::max(std::sqrt(pixels * 9.0 / 16), 1.0);
  while (pixels % height != 0) --height;
  return std::max<size_t>(pixels / height, 1);
}

/// They work in f32 on their own formats, whatever is asked.
inline KernelConfig for_pictures(KernelConfig config) {
  config.precision = Precision::f32;
  config.output.reset();
  config.layout = Layout::batch_first;
  config.fast_math = false;
  return config;
}

}  // namespace kinescope
