// How threads fill a sheet, a lane each. The emitter puts `lanes` before it, and `staged_items`:
// how many items a block gathers in shared memory, or 0 if its threads write to the arrays.

struct Seat {
  Size first;  ///< The block's first item, if it is staged.
  Size item;
  unsigned lane;
  bool is_taken;

  explicit Seat(Size count) : first(Size(blockIdx.x) * staged_items) {
    const Size turn = staged_items > 0 ? threadIdx.x : Size(blockIdx.x) * blockDim.x + threadIdx.x;
    item = first + turn / lanes;
    lane = turn % lanes;
    is_taken = item < count && (staged_items == 0 || turn < staged_items * lanes);
  }

  /// An output's rows in shared memory, which start as far into a sector as they do in the array.
  template <unsigned Width>
  Stored* stage(Stored* array, unsigned start) const {
    return reinterpret_cast<Stored*>(reinterpret_cast<char*>(shared) + start +
                                     Size(array + first * Width) % 32);
  }

  template <unsigned Width>
  Stored* row(Stored* array, unsigned start) const {
    if (staged_items == 0) return array + item * Width;
    return stage<Width>(array, start) + unsigned(item - first) * Width;
  }

  /// In whole sectors: a write that ends inside one costs as much as two.
  template <unsigned Width>
  void flush(Stored* array, unsigned start, Size count) const {
    const Stored* from = stage<Width>(array, start);
    Stored* to = array + first * Width;
    const unsigned numbers = unsigned(min(count - first, Size(staged_items))) * Width;
    const unsigned head = min(unsigned(-Size(to) % 32 / sizeof(Stored)), numbers);
    constexpr unsigned each = 16 / sizeof(Stored);
    const unsigned tail = numbers - (numbers - head) % each;
#pragma unroll 4
    for (unsigned k = head + each * threadIdx.x; k < tail; k += each * blockDim.x)
      __stcs(reinterpret_cast<float4*>(to + k), *reinterpret_cast<const float4*>(from + k));
    const unsigned odd = threadIdx.x < head ? threadIdx.x : threadIdx.x - head + tail;
    if (odd < numbers) to[odd] = from[odd];
  }
};

inline void put(Stored* place, Real value, bool adds) {
  *place = Stored(adds ? Real(*place) + value : value);
}
