#include "kernels/linalg/cusolver.hpp"

#include <cusolverDn.h>

#include "kernels/linalg/nvidia_library.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope::linalg {
namespace {

const NvidiaLibrary& cusolver() {
  static const NvidiaLibrary library("cuSOLVER",
                                     formatted("libcusolver.so.{}", CUSOLVER_VER_MAJOR));
  return library;
}

}  // namespace

CusolverHandle::CusolverHandle(const Stream& stream) : stream_(stream) {
  selected_gpu();
  cusolverDnHandle_t handle = nullptr;
  LIBRARY_CALL(cusolver(), cusolverDnCreate, &handle);
  handle_ = {handle,
             [](cusolverDnHandle_t old) { LIBRARY_FUNCTION(cusolver(), cusolverDnDestroy)(old); }};
  LIBRARY_CALL(cusolver(), cusolverDnSetStream, handle, stream.handle());
}

SyevjInfo::SyevjInfo() {
  syevjInfo_t info = nullptr;
  LIBRARY_CALL(cusolver(), cusolverDnCreateSyevjInfo, &info);
  info_ = {info,
           [](syevjInfo_t old) { LIBRARY_FUNCTION(cusolver(), cusolverDnDestroySyevjInfo)(old); }};
}

Spectrum spectrum_of(const Dense& symmetric, const Stream& stream) {
  const profiler::Range range(profiler::Domain::work, "find eigenvalues");
  if (stream.device() == Device::cpu) return spectrum_of(symmetric);
  const CusolverHandle handle(stream);
  const SyevjInfo info;
  const int size = symmetric.rows;
  TypedBuffer<double> matrix(Memory::device, stream);
  TypedBuffer<double> values(Memory::device, stream);
  TypedBuffer<double> work(Memory::device, stream);
  TypedBuffer<int> outcome(Memory::device, stream);
  matrix.queue_copy_from(symmetric.values);
  values.resize(size);
  outcome.resize(1);

  int work_size = 0;
  LIBRARY_CALL(cusolver(), cusolverDnDsyevj_bufferSize, handle.get(), CUSOLVER_EIG_MODE_VECTOR,
               CUBLAS_FILL_MODE_LOWER, size, matrix.data(), size, values.data(), &work_size,
               info.get());
  work.resize(work_size);
  LIBRARY_CALL(cusolver(), cusolverDnDsyevj, handle.get(), CUSOLVER_EIG_MODE_VECTOR,
               CUBLAS_FILL_MODE_LOWER, size, matrix.data(), size, values.data(), work.data(),
               work_size, outcome.data(), info.get());

  Spectrum spectrum{std::vector<double>(size), {symmetric.rows, symmetric.rows}};
  int status = 0;
  values.queue_copy_to(spectrum.values);
  matrix.queue_copy_to(spectrum.vectors.values);
  outcome.copy_to({&status, 1});
  if (status != 0) throw Error("cuSOLVER found no eigenvalues ({}). Use --device cpu.", status);
  return spectrum;
}

}  // namespace kinescope::linalg
