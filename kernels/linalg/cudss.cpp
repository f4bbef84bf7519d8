#include "kernels/linalg/cudss.hpp"

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <cmath>
#include <numeric>

#include "kernels/linalg/loops.hpp"

namespace kinescope::linalg {
namespace {

// What we use of cuDSS 0.7, whose header conda-forge does not have for every CUDA. Its objects are
// opaque pointers, its enumerations are ints, and its functions return zero for success.
enum class Phase { analysis = 0x3, factorisation = 0x4, solution = 0x3F0 };
enum class Setting { reordering = 0 };
enum class Datum { failed_pivot = 0, row_order = 4, users_order = 9 };
enum class Ordering { nested_dissection = 0, minimum_degree = 3 };
enum class Symmetry { positive_definite = 3 };
enum class Triangle { lower = 1 };
constexpr int counted_from_zero = 0;
constexpr int column_major = 0;

struct Allocator {
  void* context;
  int (*allocate)(void* context, void** memory, size_t bytes, cudaStream_t stream);
  int (*release)(void* context, void* memory, size_t bytes, cudaStream_t stream);
  std::array<char, 64> name;
};

/// The arguments must have exactly the types that the function takes.
template <class... Arguments>
int attempt(const NvidiaLibrary& library, const char* function, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(library.find(function))(arguments...);
}

void call(const char* function, auto... arguments) {
  cudss().check(attempt(cudss(), function, arguments...), function);
}

std::shared_ptr<void> own(void* object, const char* destroyer) {
  return {object, [destroyer](void* old) { attempt(cudss(), destroyer, old); }};
}

NvidiaLibrary load() {
  NvidiaLibrary library("cuDSS", "libcudss.so.0");
  int major = -1;
  int minor = -1;
  attempt(library, "cudssGetProperty", MAJOR_VERSION, &major);
  attempt(library, "cudssGetProperty", MINOR_VERSION, &minor);
  if (major != 0 || minor != 7)
    throw Error("cuDSS is version {}.{}, whose interface may differ. Install 0.7.", major, minor);
  return library;
}

class CudssSolver final : public LinearSolver {
 public:
  CudssSolver(const SparseMatrix& matrix, Reordering reordering)
      : stream_(matrix.stream()),
        loops_(stream_, {}, ""),
        b_(zeros_on(stream_, matrix.pattern().rows())),
        x_(zeros_on(stream_, b_.size())),
        handle_(stream_),
        described_{CudssDescription(matrix), CudssDescription(x_), CudssDescription(b_)} {
    void* made = nullptr;
    call("cudssConfigCreate", &made);
    config_ = own(made, "cudssConfigDestroy");
    call("cudssDataCreate", handle_.get(), &made);
    data_ = {made, [handle = handle_](void* old) {
               attempt(cudss(), "cudssDataDestroy", handle.get(), old);
             }};
    choose(reordering);
    execute(Phase::analysis);
  }

  SolveReport solve(const double* b, double* x) override {
    execute(Phase::factorisation);
    int failed_pivot = 0;
    fetch(Datum::failed_pivot, std::span(&failed_pivot, 1));
    if (failed_pivot != 0) {
      give(Datum::failed_pivot, {0});
      return {};
    }
    stream_.copy(b_.data(), b, b_.size() * sizeof(double));
    execute(Phase::solution);
    stream_.copy(x, x_.data(), x_.size() * sizeof(double));
    return {std::isfinite(loops_.dot(x, x, x_.size()))};
  }

  std::vector<int> order() const override {
    std::vector<int> order(b_.size());
    fetch(Datum::row_order, order);
    return order;
  }

 private:
  void choose(Reordering reordering) {
    // Its release notes warn that minimum degree may crash on very small matrices.
    Ordering ordering = reordering == Reordering::minimum_degree && b_.size() >= 128
                            ? Ordering::minimum_degree
                            : Ordering::nested_dissection;
    call("cudssConfigSet", config_.get(), Setting::reordering, &ordering, sizeof(ordering));
    if (reordering != Reordering::natural) return;
    std::vector<int> natural(b_.size());
    std::iota(natural.begin(), natural.end(), 0);
    give(Datum::users_order, std::move(natural));
  }

  void execute(Phase phase) {
    call("cudssExecute", handle_.get(), phase, config_.get(), data_.get(), described_[0].get(),
         described_[1].get(), described_[2].get());
    stream_.synchronize();
  }

  void give(Datum datum, std::vector<int> values) {
    call("cudssDataSet", handle_.get(), data_.get(), datum, values.data(),
         values.size() * sizeof(int));
    stream_.synchronize();
  }

  void fetch(Datum datum, std::span<int> values) const {
    size_t written = 0;
    call("cudssDataGet", handle_.get(), data_.get(), datum, values.data(), values.size_bytes(),
         &written);
    stream_.synchronize();
  }

  Stream stream_;
  Loops loops_;
  TypedBuffer<double> b_, x_;
  CudssHandle handle_;
  std::array<CudssDescription, 3> described_;
  std::shared_ptr<void> config_, data_;
};

}  // namespace

const NvidiaLibrary& cudss() {
  static const NvidiaLibrary library = load();
  return library;
}

CudssHandle::CudssHandle(const Stream& stream) : stream_(stream) {
  selected_gpu();
  void* handle = nullptr;
  call("cudssCreate", &handle);
  handle_ = own(handle, "cudssDestroy");
  call("cudssSetStream", handle, stream.handle());
  const Allocator allocator{
      stream.pool().handle(),
      [](void* pool, void** memory, size_t bytes, cudaStream_t on) -> int {
        return cudaMallocFromPoolAsync(memory, bytes, static_cast<cudaMemPool_t>(pool), on);
      },
      [](void* /*pool*/, void* memory, size_t /*bytes*/, cudaStream_t on) -> int {
        return memory == nullptr ? cudaSuccess : cudaFreeAsync(memory, on);
      },
      {"Kinescope's pool"}};
  call("cudssSetDeviceMemHandler", handle, &allocator);
}

CudssDescription::CudssDescription(const SparseMatrix& matrix) {
  const SparseView view = matrix.view();
  if (view.tile != 1) throw Error("cuDSS takes CSR matrices, not block-sparse ones.");
  const int64_t rows = view.rows;
  const int64_t count = matrix.pattern().value_count();
  const int* no_row_ends = nullptr;
  void* made = nullptr;
  call("cudssMatrixCreateCsr", &made, rows, rows, count, view.offsets, no_row_ends, view.columns,
       view.values, CUDA_R_32I, CUDA_R_64F, Symmetry::positive_definite, Triangle::lower,
       counted_from_zero);
  description_ = own(made, "cudssMatrixDestroy");
}

CudssDescription::CudssDescription(const TypedBuffer<double>& vector) {
  const int64_t rows = vector.size();
  void* made = nullptr;
  call("cudssMatrixCreateDn", &made, rows, int64_t{1}, rows, vector.data(), CUDA_R_64F,
       column_major);
  description_ = own(made, "cudssMatrixDestroy");
}

std::unique_ptr<LinearSolver> make_cudss_solver(const SparseMatrix& matrix, Reordering reordering) {
  return std::make_unique<CudssSolver>(matrix, reordering);
}

}  // namespace kinescope::linalg
