#include "kernels/runtime/gpu_library.hpp"

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/gpu_fault.hpp"

namespace kinescope {

GpuLibrary::GpuLibrary(CompileRequest source, const std::filesystem::path& cache_folder) {
  source.architecture = selected_gpu().architecture;
  std::string cubin;
  try {
    cubin = compile_to_cubin(source, cache_folder);
  } catch (const Error& error) {
    throw_gpu_fault({error.what()});
  }
  cudaLibrary_t library = nullptr;
  CUDA_CHECK(cudaLibraryLoadData, &library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  library_ = {library, cudaLibraryUnload};
}

const void* GpuLibrary::kernel(const char* name) const {
  cudaKernel_t found = nullptr;
  CUDA_CHECK(cudaLibraryGetKernel, &found, library_.get(), name);
  return found;
}

}  // namespace kinescope
