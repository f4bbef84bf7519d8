// How a block shares the work of a few items. The emitter puts `pitch` before it: the cells of
// shared memory for each item. The launch says how many items by how much memory it gives.

/// One lane of one item.
struct Place {
  Real* cells;
  unsigned lane;
  Size item;
  Size count;

  /// Points PTX's `cells` at them. The compiler cannot know that the last term is zero, so after
  /// each call it reads cells again, where it would keep their numbers in registers and spill
  /// those.
  __forceinline__ void find_cells(unsigned time) const {
    const unsigned address = __cvta_generic_to_shared(cells) + 16 * time * unsigned(count >> 62);
    asm volatile("mov.b32 cells, %0;" ::"r"(address) : "memory");
  }

  template <int Width, class Number>
  Number* in(Number* array, unsigned k) const {
    return array + (batch_first ? item * Width + k : k * count + item);
  }

  /// A warp's write ends inside sectors of the cache, which cost double. Pairs halve those ends.
  template <int Width>
  __forceinline__ void put_two(Stored* array, unsigned k, Real first, Real second) const {
    struct alignas(2 * sizeof(Stored)) Two {
      Stored first, second;
    };
    if (batch_first && Size(array) % sizeof(Two) == 0) {
      *reinterpret_cast<Two*>(in<Width>(array, k)) = {Stored(first), Stored(second)};
    } else {
      *in<Width>(array, k) = Stored(first);
      *in<Width>(array, k + 1) = Stored(second);
    }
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
    // Blocks' first warps share one scheduler, so each block starts from a warp of its own.
    thread_ = (threadIdx.x + warp * (blockIdx.x * 0x9E3779B1 >> 24)) % blockDim.x;
  }

  /// Neighbouring threads get places whose numbers lie side by side in the arrays.
  template <unsigned Lanes, int Unroll = 1, class Work>
  __forceinline__ void each(Work work) const {
#pragma unroll Unroll
    for (unsigned turn = thread_; turn < items_ * Lanes; turn += blockDim.x) {
      const unsigned item = batch_first || Lanes == 1 ? turn / Lanes : turn % items_;
      const unsigned lane = batch_first || Lanes == 1 ? turn % Lanes : turn / items_;
      work(Place{shared + item * pitch, lane, first_ + item, count_});
    }
  }

  /// Fills the team's rows of an output from cells, in aligned fours: a write that ends inside a
  /// sector of the cache costs as much as two.
  template <unsigned Width, class CellOf>
  __forceinline__ void flush(Stored* array, CellOf cell_of) const {
    Stored* rows = array + first_ * Width;
    const unsigned count = items_ * Width;
    const auto number = [&](unsigned k) {
      return Stored(shared[k / Width * pitch + cell_of(k % Width)]);
    };
    const unsigned head = min(unsigned(-Size(rows) % 32 / sizeof(Stored)), count);
    const unsigned tail = count - (count - head) % 4;
#pragma unroll 2
    for (unsigned k = head + 4 * threadIdx.x; k < tail; k += 4 * blockDim.x) {
      *reinterpret_cast<Four*>(rows + k) =
          Four{{number(k), number(k + 1), number(k + 2), number(k + 3)}};
    }
    const unsigned odd = threadIdx.x < head ? threadIdx.x : threadIdx.x - head + tail;
    if (odd < count) rows[odd] = number(odd);
  }

 private:
  Size count_;
  Size first_;
  unsigned items_;
  unsigned thread_;
};
