// How the map and the reduction read arrays. Before it come:
//   operation, inputs, items    what to do, to how many arrays, and to how many packs a thread
//   from, to, kept              as in Recipe

struct Arguments {
  Call call;
  const Given* arrays[inputs];
  Stored* output;
  double number;
  Size* scratch;
};

/// Numbers that one instruction moves.
template <class Number, int Lanes>
struct alignas(sizeof(Number) * Lanes) Pack {
  Number values[Lanes];
};

constexpr int lanes = 16 / (sizeof(Given) > sizeof(Stored) ? sizeof(Given) : sizeof(Stored));
constexpr bool has_rows = from != to || kept != to;

/// A thread's share of the stretch of the output that its block is working on.
template <int Lanes, int Count>
struct Chunk {
  Size first;
  Size total;

  Size position(int k) const { return first + (k * blockDim.x + threadIdx.x) * Lanes; }
  bool has(int k) const { return Lanes > 1 || position(k) < total; }

  Pack<Given, Lanes> read(const Given* array, int k) const {
    const Size column = has_rows ? position(k) % to : 0;
    if (!has(k) || (has_rows && column >= kept)) return {};
    return *reinterpret_cast<const Pack<Given, Lanes>*>(
        array + (has_rows ? position(k) / to * from + column : position(k)));
  }
};

/// Gives `work` each of the block's chunks: in packs where they are whole and aligned.
template <class Work>
void for_each_chunk(const Arguments& arguments, Size addresses, Work work) {
  for (const Given* array : arguments.arrays) addresses |= Size(array);
  const bool is_aligned = addresses % 16 == 0 && !(has_rows && (from | to | kept) % lanes != 0);
  const Size total = arguments.call.count * to;
  const unsigned span = blockDim.x * items * lanes;
#pragma unroll 1
  for (Size first = Size(blockIdx.x) * span; first < total; first += Size(gridDim.x) * span) {
    if (is_aligned && first + span <= total) {
      work(Chunk<lanes, items>{first, total});
    } else {
      work(Chunk<1, items * lanes>{first, total});
    }
  }
}
