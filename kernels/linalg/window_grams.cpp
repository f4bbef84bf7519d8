#include "kernels/linalg/window_grams.hpp"

#include "kernels/linalg/cublas.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope::linalg {
namespace {

class OnCpu : public WindowGrams {
 public:
  OnCpu(const Shape& shape, Window window, int threads)
      : shape_(shape),
        window_(std::move(window)),
        workers_(threads),
        sums_(shape.groups, {shape.size(), shape.size()}) {}

  void add(const double* items, std::span<const double> extras,
           std::span<const double> factors) override {
    workers_.split(shape_.groups, 1, [&](size_t first, size_t end) {
      for (size_t group = first; group < end; ++group) add_group(group, items, extras, factors);
    });
  }

  std::vector<Dense> sums() const override {
    std::vector<Dense> whole = sums_;
    for (Dense& sum : whole) {
      for (size_t j = 0; j < sum.columns; ++j) {
        for (size_t i = 0; i < j; ++i) sum(i, j) = sum(j, i);
      }
    }
    return whole;
  }

 private:
  void add_group(size_t group, const double* items, std::span<const double> extras,
                 std::span<const double> factors) {
    const size_t pitch = shape_.groups * shape_.width;
    Dense filtered{shape_.size(), factors.size() / shape_.groups};
    size_t kept = 0;
    for (size_t window = 0; window < filtered.columns; ++window) {
      const size_t place = window * shape_.groups + group;
      if (factors[place] == 0) continue;
      const std::span z(&filtered(0, kept++), shape_.size());
      multiply(items + window * window_.hop * pitch + group * shape_.width, pitch, window_.weights,
               z.first(shape_.width));
      std::copy_n(&extras[place * shape_.extras], shape_.extras, &z[shape_.width]);
      for (double& value : z) value *= factors[place];
    }
    filtered.columns = kept;
    if (kept > 0) add_square(sums_[group], filtered);
  }

  Shape shape_;
  Window window_;
  CpuWorkers workers_;
  std::vector<Dense> sums_;
};

class OnGpu : public WindowGrams {
 public:
  OnGpu(const Shape& shape, const Window& window, const Stream& stream)
      : shape_(shape), hop_(window.hop), stream_(stream), handle_(stream) {
    weights_.queue_copy_from(window.weights);
    sums_.resize(shape.groups * shape.size() * shape.size());
    stream.fill(sums_.data(), 0, sums_.size() * sizeof(double));
  }

  void add(const double* items, std::span<const double> extras,
           std::span<const double> factors) override {
    constexpr double zero = 0;
    constexpr double one = 1;
    const int size = shape_.size();
    const int width = shape_.width;
    const int groups = shape_.groups;
    const int pitch = groups * width;
    const int columns = factors.size();
    const int windows = columns / groups;
    const int length = weights_.size();
    extras_.queue_copy_from(extras);
    factors_.queue_copy_from(factors);
    filtered_.resize(factors.size() * width);
    rows_.resize(factors.size() * size);

    // Each window is a matrix, with an item in each column, times the weights.
    LIBRARY_CALL(cublas(), cublasDgemvStridedBatched, handle_.get(), CUBLAS_OP_N, pitch, length,
                 &one, items, pitch, hop_ * pitch, weights_.data(), 1, 0, &zero, filtered_.data(),
                 1, pitch, windows);
    // Scaling the columns also puts the two parts of each z side by side.
    LIBRARY_CALL(cublas(), cublasDdgmm, handle_.get(), CUBLAS_SIDE_RIGHT, width, columns,
                 filtered_.data(), width, factors_.data(), 1, rows_.data(), size);
    LIBRARY_CALL(cublas(), cublasDdgmm, handle_.get(), CUBLAS_SIDE_RIGHT, shape_.extras, columns,
                 extras_.data(), shape_.extras, factors_.data(), 1, rows_.data() + width, size);
    LIBRARY_CALL(cublas(), cublasDgemmStridedBatched, handle_.get(), CUBLAS_OP_N, CUBLAS_OP_T, size,
                 size, windows, &one, rows_.data(), groups * size, size, rows_.data(),
                 groups * size, size, &one, sums_.data(), size, shape_.size() * size, groups);
  }

  std::vector<Dense> sums() const override {
    std::vector<Dense> whole(shape_.groups, {shape_.size(), shape_.size()});
    const double* next = sums_.data();
    for (Dense& sum : whole) {
      stream_.copy(sum.values.data(), next, sum.values.size() * sizeof(double));
      next += sum.values.size();
    }
    stream_.synchronize();
    return whole;
  }

 private:
  using Numbers = TypedBuffer<double>;

  Shape shape_;
  size_t hop_;
  Stream stream_;
  CublasHandle handle_;
  Numbers weights_{Memory::device, stream_};
  Numbers extras_{Memory::device, stream_};
  Numbers factors_{Memory::device, stream_};
  Numbers filtered_{Memory::device, stream_};
  Numbers rows_{Memory::device, stream_};
  Numbers sums_{Memory::device, stream_};
};

}  // namespace

std::unique_ptr<WindowGrams> WindowGrams::make(const Shape& shape, const Window& window,
                                               const Stream& stream, int threads) {
  if (stream.device() == Device::cpu) return std::make_unique<OnCpu>(shape, window, threads);
  return std::make_unique<OnGpu>(shape, window, stream);
}

}  // namespace kinescope::linalg
