// A GPU's thread that has one item of a batch. The emitter puts `Arguments`, `place_item`,
// `placed_count` and `places_in_shared` before it.

/// In shared memory a warp's threads have a bank each, whichever rows they read.
constexpr int placed_stride = places_in_shared ? warp : 1;

struct Placer {
  const Arguments& arguments;

  __forceinline__ void operator()(const Real* inputs, Real* placed) const {
    place_item<placed_stride>(arguments, inputs, placed);
  }
};

/// It shares its warp's stage, which is in use only before and after.
inline Real* shared_rows() {
  return shared + threadIdx.x / warp * (warp * stage_pitch) + threadIdx.x % warp;
}

template <int Width>
__forceinline__ void read_row(const Item& item, const Given* array, Real* values) {
  item.read<Width, 0, Width>(array, values);
  item.trade<0, Width>(values);
}

template <int Width>
__forceinline__ void write_row(const Item& item, Stored* array, const Real* values) {
  Piece<Width, 0, Width> piece;
#pragma unroll
  for (int k = 0; k < Width; ++k) piece.values[k] = values[k];
  item.write(array, piece);
}
