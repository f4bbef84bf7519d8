// One pass: each block offers its best to an atomic, and the last to finish writes the answer.

constexpr bool is_max = operation == Operation::max;

/// Integers that sort as the numbers do, the best being the largest. NaN is zero, below them all.
Size key_of(double x) {
  if (x != x) return 0;
  const Size bits = __double_as_longlong(is_max ? x : -x);
  return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

double number_of(Size key) {
  const double x = __longlong_as_double(key >> 63 ? key ^ 1ULL << 63 : ~key);
  return is_max ? x : -x;
}

Real better(Real x, Real y) { return is_max ? fmax(x, y) : fmin(x, y); }

Real best_in_warp(Real x) {
  for (int gap = warp / 2; gap > 0; gap /= 2) x = better(x, __shfl_xor_sync(~0U, x, gap));
  return x;
}

void work(const Arguments& arguments) {
  const Real worst = __int_as_float(0x7FC00000);
  Real best = arguments.call.count > 0 ? worst : __int_as_float(is_max ? 0xFF800000 : 0x7F800000);
  for_each_chunk(arguments, 0, [&]<int Lanes, int Count>(Chunk<Lanes, Count> chunk) {
    Pack<Given, Lanes> given[Count];
#pragma unroll
    for (int k = 0; k < Count; ++k) given[k] = chunk.read(arguments.arrays[0], k);
#pragma unroll
    for (int k = 0; k < Count; ++k) {
#pragma unroll
      for (const Given x : given[k].values) best = chunk.has(k) ? better(best, x) : best;
    }
  });

  __shared__ Real warps_best[warp];
  best = best_in_warp(best);
  if (threadIdx.x % warp == 0) warps_best[threadIdx.x / warp] = best;
  __syncthreads();
  if (threadIdx.x >= warp) return;
  best = best_in_warp(threadIdx.x < blockDim.x / warp ? warps_best[threadIdx.x] : worst);
  if (threadIdx.x > 0) return;

  // Both words of scratch are left at zero for the next launch.
  atomicMax(arguments.scratch, key_of(best));
  __threadfence();
  if (atomicInc(reinterpret_cast<unsigned*>(arguments.scratch + 1), gridDim.x - 1) ==
      gridDim.x - 1) {
    __threadfence();
    *arguments.output = Stored(number_of(atomicExch(arguments.scratch, 0)));
  }
}
