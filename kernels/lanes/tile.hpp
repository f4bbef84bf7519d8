#pragma once

#include "kernels/lanes/records.hpp"

namespace kinescope::lanes {

inline constexpr int tile_items = 16;

/// Up to `tile_items` items, in rows of that length.
template <class Real>
struct Tile {
  const void* record;  ///< The query's WorldRecord or FieldRecord.
  Real* inputs;
  Real* placed;
  Real* outputs;
  int count;
  /// Runs the traced part on `count` lanes.
  void (*place)(const void* code, const Real* inputs, Real* placed, int count);
  const void* code;
};

// Each is compiled for its own instruction set.
void run_sse2(Query query, const Tile<float>& tile);
void run_sse2(Query query, const Tile<double>& tile);
void run_avx2(Query query, const Tile<float>& tile);
void run_avx2(Query query, const Tile<double>& tile);
void run_avx512(Query query, const Tile<float>& tile);
void run_avx512(Query query, const Tile<double>& tile);

}  // namespace kinescope::lanes
