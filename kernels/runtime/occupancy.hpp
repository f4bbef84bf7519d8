#pragma once

#include <string>

namespace kinescope {

/// A GPU launch, in one or two dimensions.
struct LaunchShape {
  size_t blocks = 1;
  int block_x = 32;
  int block_y = 1;
  size_t shared_bytes = 0;  ///< For each block, beyond what the code declares.

  int threads() const { return block_x * block_y; }
};

/// What a launch takes from a multiprocessor.
struct Occupancy {
  LaunchShape shape;
  int registers = 0;        ///< For each thread.
  size_t spill_bytes = 0;   ///< A thread's local memory.
  size_t shared_bytes = 0;  ///< For each block, in all.
  int resident_blocks = 0;
  double share = 0;     ///< Of the warps that a multiprocessor can hold.
  std::string limiter;  ///< "registers", "shared memory", "blocks" or "warps".
};

/// Throws Error unless the selected GPU can have blocks of that many threads.
void check_block_threads(int threads);

/// For a loaded CUDA function on the selected GPU. Throws Error, saying what is over which limit,
/// if it cannot be launched in that shape.
Occupancy find_occupancy(const void* function, const LaunchShape& shape);

}  // namespace kinescope
