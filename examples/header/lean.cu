// A Panda leans further and further over a table. For each pose this prints whether it collides,
// and the torques with which a controller would pull it back. It builds as CUDA and as plain C++.

#include <cstdio>
#include <cstdlib>

#include "panda.cuh"

#ifndef __CUDACC__
#define __host__
#define __device__
#endif

constexpr int poses = 8;
constexpr int joints = panda::velocity_count;

struct Batch {
  float q[poses][joints];
  float tau[poses][joints];
  float collides[poses];
  float pair[poses][2];
};

/// Computed-torque control: the shoulder accelerates towards upright, and the other joints hold.
__host__ __device__ void control(const float* q, float* tau) {
  const float v[joints] = {};
  const float a[joints] = {0, -10 * q[1]};
  panda::inverse_dynamics(q, v, a, tau);
}

#ifdef __CUDACC__

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

/// A kernel of our own calls the header's function.
__global__ void control_each(Batch* batch) {
  control(batch->q[threadIdx.x], batch->tau[threadIdx.x]);
}

void run(Batch& batch) {
  cudaStream_t stream;
  Batch* on_gpu;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&on_gpu, sizeof(Batch)));
  check(cudaMemcpyAsync(on_gpu, &batch, sizeof(Batch), cudaMemcpyHostToDevice, stream));

  control_each<<<1, poses, 0, stream>>>(on_gpu);
  check(cudaGetLastError());
  // A launcher takes a whole batch.
  check(panda::launch_collision_verdict(on_gpu->q[0], on_gpu->collides, on_gpu->pair[0], poses,
                                        stream));

  check(cudaMemcpyAsync(&batch, on_gpu, sizeof(Batch), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  check(cudaFree(on_gpu));
  check(cudaStreamDestroy(stream));
}

#else

void run(Batch& batch) {
  for (int i = 0; i < poses; ++i) {
    control(batch.q[i], batch.tau[i]);
    panda::collision_verdict(batch.q[i], &batch.collides[i], batch.pair[i]);
  }
}

#endif

int main() {
  Batch batch{};
  for (int i = 0; i < poses; ++i) {
    batch.q[i][1] = 0.25f * i;
    batch.q[i][3] = -1.5f;
    batch.q[i][5] = 1.5f;
  }
  run(batch);

  for (int i = 0; i < poses; ++i) {
    std::printf("lean %.2f  torques", batch.q[i][1]);
    for (const float torque : batch.tau[i]) std::printf(" %9.4f", torque);
    const auto part = [&](int k) { return panda::part_names[int(batch.pair[i][k])]; };
    batch.collides[i] != 0 ? std::printf("  %s touches %s\n", part(0), part(1))
                           : std::printf("  free\n");
  }
}
