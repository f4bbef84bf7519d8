// How a kernel with a thread for each item moves them. The emitter puts these before it:
//   items, strided  items for each thread, and whether blocks stride over the batch
//   staged          whether batch-first arrays pass through shared memory
//   stage_pitch     Reals of shared memory for each thread

/// `Count` neighbouring numbers, starting at `First`, of an output whose items are `Width` wide.
template <int Width, int First, int Count>
struct Piece {
  Real values[Count];

  // Not an aggregate: NVRTC tries to fold those to constants, by a search of exponential time.
  template <class... Reals>
  explicit Piece(Reals... given) : values{given...} {}
};

/// A thread's item, and its part in moving the items of its warp.
///
/// A thread that reads its own batch-first row shares no cache line with the threads beside it.
/// Staging lets the warp read its rows in address order, and then trade numbers in shared memory.
class Item {
 public:
  Item(Size count, Size samples, Size blocks_first)
      : count_(count),
        samples_(samples),
        lane_(threadIdx.x % warp),
        first_(blocks_first + threadIdx.x - lane_),
        rows_(first_ >= count ? 0 : int(min(count - first_, Size(warp)))),
        series_(count >> 32 == 0 ? unsigned(index()) / unsigned(samples) : index() / samples) {}

  /// A staged warp keeps its spare threads, which help to move numbers.
  bool idle() const { return staged ? rows_ == 0 : is_spare(); }
  bool is_spare() const { return lane_ >= rows_; }
  Real sample() const { return Real(unsigned(index() - series_ * samples_)); }

  template <int Width>
  void read_series(const Given* array, Real* values) const {
    const Given* row = array + (batch_first ? series_ * Width : series_);
#pragma unroll
    for (int k = 0; k < Width; ++k)
      values[k] = load(row + (batch_first ? k : k * (count_ / samples_)));
  }

  /// Starts reading. If staged, `values` are the thread's own only after `trade`.
  template <int Width, int First, int Count>
  void read(const Given* array, Real* values) const {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      values[First + k] = has_turn<Count>(k) ? load(at<Width, First, Count>(array, k)) : Real(1);
    }
  }

  template <int First, int Count>
  void trade(Real* values) const {
    if constexpr (staged && Count > 1) {
#pragma unroll
      for (int k = 0; k < Count; ++k) in_address_order<Count>(k) = values[First + k];
      __syncwarp();
#pragma unroll
      for (int k = 0; k < Count; ++k) values[First + k] = in_own_row<Count>(k);
      __syncwarp();
    }
  }

  template <int Width, int First, int Count>
  void write(Stored* array, Piece<Width, First, Count> piece) const {
    if constexpr (staged && Count > 1) {
#pragma unroll
      for (int k = 0; k < Count; ++k) in_own_row<Count>(k) = piece.values[k];
      // Unrolled, a matrix's writes would be most of the code, and most of the time to compile it.
      if constexpr (Width > 64) return flush<Width, Count, 0>(array + First);
      __syncwarp();
#pragma unroll
      for (int k = 0; k < Count; ++k) piece.values[k] = in_address_order<Count>(k);
      __syncwarp();
    }
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (has_turn<Count>(k)) *at<Width, First, Count>(array, k) = Stored(piece.values[k]);
    }
  }

  /// Number `k` of rows of `Count` that start `Region` Reals into each thread's share of the stage.
  template <int Count, int Region = 0>
  Real& in_own_row(int k) const {
    return stage()[Region * warp + lane_ * (Count | 1) + k];
  }

  /// Writes those rows to an array whose items are `Width` wide.
  template <int Width, int Count, int Region>
  void flush(Stored* array) const {
    __syncwarp();
    Stored* rows = array + first_ * Width;
    if (Width == Count && rows_ * Count % 4 == 0 && Size(rows) % sizeof(Four) == 0) {
      // A known count lets every read start before the first write.
      rows_ == warp ? flush_by_fours<Count, Region>(rows, warp)
                    : flush_by_fours<Count, Region>(rows, rows_);
    } else {
#pragma unroll 4
      for (int k = 0; k < Count; ++k) {
        if (has_turn<Count>(k))
          rows[turn<Count, Width>(k)] = Stored(in_address_order<Count, Region>(k));
      }
    }
    __syncwarp();
  }

 private:
  template <int Count, int Region>
  __forceinline__ void flush_by_fours(Stored* rows, unsigned row_count) const {
    const Real* kept = stage() + Region * warp;
#pragma unroll 7
    for (unsigned first = 4 * lane_; first < Count * row_count; first += 4 * warp) {
      Four four;
#pragma unroll
      for (unsigned k = 0; k < 4; ++k) {
        four.values[k] = Stored(kept[first + k + (Count % 2 == 0 ? (first + k) / Count : 0)]);
      }
      *reinterpret_cast<Four*>(rows + first) = four;
    }
  }

  Size index() const { return first_ + (staged ? min(lane_, rows_ - 1) : lane_); }

  template <int Count>
  bool has_turn(int k) const {
    return !staged || k * warp + lane_ < rows_ * Count;
  }

  /// Where the thread's k-th turn falls among rows of `Count` numbers that lie `Pitch` apart.
  template <int Count, int Pitch>
  unsigned turn(int k) const {
    const unsigned position = k * warp + lane_;
    return position + position / Count * (Pitch - Count);
  }

  template <int Width, int First, int Count, class Number>
  Number* at(Number* array, int k) const {
    if (staged) return array + first_ * Width + First + turn<Count, Width>(k);
    return array + (batch_first ? index() * Width + First + k : (First + k) * count_ + index());
  }

  Real* stage() const { return shared + threadIdx.x / warp * (warp * stage_pitch); }

  // An odd pitch puts the threads' rows in different banks.
  template <int Count, int Region = 0>
  Real& in_address_order(int k) const {
    return stage()[Region * warp + turn<Count, Count | 1>(k)];
  }

  Size count_;
  Size samples_;
  int lane_;
  Size first_;
  int rows_;
  Size series_;
};

template <class Work>
__forceinline__ void for_each_item(const Call& call, Work work) {
  const Size span = blockDim.x * items;
  Size first = blockIdx.x * span;
#pragma unroll 1
  do {
#pragma unroll
    for (int k = 0; k < items; ++k) {
      const Item item(call.count, call.samples, first + k * blockDim.x);
      if (!item.idle()) work(item);
    }
    first += gridDim.x * span;
  } while (strided && first < call.count);
}
