// How a block shares the work of a few items. The emitter puts `pitch` before it: the cells of
// shared memory for each item. The launch says how many items by how much memory it gives.

/// One lane of one item.
struct Place {
  Real* cells;
  unsigned lane;
  Size item;
  Size count;

  template <int Width, class Number>
  Number* in(Number* array, unsigned k) const {
    return array + (batch_first ? item * Width + k : k * count + item);
  }
};

class Team {
 public:
  explicit Team(Size count) : count_(count) {
    unsigned bytes;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    const unsigned most = bytes / (pitch * sizeof(Real));
    first_ = Size(blockIdx.x) * most;
    items_ = unsigned(min(count - first_, Size(most)));
  }

  /// Neighbouring threads get places whose numbers lie side by side in the arrays.
  template <unsigned Lanes, int Unroll = 1, class Work>
  __forceinline__ void each(Work work) const {
#pragma unroll Unroll
    for (unsigned turn = threadIdx.x; turn < items_ * Lanes; turn += blockDim.x) {
      const unsigned item = batch_first || Lanes == 1 ? turn / Lanes : turn % items_;
      const unsigned lane = batch_first || Lanes == 1 ? turn % Lanes : turn / items_;
      work(Place{shared + item * pitch, lane, first_ + item, count_});
    }
  }

 private:
  Size count_;
  Size first_;
  unsigned items_;
};

/// Makes the compiler read cells again, where it would keep what it read in a register, and spill.
inline void forget() { asm volatile("" ::: "memory"); }
