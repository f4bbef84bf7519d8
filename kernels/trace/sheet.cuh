// How a block fills one section of a few items' sheets. The emitter puts their sizes before it, and
// whether their terms pass through shared memory.

/// One lane of one item.
struct Seat {
  Size item;
  unsigned lane;
  const Real* terms;
};

class Block {
 public:
  /// Blocks take one section after another, so that the code at work fits the instruction cache.
  /// With more blocks than groups of items, neighbours share a group's lanes.
  Block(Size count, const Real* terms) {
    const unsigned blocks = gridDim.x / sections;
    section_ = blockIdx.x / blocks;
    shares_ = blocks / unsigned((max(count, Size(1)) + most_items - 1) / most_items);
    first_ = Size(blockIdx.x % blocks / shares_) * most_items;
    items_ = unsigned(min(count - first_, Size(most_items)));
    terms_ = terms + first_ * term_count;
    if (!is_staged) return;
    const float4* from = reinterpret_cast<const float4*>(terms_);
#pragma unroll 8
    for (unsigned k = threadIdx.x; k < items_ * term_count * sizeof(Real) / 16; k += blockDim.x)
      reinterpret_cast<float4*>(shared)[k] = __ldg(from + k);
    __syncthreads();
  }

  template <class Work>
  __forceinline__ void each(unsigned section, Work work) const {
    if (section != section_) return;
#pragma unroll 1
    for (unsigned turn = blockIdx.x % shares_ * blockDim.x + threadIdx.x; turn < items_ * lanes;
         turn += shares_ * blockDim.x) {
      const unsigned item = turn / lanes;
      work(Seat{first_ + item, turn % lanes, (is_staged ? shared : terms_) + item * term_count});
    }
  }

 private:
  unsigned section_;
  unsigned shares_;
  Size first_;
  unsigned items_;
  const Real* terms_;
};

inline unsigned shared_address(const Real* place) { return __cvta_generic_to_shared(place); }
inline Size global_address(const Real* place) { return __cvta_generic_to_global(place); }

/// Streaming stores leave the code in the second cache.
template <class Number>
void put(Number* place, Real value, bool adds) {
  const Number sum(adds ? Real(*place) + value : value);
  if constexpr (sizeof(Number) < 4) {
    *place = sum;
  } else {
    __stcs(place, sum);
  }
}
