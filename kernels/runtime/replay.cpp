#include "kernels/runtime/replay.hpp"

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

std::function<void()> capture(const Stream& stream, const std::function<void()>& queue) {
  const profiler::Mute mute;
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture, stream.handle(), cudaStreamCaptureModeThreadLocal);
  try {
    queue();
  } catch (...) {
    if (cudaStreamEndCapture(stream.handle(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  CUDA_CHECK(cudaStreamEndCapture, stream.handle(), &graph);
  const std::shared_ptr<CUgraph_st> owner(graph, cudaGraphDestroy);

  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaGraphInstantiate, &executable, graph, 0);
  return [stream, kept = std::shared_ptr<CUgraphExec_st>(executable, cudaGraphExecDestroy)] {
    CUDA_CHECK(cudaGraphLaunch, kept.get(), stream.handle());
  };
}

}  // namespace kinescope
