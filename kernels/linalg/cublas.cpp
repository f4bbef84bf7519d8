#include "kernels/linalg/cublas.hpp"

#include "kernels/runtime/formatted.hpp"

namespace kinescope::linalg {

const NvidiaLibrary& cublas() {
  static const NvidiaLibrary library("cuBLAS", formatted("libcublas.so.{}", CUBLAS_VER_MAJOR));
  return library;
}

CublasHandle::CublasHandle(const Stream& stream) : stream_(stream) {
  selected_gpu();
  cublasHandle_t handle = nullptr;
  LIBRARY_CALL(cublas(), cublasCreate_v2, &handle);
  handle_ = {handle, [](cublasHandle_t old) { LIBRARY_FUNCTION(cublas(), cublasDestroy_v2)(old); }};
  LIBRARY_CALL(cublas(), cublasSetStream_v2, handle, stream.handle());
}

}  // namespace kinescope::linalg
