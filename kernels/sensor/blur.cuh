// A GPU's Gaussian blur. Besides what runs.cuh needs, it needs `radius`, and a block's `threads`
// and `rows`. Each thread blurs down a column into shared memory, and then along four pixels.

constexpr int colours = in_channels > 2 ? 3 : 1;
constexpr int tile_width = (threads - 2 * radius) / 4 * 4;

extern __shared__ float4 columns[];

/// A byte's bits are a subnormal float, which these weights scale up: no conversion is needed.
constexpr float down_scale = 0x1p120F, along_scale = 0x1p29F;

constexpr int distance(int a, int b) { return a < b ? b - a : a - b; }

void blur_down(const Arguments& arguments, int left, int top) {
  const Settings& settings = arguments.settings;
  const int highest = min(max(left - radius + int(threadIdx.x), 0), settings.width - 1);
  const int lowest = highest + (settings.height - 1) * settings.width;
  unsigned words[rows + 2 * radius];
#pragma unroll
  for (int i = 0; i < rows + 2 * radius; ++i) {
    const long long row = top + i - radius;
    const int pixel = highest + row * settings.width;
    words[i] =
        word_at(arguments.input, unsigned(i < radius ? (row < 0 ? highest : pixel)
                                                     : (row < settings.height ? pixel : lowest)));
  }
#pragma unroll
  for (int c = 0; c < colours; ++c) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      float sum = 0;
#pragma unroll
      for (int i = 0; i <= 2 * radius; ++i) {
        sum = fmaf(down_scale * settings.weights[distance(i, radius)],
                   __uint_as_float(__byte_perm(words[row + i], 0, 0x4440 + c)), sum);
      }
      reinterpret_cast<float*>(columns)[(c * rows + row) * threads + threadIdx.x] = sum;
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
    Pixels pixels =
        colours < in_channels ? Pixels::read(arguments.input + first, is_whole, count) : Pixels{};
#pragma unroll
    for (int c = 0; c < colours; ++c) {
      const auto near = reinterpret_cast<const Run<float, (2 * radius + 7) / 4 * 4>&>(
          columns[(c * rows + row) * quads + quad]);
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        float sum = 0;
#pragma unroll
        for (int i = 0; i <= 2 * radius; ++i)
          sum = fmaf(along_scale * settings.weights[distance(i, radius)], near[k + i], sum);
        pixels.set(k * in_channels + c, level_of(sum));
      }
    }
    pixels.write(arguments.output + first, is_whole, count);
  }
}

void work(const Arguments& arguments) {
  const unsigned across = (arguments.settings.width + tile_width - 1) / tile_width;
  const int left = blockIdx.x % across * tile_width, top = blockIdx.x / across * rows;
  blur_down(arguments, left, top);
  __syncthreads();
  blur_along(arguments, left, top);
}
