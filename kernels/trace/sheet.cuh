// How a block fills the sheets of a few items. The emitter puts their sizes before it, and whether
// terms and outputs pass through shared memory.

/// One lane of one of a block's items.
struct Seat {
  unsigned item;
  unsigned lane;
  const Real* terms;
};

class Block {
 public:
  /// With more blocks than groups of items, neighbours share a group's lanes.
  Block(Size count, const Real* terms) {
    shares_ = gridDim.x / unsigned((max(count, Size(1)) + most_items - 1) / most_items);
    first_ = Size(blockIdx.x / shares_) * most_items;
    items_ = unsigned(min(count - first_, Size(most_items)));
    terms_ = terms + first_ * term_count;
    if (!stages_terms) return;
    const float4* from = reinterpret_cast<const float4*>(terms_);
#pragma unroll 8
    for (unsigned k = threadIdx.x; k < items_ * term_count * sizeof(Real) / 16; k += blockDim.x)
      reinterpret_cast<float4*>(shared)[k] = __ldg(from + k);
    __syncthreads();
  }

  template <class Work>
  __forceinline__ void each(Work work) const {
#pragma unroll 1
    for (unsigned turn = blockIdx.x % shares_ * blockDim.x + threadIdx.x; turn < items_ * lanes;
         turn += shares_ * blockDim.x) {
      const unsigned item = turn / lanes;
      work(Seat{item, turn % lanes, (stages_terms ? shared : terms_) + item * term_count});
    }
  }

  template <unsigned Width>
  Stored* row(Stored* array, unsigned start, const Seat& seat) const {
    return (stages_outputs ? stage<Width>(array, start) : array + first_ * Width) +
           seat.item * Width;
  }

  /// In whole sectors: a write that ends inside one costs as much as two.
  template <unsigned Width>
  void flush(Stored* array, unsigned start) const {
    const Stored* from = stage<Width>(array, start);
    Stored* to = array + first_ * Width;
    const unsigned count = items_ * Width;
    const unsigned head = min(unsigned(-Size(to) % 32 / sizeof(Stored)), count);
    constexpr unsigned wide = 16 / sizeof(Stored);
    const unsigned tail = count - (count - head) % wide;
#pragma unroll 4
    for (unsigned k = head + wide * threadIdx.x; k < tail; k += wide * blockDim.x)
      __stcs(reinterpret_cast<float4*>(to + k), *reinterpret_cast<const float4*>(from + k));
    const unsigned odd = threadIdx.x < head ? threadIdx.x : threadIdx.x - head + tail;
    if (odd < count) to[odd] = from[odd];
  }

 private:
  /// An output's rows in shared memory, which start as far into a sector as they do in the array.
  template <unsigned Width>
  Stored* stage(Stored* array, unsigned start) const {
    return reinterpret_cast<Stored*>(reinterpret_cast<char*>(shared) + start +
                                     Size(array + first_ * Width) % 32);
  }

  unsigned shares_;
  Size first_;
  unsigned items_;
  const Real* terms_;
};

inline unsigned shared_address(const Real* place) { return __cvta_generic_to_shared(place); }
inline Size global_address(const Real* place) { return __cvta_generic_to_global(place); }

inline void put(Stored* place, Real value, bool adds) {
  *place = Stored(adds ? Real(*place) + value : value);
}
