// library-overhead [cpu|gpu|allocations]: what a call through the library adds to its kernel.

#include <cuda.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/registry.hpp"
#include "library/api.hpp"

namespace {

namespace api = kinescope::v1;
using Work = std::function<void()>;

size_t allocations = 0;

/// The median microseconds for a call of each. They take turns, in rounds that `settle` ends.
std::vector<double> time_each(const std::vector<Work>& works, int calls, const Work& settle) {
  std::vector<std::vector<double>> times(works.size());
  for (size_t round = 0; round < 301 * works.size(); ++round) {
    const Work& work = works[round % works.size()];
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) work();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    times[round % works.size()].push_back(time.count() / calls);
    settle();
  }
  std::vector<double> medians;
  for (std::vector<double>& each : times) {
    std::ranges::sort(each);
    medians.push_back(each[each.size() / 2]);
  }
  return medians;
}

/// Zeros in f64, which are never freed.
struct Arrays {
  std::vector<api::Input> inputs;
  std::vector<api::Output> outputs;

  Arrays(const api::Operation& operation, size_t batch, api::Memory memory) {
    const auto zeros = [&](const api::Port& port) {
      const size_t size = port.size(batch);
      if (memory == api::Memory::host) return api::Output(new double[size]{}, size);
      void* data = nullptr;
      CUDA_CHECK(cudaMalloc, &data, size * sizeof(double));
      CUDA_CHECK(cudaMemset, data, 0, size * sizeof(double));
      return api::on_device(static_cast<double*>(data), size);
    };
    std::ranges::transform(operation.inputs(), std::back_inserter(inputs), zeros);
    std::ranges::transform(operation.outputs(), std::back_inserter(outputs), zeros);
  }
};

void time_on_cpu(const api::Robot& robot, const char* name) {
  api::Operation operation = api::Context().prepare(robot, name, {.batch = 1});
  const Arrays arrays(operation, 1, api::Memory::host);

  const kinescope::Workspace own(kinescope::load_robot("panda", {.visuals = false}));
  const auto kernel =
      kinescope::find_kernel(name).prepare({own.tree(), own.setup.tool}, {.batch = 1});
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  std::ranges::transform(arrays.inputs, std::back_inserter(inputs), &api::Input::data);
  std::ranges::transform(arrays.outputs, std::back_inserter(outputs), &api::Output::data);

  const auto times = time_each({[&] { kernel->run({inputs, outputs, 1}); },
                                [&] { operation.run(arrays.inputs, arrays.outputs); }},
                               200, [] {});
  std::printf("%-28s kernel %.3f us, library %.3f us\n", name, times[0], times[1]);
}

template <class Function>
Function* driver_call(const char* name) {
  void* found = nullptr;
  CUDA_CHECK(cudaGetDriverEntryPointByVersion, name, &found, CUDA_VERSION, 0, nullptr);
  return reinterpret_cast<Function*>(found);
}

/// The driver's own call for the one kernel that `launch` queues, as a capture reveals it.
Work bare_launch(const Work& launch, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture, stream, cudaStreamCaptureModeGlobal);
  launch();
  CUDA_CHECK(cudaStreamEndCapture, stream, &graph);
  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  CUDA_CHECK(cudaGraphGetNodes, graph, &node, &count);
  CUDA_KERNEL_NODE_PARAMS it{};
  driver_call<decltype(cuGraphKernelNodeGetParams)>("cuGraphKernelNodeGetParams")(node, &it);
  CUfunction function = it.func != nullptr ? it.func : reinterpret_cast<CUfunction>(it.kern);
  return [=, call = driver_call<decltype(cuLaunchKernel)>("cuLaunchKernel")] {
    if (call(function, it.gridDimX, it.gridDimY, it.gridDimZ, it.blockDimX, it.blockDimY,
             it.blockDimZ, it.sharedMemBytes, stream, it.kernelParams, it.extra) != CUDA_SUCCESS)
      throw kinescope::Error("cuLaunchKernel failed.");
  };
}

void time_on_gpu(const api::Robot& robot, const char* name) {
  constexpr size_t batch = 32;
  api::Operation operation =
      api::Context({.device = api::Device::cuda})
          .prepare(robot, name, {.memory = api::Memory::device, .batch = batch});
  std::vector<Arrays> sets;  // More than the library remembers.
  while (sets.size() < 16) sets.emplace_back(operation, batch, api::Memory::device);
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate, &stream);
  const auto launch = [&](size_t set) {
    operation.launch(sets[set].inputs, sets[set].outputs, stream);
  };
  const Work wait = [&] { CUDA_CHECK(cudaStreamSynchronize, stream); };
  size_t turn = 0;
  const Work same = [&] { launch(0); };
  const Work bare = bare_launch(same, stream);

  const auto queued = time_each({bare, same, [&] { launch(++turn % sets.size()); }}, 50, wait);
  const auto whole = time_each({[&] { bare(), wait(); }, [&] { same(), wait(); }}, 5, wait);
  std::printf(
      "%-28s to queue: bare %.2f us, library %.2f us, on new addresses %.2f us. "
      "To finish: bare %.2f us, library %.2f us\n",
      name, queued[0], queued[1], queued[2], whole[0], whole[1]);
}

/// Those of a second run on the CPU.
size_t allocations_of(const api::Robot& robot, const char* name) {
  api::Operation operation = api::Context().prepare(robot, name);
  const Arrays arrays(operation, 1, api::Memory::host);
  operation.run(arrays.inputs, arrays.outputs);
  const size_t before = allocations;
  operation.run(arrays.inputs, arrays.outputs);
  std::printf("%-28s %zu allocations\n", name, allocations - before);
  return allocations - before;
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  ++allocations;
  if (void* data = std::malloc(std::max<size_t>(bytes, 1))) return data;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* data) noexcept { std::free(data); }
[[gnu::noinline]] void operator delete(void* data, size_t /*bytes*/) noexcept { std::free(data); }

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : api::gpu_count() > 0 ? "gpu" : "cpu";
  const api::Robot robot("panda");
  if (mode == "allocations") {
    size_t total = 0;
    for (const char* name : {"inverse-dynamics", "forward-dynamics-gradient",
                             "inverse-dynamics-hessian", "inverse-kinematics", "collision"})
      total += allocations_of(robot, name);
    return total > 0;
  }
  for (const char* name : {"pose", "inverse-dynamics", "forward-dynamics-gradient"})
    (mode == "gpu" ? time_on_gpu : time_on_cpu)(robot, name);
  if (mode == "gpu") time_on_gpu(robot, "collision-verdict");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
