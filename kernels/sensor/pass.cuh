// A GPU's launch of per-pixel stages. Besides what runs.cuh needs, it needs
//   in_planar, out_planar   as in Raster
//   gather, side            as in Recipe
//   group, items            a thread takes `items` groups of consecutive pixels
//   apply_stages            which calls `apply` for each stage

using Group = Pixel[group];

template <class Number>
auto& slot(Pixel& pixel, int channel, int channels) {
  if constexpr (sizeof(Number) == 1) {
    return pixel.levels[slot_of(channel, channels, true)];
  } else {
    return pixel.values[channel];
  }
}

/// A thread's group of pixels.
struct Share {
  unsigned first;
  int count;      ///< How many of them exist.
  bool is_whole;  ///< Whether all of the block's do, and are aligned.
};

void load(Group& pixels, const Arguments& arguments, const Share& share) {
  constexpr int planes = in_planar ? in_channels : 1, each = in_channels / planes;
#pragma unroll
  for (int plane = 0; plane < planes; ++plane) {
    const auto run = Run<In, group * each>::read(
        arguments.input + plane * arguments.call.count + Size(share.first) * each, share.is_whole,
        share.count * each);
#pragma unroll
    for (int i = 0; i < group * each; ++i)
      slot<In>(pixels[i / each], plane + i % each, in_channels) = run[i];
  }
}

/// Blocks at the right and the bottom may be cut short.
template <class Number>
void load_block_means(Group& pixels, const Number* input, const Settings& settings,
                      const Share& share) {
  const unsigned width = settings.width;
  const bool is_regular = share.is_whole && width % group == 0 &&
                          settings.input_width == side * width &&
                          settings.input_height == side * settings.height;
  if (is_regular) {
    int sums[group][in_channels]{};
    const Number* corner =
        input + (Size(share.first / width) * width * (side - 1) + share.first) * side * in_channels;
#pragma unroll(side <= 4 ? side : 1)
    for (int row = 0; row < side; ++row) {
      const auto run = Run<Number, group * side * in_channels>::read(
          corner + Size(row) * width * side * in_channels, true);
#pragma unroll
      for (int i = 0; i < group * side * in_channels; ++i)
        sums[i / (side * in_channels)][i % in_channels] += run[i];
    }
#pragma unroll
    for (int i = 0; i < group * in_channels; ++i) {
      slot<Number>(pixels[i / in_channels], i % in_channels, in_channels) =
          mean_level(sums[i / in_channels][i % in_channels], side * side);
    }
    return;
  }
#pragma unroll
  for (int k = 0; k < group; ++k) {
    if (k >= share.count) continue;
    const int left = (share.first + k) % width * side, top = (share.first + k) / width * side;
    const int across = min(side, settings.input_width - left),
              down = min(side, settings.input_height - top);
    int sums[in_channels]{};
#pragma unroll(side <= 4 ? side * side : 1)
    for (int i = 0; i < side * side; ++i) {
      if (i % side >= across || i / side >= down) continue;
      const unsigned word =
          word_at(input, Size(top + i / side) * settings.input_width + left + i % side);
      for (int c = 0; c < in_channels; ++c) sums[c] += word >> 8 * c & 255;
    }
    for (int c = 0; c < in_channels; ++c)
      slot<Number>(pixels[k], c, in_channels) = mean_level(sums[c], across * down);
  }
}

template <Gather How>
void gather_pixels(Group& pixels, const Arguments& arguments, const Share& share) {
  const Settings& settings = arguments.settings;
  for (Pixel& pixel : pixels) pixel = {{0, 0, 0, 255}, {}};
  if constexpr (How == Gather::pixel) {
    load(pixels, arguments, share);
  } else if constexpr (How == Gather::block_mean) {
    using Number = decltype(In(How));
    load_block_means<Number>(pixels, arguments.input, settings, share);
  } else if (share.count > 0) {
    const auto [ranges, intensities] = reduced_beams<side, 1>(
        reinterpret_cast<const float*>(arguments.input), settings.input_width,
        share.first % settings.width, share.first / settings.width, 1, How == Gather::beam_mean);
    pixels[0].values[0] = ranges[0];
    pixels[0].values[1] = intensities[0];
  }
}

extern __shared__ uint4 trades[];

void store(Group& pixels, const Arguments& arguments, const Share& share) {
  constexpr int planes = out_planar ? out_channels : 1, each = out_channels / planes;
#pragma unroll
  for (int plane = 0; plane < planes; ++plane) {
    auto run = Run<Out, group * each>::of(
        [&](int i) { return slot<Out>(pixels[i / each], plane + i % each, out_channels); });
    Out* to = arguments.output + plane * arguments.call.count + Size(share.first) * each;

    // A run that takes several stores is traded within the warp, so that each fills whole sectors.
    constexpr int stores = sizeof run / sizeof(uint4);
    if (stores <= 1 || !share.is_whole) {
      run.write(to, share.is_whole, share.count * each);
      continue;
    }
    const int lane = threadIdx.x % warp;
    reinterpret_cast<decltype(run)*>(trades)[threadIdx.x] = run;
    __syncwarp();
#pragma unroll
    for (int k = 0; k < stores; ++k) {
      const int offset = k * warp + lane - lane * stores;
      __stcs(reinterpret_cast<uint4*>(to) + offset, trades[threadIdx.x * stores + offset]);
    }
    __syncwarp();
  }
}

/// Two pixels of an image share a draw of normals, and a point has its own. What a stage does not
/// read of its place is never computed.
template <void (*Stage)(Pixel&, const Step&, const Place&)>
void apply(Group& pixels, const Settings& settings, int step, unsigned first) {
#pragma unroll
  for (int k = 0; k < group; ++k) {
    const unsigned index = first + k;
    const Normals normals =
        draw_normals(settings, settings.steps[step], group == 4 ? first / 2 + k / 2 : index);
    const float* own = k % 2 == 1 ? normals.second : normals.first;
    Stage(pixels[k], settings.steps[step],
          {settings.sweep,
           int(index % settings.width),
           int(index / settings.width),
           {own[0], own[1], group == 4 ? own[2] : normals.second[0], normals.second[1]}});
  }
}

void apply_stages(Group& pixels, const Settings& settings, unsigned first);

void work(const Arguments& arguments) {
  const unsigned count = arguments.call.count;
  const unsigned span = blockDim.x * items * group;
  const bool is_aligned = !(in_planar || out_planar) || count % group == 0;
#pragma unroll 1
  for (unsigned start = blockIdx.x * span; start < count; start += gridDim.x * span) {
    const auto run = [&]<bool IsWhole, int Items>(unsigned from) {
      const auto share = [&](int item) {
        const unsigned first = from + (item * blockDim.x + threadIdx.x) * group;
        return Share{first, IsWhole ? group : int(count - first), IsWhole};
      };
      // Every read starts before the first is waited for.
      Group pixels[Items];
#pragma unroll
      for (int item = 0; item < Items; ++item)
        gather_pixels<gather>(pixels[item], arguments, share(item));
#pragma unroll
      for (int item = 0; item < Items; ++item) {
        apply_stages(pixels[item], arguments.settings, share(item).first);
        store(pixels[item], arguments, share(item));
      }
    };
    if (is_aligned && start + span <= count) {
      run.template operator()<true, items>(start);
      continue;
    }
#pragma unroll 1
    for (int item = 0; item < items; ++item)
      run.template operator()<false, 1>(start + item * blockDim.x * group);
  }
}
