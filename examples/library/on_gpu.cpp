// The same torques on device arrays: on a stream of this program's, and then in a graph.
#include <cuda_runtime_api.h>
#include <kinescope/kinescope.hpp>

#include "states.hpp"

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

kinescope::Output upload(const std::vector<double>& numbers, cudaStream_t stream) {
  const size_t bytes = numbers.size() * sizeof(double);
  void* copy = nullptr;
  check(cudaMalloc(&copy, bytes));
  check(cudaMemcpyAsync(copy, numbers.data(), bytes, cudaMemcpyDefault, stream));
  return kinescope::on_device(static_cast<double*>(copy), numbers.size());
}

std::vector<double> download(const kinescope::Output& array, cudaStream_t stream) {
  std::vector<double> numbers(array.size);
  check(cudaMemcpyAsync(numbers.data(), array.data, array.size * sizeof(double), cudaMemcpyDefault,
                        stream));
  check(cudaStreamSynchronize(stream));
  return numbers;
}

}  // namespace

int main(int argc, char** argv) try {
  const kinescope::Robot arm(argc > 1 ? argv[1] : "ur5", {.payload = 2.0});
  const kinescope::Context gpu({.device = kinescope::Device::cuda});
  kinescope::Operation inverse_dynamics =
      gpu.prepare(arm, "inverse-dynamics", {.memory = kinescope::Memory::device});

  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  const States states(arm);
  const std::vector<double> zeros(states.v.size());
  const auto q = upload(states.q, stream), v = upload(states.v, stream);
  const auto a = upload(states.a, stream);
  const auto tau = upload(zeros, stream), graphs_tau = upload(zeros, stream);

  inverse_dynamics.launch({q, v, a}, {tau}, stream);
  print("tau", download(tau, stream));

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  inverse_dynamics.launch({q, v, a}, {graphs_tau}, stream);  // Among your own kernels.
  check(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t replay = nullptr;
  check(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  check(cudaGraphLaunch(replay, stream));
  print("tau from a graph", download(graphs_tau, stream));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
