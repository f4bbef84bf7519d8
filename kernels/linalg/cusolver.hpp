#pragma once

#include <memory>

#include "kernels/linalg/dense.hpp"
#include "kernels/runtime/stream.hpp"

struct cusolverDnContext;
struct syevjInfo;

namespace kinescope::linalg {

/// Owns a context of cuSOLVER's dense solvers, which works on a GPU's stream.
class CusolverHandle {
 public:
  explicit CusolverHandle(const Stream& stream);

  cusolverDnContext* get() const { return handle_.get(); }

 private:
  Stream stream_;
  std::shared_ptr<cusolverDnContext> handle_;
};

/// Owns the settings and the outcome of cuSOLVER's Jacobi eigensolver. It starts with the library's
/// own: machine accuracy, 100 sweeps at most, and rising eigenvalues.
class SyevjInfo {
 public:
  SyevjInfo();

  syevjInfo* get() const { return info_.get(); }

 private:
  std::shared_ptr<syevjInfo> info_;
};

/// On the stream's device: by cuSOLVER, or by Eigen.
Spectrum spectrum_of(const Dense& symmetric, const Stream& stream);

}  // namespace kinescope::linalg
