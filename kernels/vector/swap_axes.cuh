// output[column][row] = input[row][column]. Before it come:
//   columns, element    as `from` and `element` are in Recipe
//   items               elements for each thread
//   block_x, block_y    the block's shape
//   tiled               whether tiles pass through shared memory

struct Arguments {
  Call call;
  const Given* input;
  Given* output;
};

constexpr int threads = block_x * block_y;

/// Reads a tile along its rows, and writes it along its columns.
template <class Element>
void swap_tiles(const Element* input, Element* output, Size rows) {
  constexpr int tile_rows = block_y * items;
  constexpr int pitch = block_x | 1;  // An odd pitch puts a column in different banks.
  extern __shared__ __align__(16) char shared[];
  Element* tile = reinterpret_cast<Element*>(shared);

  // Neighbouring blocks write neighbouring lines, which matters more than reading them so.
  const Size down = (rows + tile_rows - 1) / tile_rows;
  constexpr Size across = (columns + block_x - 1) / block_x;
#pragma unroll 1
  for (Size place = blockIdx.x; place < down * across; place += gridDim.x) {
    const Size strip = across == 1 ? 0 : place / down;
    const Size top = (place - strip * down) * tile_rows;
    const Size left = strip * block_x;
    const int height = min(rows - top, Size(tile_rows));
    const int width = min(columns - left, Size(block_x));

    const Element* source = input + (top + threadIdx.y) * columns + left + threadIdx.x;
    Element held[items];
#pragma unroll
    for (int k = 0; k < items; ++k) {
      const bool is_inside = threadIdx.x < width && threadIdx.y + k * block_y < height;
      held[k] = is_inside ? source[k * block_y * columns] : Element{};
    }
#pragma unroll
    for (int k = 0; k < items; ++k)
      tile[(threadIdx.y + k * block_y) * pitch + threadIdx.x] = held[k];
    __syncthreads();

    Element* target = output + left * rows + top;
#pragma unroll
    for (int k = 0; k < items; ++k) {
      const unsigned turn = k * threads + threadIdx.y * block_x + threadIdx.x;
      const int row = turn % tile_rows;
      const int column = turn / tile_rows;
      if (row < height && column < width) target[column * rows + row] = tile[row * pitch + column];
    }
    __syncthreads();
  }
}

/// Reads in order and writes where each number belongs, which suits long elements.
void swap_directly(const Given* input, Given* output, Size rows) {
  const Size total = rows * columns * element;
  constexpr Size span = threads * items;
#pragma unroll 1
  for (Size first = blockIdx.x * span; first < total; first += gridDim.x * span) {
    const Size mine = first + threadIdx.y * block_x + threadIdx.x;
    Given held[items];
#pragma unroll
    for (int k = 0; k < items; ++k) held[k] = input[min(mine + k * threads, total - 1)];
#pragma unroll
    for (int k = 0; k < items; ++k) {
      const Size i = mine + k * threads;
      const Size cell = i / element;
      if (i < total)
        output[(cell % columns * rows + cell / columns) * element + i % element] = held[k];
    }
  }
}

template <int Alignment>
struct alignas(Alignment) Element {
  Given numbers[element];
};

template <bool Tiled = tiled>
void work(const Arguments& arguments) {
  const auto& [call, input, output] = arguments;
  if constexpr (Tiled) {
    constexpr Size bytes = element * sizeof(Given);
    constexpr int widest = bytes % 16 == 0 ? 16 : bytes & -bytes;
    const auto as = [&]<class Cell>(Cell*) {
      swap_tiles(reinterpret_cast<const Cell*>(arguments.input),
                 reinterpret_cast<Cell*>(arguments.output), arguments.call.count);
    };
    if (widest == sizeof(Given) || (Size(input) | Size(output)) % widest == 0) {
      as(static_cast<Element<widest>*>(nullptr));
    } else {
      as(static_cast<Element<sizeof(Given)>*>(nullptr));
    }
  } else {
    swap_directly(input, output, call.count);
  }
}
