// Times GRiD's inverse dynamics at its best launch shape, as `kinescope bench` times ours.
// Usage: grid BATCH. Prints JSON, with the first sample so that its result can be checked.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <tuple>
#include <vector>

#include "grid.cuh"

namespace {

constexpr int joints = grid::NUM_JOINTS;

__global__ void empty() {}

template <class Work>
double median_us(Work work) {
  std::vector<double> times(15);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

template <class Launch>
double replayed_us(cudaStream_t stream, int launches, Launch launch) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  gpuErrchk(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < launches; ++i) launch();
  gpuErrchk(cudaStreamEndCapture(stream, &graph));
  gpuErrchk(cudaGraphInstantiate(&replay, graph, 0));
  return median_us([&] {
           gpuErrchk(cudaGraphLaunch(replay, stream));
           gpuErrchk(cudaStreamSynchronize(stream));
         }) /
         launches;
}

void print_row(const char* name, const float* row) {
  std::printf(", \"%s\": [%.9g", name, row[0]);
  for (int k = 1; k < joints; ++k) std::printf(", %.9g", row[k]);
  std::printf("]");
}

}  // namespace

int main(int, char** argv) {
  const int batch = std::atoi(argv[1]);
  const size_t numbers = size_t{joints} * batch;
  const auto* model = grid::init_robotModel<float>();
  cudaStream_t stream = nullptr;
  float* host = nullptr;  // q and v for each sample, then every a, then every torque.
  float* device = nullptr;
  gpuErrchk(cudaStreamCreate(&stream));
  gpuErrchk(cudaMallocHost(&host, 16 * numbers));
  gpuErrchk(cudaMalloc(&device, 16 * numbers));
  std::mt19937 random;
  std::generate_n(host, 3 * numbers,
                  [&] { return std::uniform_real_distribution(-1.F, 1.F)(random); });
  gpuErrchk(cudaMemcpy(device, host, 12 * numbers, cudaMemcpyDefault));

  const auto launch = [&](int blocks, int threads) {
    grid::inverse_dynamics_kernel<float>
        <<<blocks, threads, grid::INVERSE_DYNAMICS_DYNAMIC_SHARED_MEM_BYTES<float>(), stream>>>(
            device + 3 * numbers, device, 2 * joints, device + 2 * numbers, nullptr, model, -9.81F,
            batch);
  };
  const int launches = std::clamp(400'000 / batch, 1, 400);
  std::tuple best{1e30, 0, 0};
  for (const int threads : {32, 64, 96, 128, 192, 256, 352}) {
    for (const int blocks : {batch, std::min(batch, 4224), std::min(batch, 16896)}) {
      const double time = replayed_us(stream, launches, [&] { launch(blocks, threads); });
      best = std::min(best, {time, blocks, threads});
    }
  }
  const auto [kernel_us, blocks, threads] = best;

  // Fewer copies and waits than its own host function makes.
  const double round_us = median_us([&] {
    for (int i = 0; i < launches; ++i) {
      cudaMemcpyAsync(device, host, 12 * numbers, cudaMemcpyDefault, stream);
      launch(blocks, threads);
      cudaMemcpyAsync(host + 3 * numbers, device + 3 * numbers, 4 * numbers, cudaMemcpyDefault,
                      stream);
      gpuErrchk(cudaStreamSynchronize(stream));
    }
  });
  const auto launch_empty = [&] { empty<<<1, 32, 0, stream>>>(); };
  const double empty_call_us = median_us([&] {
                                 for (int i = 0; i < 100; ++i) {
                                   launch_empty();
                                   gpuErrchk(cudaStreamSynchronize(stream));
                                 }
                               }) /
                               100;

  std::printf(R"({"kernel_us": %g, "with_copies_us": %g, "empty_us": %g, "empty_call_us": %g)",
              kernel_us, round_us / launches, replayed_us(stream, 1000, launch_empty),
              empty_call_us);
  print_row("q", host);
  print_row("v", host + joints);
  print_row("a", host + 2 * numbers);
  print_row("tau", host + 3 * numbers);
  std::puts("}");
}
