// Runs one operation of generated headers on arrays in a file:
//   runner host|device|launcher|time NAMESPACE::NAME COUNT FILE WIDTH...
// The file holds each input and then each output, and is written back. "listed.hpp" includes the
// headers, and defines FUNCTIONS(X), DEVICE_FUNCTIONS(X) and LAUNCHERS(X) as calls of
// X(namespace, name).

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "listed.hpp"

#ifndef __CUDACC__
#define __host__
#define __device__
#endif

constexpr unsigned rollout_steps = 10;

struct Arrays {
  char* data;
  size_t count;
  size_t widths[16];
  void* stream;

  /// Whichever of an operation's arguments has that type and place.
  template <class Type>
  __host__ __device__ Type argument(size_t place, size_t item) const {
    if constexpr (std::is_integral_v<Type>) {
      return std::is_same_v<Type, unsigned> ? rollout_steps : Type(count);
#ifdef __CUDACC__
    } else if constexpr (std::is_same_v<Type, cudaStream_t>) {
      return Type(stream);
#endif
    } else {
      size_t first = item * widths[place];
      for (size_t k = 0; k < place; ++k) first += count * widths[k];
      return reinterpret_cast<Type>(data) + first;
    }
  }
};

template <auto Function, class Type = decltype(Function)>
struct Caller;

template <auto Function, class Result, class... Types>
struct Caller<Function, Result (*)(Types...)> {
  using Places = std::index_sequence_for<Types...>;

  template <size_t... Place>
  static Result on_host(const Arrays& arrays, size_t item, std::index_sequence<Place...>) {
    return Function(arrays.argument<Types>(Place, item)...);
  }
  template <size_t... Place>
  __device__ static void on_device(const Arrays& arrays, size_t item,
                                   std::index_sequence<Place...>) {
    Function(arrays.argument<Types>(Place, item)...);
  }
};

template <auto Function>
void run_on_host(const Arrays& arrays) {
  for (size_t item = 0; item < arrays.count; ++item)
    Caller<Function>::on_host(arrays, item, typename Caller<Function>::Places());
}

#ifdef __CUDACC__

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <auto Function>
__global__ void each_item(Arrays arrays) {
  const size_t item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < arrays.count)
    Caller<Function>::on_device(arrays, item, typename Caller<Function>::Places());
}

template <auto Function>
cudaError_t call_each(const Arrays& arrays) {
  each_item<Function><<<arrays.count / 64 + 1, 64, 0, cudaStream_t(arrays.stream)>>>(arrays);
  return cudaGetLastError();
}

template <auto Launcher>
cudaError_t launch(const Arrays& arrays) {
  return Caller<Launcher>::on_host(arrays, 0, typename Caller<Launcher>::Places());
}

/// Even the first call is captured in a graph. If timed, it prints a call's median microseconds.
void run_on_gpu(cudaError_t (*queue)(const Arrays&), Arrays arrays, std::string& bytes,
                bool is_timed) {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  arrays.stream = stream;
  // A Hessian's scratch follows its outputs.
  check(cudaMalloc(&arrays.data, bytes.size() + (arrays.count << 16)));
  check(cudaMemcpy(arrays.data, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));

  const int calls = is_timed ? 50 : 1;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int k = 0; k < calls; ++k) check(queue(arrays));
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&replay, graph));

  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  std::vector<float> milliseconds(is_timed ? 15 : 1);
  for (float& time : milliseconds) {
    check(cudaEventRecord(start, stream));
    check(cudaGraphLaunch(replay, stream));
    check(cudaEventRecord(end, stream));
    check(cudaStreamSynchronize(stream));
    check(cudaEventElapsedTime(&time, start, end));
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  if (is_timed) std::printf("%.2f\n", 1000 * milliseconds[milliseconds.size() / 2] / calls);
  check(cudaMemcpy(bytes.data(), arrays.data, bytes.size(), cudaMemcpyDeviceToHost));
}

#endif

int main(int word_count, char** words) {
  const std::string how = words[1];
  const std::string operation = words[2];
  std::ifstream input(words[4], std::ios::binary | std::ios::ate);
  std::string bytes(input.tellg(), '\0');
  input.seekg(0).read(bytes.data(), bytes.size());
  Arrays arrays{bytes.data(), std::stoul(words[3]), {}, nullptr};
  for (int k = 5; k < word_count; ++k) arrays.widths[k - 5] = std::stoul(words[k]);

  const auto finish = [&] {
    return std::ofstream(words[4], std::ios::binary).write(bytes.data(), bytes.size()) ? 0 : 1;
  };
#define RUN_IF(is_wanted, space, name, ...)            \
  if ((is_wanted) && operation == #space "::" #name) { \
    __VA_ARGS__;                                       \
    return finish();                                   \
  }
#define ON_HOST(space, name) RUN_IF(how == "host", space, name, run_on_host<space::name>(arrays))
  FUNCTIONS(ON_HOST)
#ifdef __CUDACC__
#define ON_DEVICE(space, name) \
  RUN_IF(how == "device", space, name, run_on_gpu(call_each<space::name>, arrays, bytes, false))
#define LAUNCHED(space, name)                             \
  RUN_IF(how == "launcher" || how == "time", space, name, \
         run_on_gpu(launch<space::launch_##name<>>, arrays, bytes, how == "time"))
  DEVICE_FUNCTIONS(ON_DEVICE)
  LAUNCHERS(LAUNCHED)
#endif
  std::fprintf(stderr, "%s is not listed.\n", operation.c_str());
  return 2;
}
