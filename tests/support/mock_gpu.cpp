// A library to preload in place of CUDA's runtime and compiler. Its GPU computes nothing, and fails
// when `mock_gpu_fail` tells it to.

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>

namespace {

std::mutex mutex;
std::string doomed;
cudaError_t doom = cudaSuccess;
int spared = 0;
int failures = 0;
bool is_dead = false;
int some_handle = 0;

cudaError_t outcome(std::string_view call) {
  const std::scoped_lock lock(mutex);
  if (!is_dead && (call != doomed || spared-- > 0)) return cudaSuccess;
  ++failures;
  is_dead = doom == cudaErrorIllegalAddress;  // As on a real GPU, every later call fails too.
  return doom;
}

template <class Handle>
cudaError_t make(Handle* handle, const char* call) {
  *handle = reinterpret_cast<Handle>(&some_handle);
  return outcome(call);
}

cudaError_t allocate(void** data, size_t size, const char* call) {
  const cudaError_t status = outcome(call);
  if (status == cudaSuccess) *data = std::calloc(size, 1);
  return status;
}

cudaError_t release(void* data) {
  std::free(data);
  return cudaSuccess;
}

}  // namespace

#define DOES_NOTHING(call, ...) \
  cudaError_t call(__VA_ARGS__) { return outcome(#call); }
#define MAKES(call, Handle, ...) \
  cudaError_t call(Handle* made __VA_OPT__(, ) __VA_ARGS__) { return make(made, #call); }

// NOLINTBEGIN(readability-*,bugprone-macro-parentheses): the names are NVIDIA's.
extern "C" {

/// Makes that call fail once it has worked `after` times. Returns the failures since it was last
/// used.
int mock_gpu_fail(const char* call, int status, int after) {
  const std::scoped_lock lock(mutex);
  doomed = call;
  doom = static_cast<cudaError_t>(status);
  spared = after;
  is_dead = false;
  return std::exchange(failures, 0);
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* gpu, int) {
  *gpu = {.name = "Mock GPU"};
  gpu->major = 9;
  gpu->multiProcessorCount = 2;
  gpu->totalGlobalMem = size_t{1} << 30;
  gpu->warpSize = gpu->maxBlocksPerMultiProcessor = 32;
  gpu->maxThreadsPerBlock = gpu->maxThreadsPerMultiProcessor = 1024;
  gpu->sharedMemPerBlockOptin = gpu->sharedMemPerMultiprocessor = 227 << 10;
  gpu->regsPerMultiprocessor = 1 << 16;
  return cudaSuccess;
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* code, const void*) {
  *code = {};
  code->maxThreadsPerBlock = 1024;
  code->numRegs = 32;
  return outcome(__func__);
}
cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = 50'000'000;
  *total = size_t{1} << 30;
  return outcome(__func__);
}
cudaError_t cudaMallocHost(void** data, size_t size) { return allocate(data, size, __func__); }
cudaError_t cudaMallocFromPoolAsync(void** data, size_t size, cudaMemPool_t, cudaStream_t) {
  return allocate(data, size, __func__);
}
cudaError_t cudaFreeHost(void* data) { return release(data); }
cudaError_t cudaFreeAsync(void* data, cudaStream_t) { return release(data); }
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind, cudaStream_t) {
  std::memmove(to, from, size);
  return outcome(__func__);
}
cudaError_t cudaMemsetAsync(void* to, int byte, size_t size, cudaStream_t) {
  std::memset(to, byte, size);
  return outcome(__func__);
}
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource**, unsigned, unsigned) {
  return cudaErrorNotSupported;
}

MAKES(cudaStreamCreateWithPriority, cudaStream_t, unsigned, int)
MAKES(cudaStreamCreateWithFlags, cudaStream_t, unsigned)
MAKES(cudaEventCreate, cudaEvent_t)
MAKES(cudaMemPoolCreate, cudaMemPool_t, const cudaMemPoolProps*)
MAKES(cudaLibraryGetKernel, cudaKernel_t, cudaLibrary_t, const char*)
MAKES(cudaLibraryLoadData, cudaLibrary_t, const void*, cudaJitOption*, void**, unsigned,
      cudaLibraryOption*, void**, unsigned)
DOES_NOTHING(cudaDeviceGetAttribute, int*, cudaDeviceAttr, int)
DOES_NOTHING(cudaDeviceGetStreamPriorityRange, int*, int*)
DOES_NOTHING(cudaSetDevice, int)
DOES_NOTHING(cudaGetDevice, int*)
DOES_NOTHING(cudaGetLastError)
DOES_NOTHING(cudaStreamSynchronize, cudaStream_t)
DOES_NOTHING(cudaStreamDestroy, cudaStream_t)
DOES_NOTHING(cudaEventRecord, cudaEvent_t, cudaStream_t)
DOES_NOTHING(cudaEventQuery, cudaEvent_t)
DOES_NOTHING(cudaEventSynchronize, cudaEvent_t)
DOES_NOTHING(cudaEventElapsedTime, float*, cudaEvent_t, cudaEvent_t)
DOES_NOTHING(cudaEventDestroy, cudaEvent_t)
DOES_NOTHING(cudaMemPoolSetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*)
DOES_NOTHING(cudaMemPoolGetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*)
DOES_NOTHING(cudaMemPoolDestroy, cudaMemPool_t)
DOES_NOTHING(cudaMemcpy2DAsync, void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind,
             cudaStream_t)
DOES_NOTHING(cudaLibraryUnload, cudaLibrary_t)
DOES_NOTHING(cudaFuncSetAttribute, const void*, cudaFuncAttribute, int)
DOES_NOTHING(cudaLaunchKernel, const void*, dim3, dim3, void**, size_t, cudaStream_t)

nvrtcResult nvrtcCompileProgram(nvrtcProgram, int, const char* const*) {
  return outcome(__func__) == cudaSuccess ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram, size_t* size) {
  *size = 0;  // So that no cache keeps it.
  return NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram, char*) { return NVRTC_SUCCESS; }
}
// NOLINTEND(readability-*,bugprone-macro-parentheses)
