// A GPU's Gaussian blur. Besides what runs.cuh needs, it needs `radius`, and a block's `threads`.
// A block goes down `items` tiles of `rows`. In each, a thread blurs down a column into shared
// memory, and then along four pixels.

constexpr int colours = in_channels > 2 ? 3 : 1;
constexpr int tile_width = (threads - 2 * radius) / 4 * 4;

/// Sums under 2²⁴, whose bits as floats are in proportion to them: no conversion is needed.
extern __shared__ uint4 columns[];

/// They follow those, and start at the tile's first column.
Byte* alphas() { return reinterpret_cast<Byte*>(columns + colours * rows * threads / 4); }

/// Two rows' levels of a channel are multiplied and added by one instruction.
void blur_down(const unsigned (&words)[rows + 2 * radius], const Settings& settings) {
  if (colours < in_channels && threadIdx.x >= radius) {
#pragma unroll
    for (int row = 0; row < rows; ++row)
      alphas()[row * threads + threadIdx.x - radius] = words[row + radius] >> 8 * colours;
  }
#pragma unroll
  for (int c = 0; c < colours; ++c) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      unsigned sum = 0;
#pragma unroll
      for (int i = row / 2 * 2; i <= row + 2 * radius; i += 2) {
        const unsigned levels = __byte_perm(words[i], words[i + 1], c < 2 ? 0x5140 : 0x7362);
        const unsigned weights = settings.weight_pairs[i + 1 - row];
        sum = c % 2 == 0 ? __dp2a_lo(weights, levels, sum) : __dp2a_hi(weights, levels, sum);
      }
      reinterpret_cast<unsigned*>(columns)[(c * rows + row) * threads + threadIdx.x] = sum;
    }
  }
}

void blur_along(const Arguments& arguments, int left, int top) {
  const Settings& settings = arguments.settings;
  constexpr int quads = threads / 4;
  const int quad = threadIdx.x % quads, count = (settings.width - left - 4 * quad) * in_channels;
  if (4 * quad >= tile_width || count <= 0) return;
  const bool is_whole = settings.width % 4 == 0;
#pragma unroll(radius <= 6 ? 4 : 1)
  for (int turn = 0; turn < rows / 4; ++turn) {
    const int row = 4 * turn + threadIdx.x / quads;
    if (top + row >= settings.height) return;
    const Size first = Size((top + row) * settings.width + left + 4 * quad) * in_channels;
    using Pixels = Run<Byte, 4 * in_channels>;
    using Near = Run<float, (2 * radius + 7) / 4 * 4>;
    const auto given = reinterpret_cast<const Run<Byte, 4>*>(alphas())[row * quads + quad];
    int levels[4][colours];
#pragma unroll
    for (int c = 0; c < colours; ++c) {
      const Near near = reinterpret_cast<const Near&>(columns[(c * rows + row) * quads + quad]);
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        float sum = 0;
#pragma unroll
        for (int i = -radius; i <= radius; ++i)
          sum = fmaf(0x1p77F * settings.weights[i < 0 ? -i : i], near[k + radius + i], sum);
        // A product this small is rounded to a whole number of units, which are its bits.
        levels[k][c] = __float_as_int(sum * (0x1p-77F / whole_weight));
      }
    }
    Pixels::of([&](int i) {
      return i % in_channels < colours ? levels[i / in_channels][i % in_channels]
                                       : given[i / in_channels];
    }).write(arguments.output + first, is_whole, count);
  }
}

void work(const Arguments& arguments) {
  const Settings& settings = arguments.settings;
  const unsigned across = (settings.width + tile_width - 1) / tile_width;
  const int left = blockIdx.x % across * tile_width, first = blockIdx.x / across * rows * items;
  const int end = min(first + rows * items, settings.height);
  const int column = min(max(left - radius + int(threadIdx.x), 0), settings.width - 1);
  const auto word_in = [&](int row) {
    return word_at(arguments.input,
                   unsigned(min(row, settings.height - 1) * settings.width + column));
  };
  unsigned words[rows + 2 * radius];
#pragma unroll
  for (int i = 0; i < rows + 2 * radius; ++i)
    words[i] = word_in(i < radius ? max(first - radius + i, 0) : first - radius + i);

#pragma unroll 1
  for (int top = first; top < end; top += rows) {
    blur_down(words, settings);
    __syncthreads();
    // The next rows are on their way while these are finished.
    if (top + rows < end) {
#pragma unroll
      for (int i = 0; i < rows + 2 * radius; ++i)
        words[i] = i < 2 * radius ? words[i + rows] : word_in(top + rows - radius + i);
    }
    blur_along(arguments, left, top);
    __syncthreads();
  }
}
