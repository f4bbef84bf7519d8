// A GPU's ray casting: a thread for each pixel, which walks the instances' hierarchy and each
// mesh's. It needs `Pixel`, a class of pixels.cuh, and `output_count`.

struct Arguments {
  Call call;
  void* outputs[output_count];
  ShotRecord shot;
  Patch patch;
};

template <class Record>
Record fetched(const Record* from) {
  struct alignas(16) Words {
    float4 quads[sizeof(Record) / 16];
  } words;
  for (int i = 0; i < sizeof(Record) / 16; ++i)
    words.quads[i] = __ldg(reinterpret_cast<const float4*>(from) + i);
  return __builtin_bit_cast(Record, words);
}

/// Calls `visit` with each leaf that the ray may reach, nearest first, and the stack that is free.
template <class Visit>
void walk(const Fork* forks, const Ray& ray, float near_limit, const float& reach, int* stack,
          Visit visit) {
  constexpr int none = 0x80000000;
  const Point rate{reciprocal(ray.direction.x), reciprocal(ray.direction.y),
                   reciprocal(ray.direction.z)};
  const Point start{-ray.origin.x * rate.x, -ray.origin.y * rate.y, -ray.origin.z * rate.z};
  // Distances are compared as integers, in which a few units of slack cover their rounding.
  const auto entry_to = [&](const Fork::Branch& box, int& entry) {
    const Point middle{fmaf(box.centre.x, rate.x, start.x), fmaf(box.centre.y, rate.y, start.y),
                       fmaf(box.centre.z, rate.z, start.z)};
    const auto at = [](float half, float rate, float middle) {
      return __float_as_int(fmaf(half, fabs(rate), middle));
    };
    entry = max(max(at(-box.half.x, rate.x, middle.x), at(-box.half.y, rate.y, middle.y)),
                max(at(-box.half.z, rate.z, middle.z), __float_as_int(near_limit)));
    const int exit = min(min(at(box.half.x, rate.x, middle.x), at(box.half.y, rate.y, middle.y)),
                         min(at(box.half.z, rate.z, middle.z), __float_as_int(reach)));
    return entry <= exit + 16;
  };

  *stack = none;
  for (int node = 0;; node = *stack--) {
    while (node >= 0) {
      const Fork fork = fetched(forks + node);
      int first, second;
      const bool meets_first = entry_to(fork.branches[0], first);
      const bool meets_second = entry_to(fork.branches[1], second);
      const bool takes_second = meets_second && (!meets_first || second < first);
      node = takes_second ? fork.branches[1].child : fork.branches[0].child;
      if (meets_first && meets_second)
        *++stack = takes_second ? fork.branches[0].child : fork.branches[1].child;
      if (!meets_first && !meets_second) node = *stack--;
    }
    if (node == none) return;
    visit(~node, stack + 1);
  }
}

void cast_at_mesh(const Instance& instance, int number, const Ray& ray, float near_limit, Hit& hit,
                  int* free_stack) {
  const Facet* facets = instance.facets;
  const bool is_cloud = instance.kind == Kind::points;
  walk(instance.forks, ray, near_limit, hit.distance, free_stack,
       [&, crosshair = Crosshair(ray)](int leaf, int*) {
         for (bool is_last = false; !is_last; ++leaf) {
           const Facet facet = fetched(facets + leaf);
           is_last = facet.is_last;
           const bool is_nearer =
               is_cloud
                   ? stops_at(through_ball(ray.origin - facet.a, ray.direction, instance.radius),
                              near_limit, hit.distance)
                   : stops_at(facet, crosshair.shares_of(facet), ray, near_limit, hit);
           if (!is_nearer) continue;
           hit.instance = number;
           hit.element = facet.index;
         }
       });
}

Hit cast(const ShotRecord& shot, const Ray& ray) {
  Hit hit{shot.far_limit, -1};
  if (shot.scenery.forks == nullptr) return hit;
  int stack[2 * (most_depth + 2)];
  walk(shot.scenery.forks, ray, shot.near_limit, hit.distance, stack,
       [&](int number, int* free_stack) {
         const Instance& instance = shot.scenery.instances[number];
         const Ray own = seen_from(instance, ray);
         if (instance.kind <= Kind::triangles)
           return cast_at_mesh(instance, number, own, shot.near_limit, hit, free_stack);
         if (stops_at(through_primitive(instance, own), shot.near_limit, hit.distance))
           hit.instance = number;
       });
  return hit;
}

void work(const Arguments& arguments) {
  const ShotRecord& shot = arguments.shot;
  const unsigned tile = blockIdx.x * (blockDim.x / warp) + threadIdx.x / warp;
  const auto [width, height] = arguments.patch;
  const unsigned shift = __popc(width - 1), across = (shot.width + width - 1) >> shift;
  const unsigned lane = threadIdx.x % warp, down = lane >> shift;
  Pixel pixel{int(tile % across * width + (lane & (width - 1))),
              int(tile / across * height + down)};
  if (down >= height || pixel.column >= shot.width || pixel.row >= shot.height) return;
#pragma unroll 1
  for (int pass = 0; pass < Pixel::passes(shot); ++pass) {
    const Ray ray{shot.pose.origin, pixel.direction(shot, pass)};
    pixel.take(shot, pass, ray, cast(shot, ray));
  }
  pixel.store(shot, arguments.outputs);
}
