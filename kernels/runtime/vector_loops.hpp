#pragma once

#include "kernels/runtime/device.hpp"

namespace kinescope {

template <class Loop>
[[gnu::target("avx512f,avx512dq,avx512vl,avx512bw,fma,f16c"), gnu::flatten]] void with_avx512(
    const Loop& loop) {
  loop();
}

template <class Loop>
[[gnu::target("avx2,fma,f16c"), gnu::flatten]] void with_avx2(const Loop& loop) {
  loop();
}

/// Runs code that the compiler has vectorised for each instruction set.
template <class Loop>
void run_with(InstructionSet instructions, const Loop& loop) {
  if (instructions == InstructionSet::avx512) return with_avx512(loop);
  if (instructions == InstructionSet::avx2) return with_avx2(loop);
  loop();
}

}  // namespace kinescope
