// The start of every GPU kernel's source. NVRTC has no standard headers.

using Size = unsigned long long;
constexpr int warp = 32;

/// f16 storage. cuda_fp16.h would have to be found at run time.
struct Half {
  unsigned short bits;

  Half() = default;
  explicit Half(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
  explicit Half(double x) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x)); }
  operator float() const {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
};

/// How every kernel's one argument begins. Pointers to its inputs and outputs follow.
struct Call {
  Size count;
  Size samples;
  volatile unsigned* done;  ///< A flag for each block, in host memory, if the host is watching.

  void announce() const {
    if (done == nullptr) return;
    __syncthreads();
    if (threadIdx.x + threadIdx.y > 0) return;
    __threadfence_system();
    done[blockIdx.x] = 1;
  }
};
