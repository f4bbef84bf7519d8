#pragma once

#include <cublas_v2.h>

#include <memory>

#include "kernels/linalg/nvidia_library.hpp"
#include "kernels/runtime/stream.hpp"

namespace kinescope::linalg {

const NvidiaLibrary& cublas();

/// Owns a cuBLAS context, which works on a GPU's stream.
class CublasHandle {
 public:
  explicit CublasHandle(const Stream& stream);

  cublasHandle_t get() const { return handle_.get(); }

 private:
  Stream stream_;
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace kinescope::linalg
