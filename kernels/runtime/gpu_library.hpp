#pragma once

#include <memory>

#include "kernels/runtime/compile.hpp"

struct CUlib_st;

namespace kinescope {

/// Source that has been compiled for the selected GPU, and loaded.
class GpuLibrary {
 public:
  GpuLibrary(CompileRequest source, const std::filesystem::path& cache_folder);

  /// One of its `extern "C"` kernels, as cudaLaunchKernel takes it.
  const void* kernel(const char* name) const;

 private:
  std::shared_ptr<CUlib_st> library_;
};

}  // namespace kinescope
