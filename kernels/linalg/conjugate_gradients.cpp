#include "kernels/linalg/conjugate_gradients.hpp"

#include <bit>
#include <cmath>

namespace kinescope::linalg {
namespace {

using std::sqrt;
#include "kernels/linalg/cyclic_reduction.cuh"

constexpr std::string_view steps_text =
#include "kernels/linalg/cyclic_reduction.cuh.inc"
    ;

}  // namespace

ConjugateGradients::ConjugateGradients(const SparseMatrix& matrix, const KernelConfig& config,
                                       Product multiply)
    : matrix_(matrix),
      multiply_(std::move(multiply)),
      node_size_(std::max(matrix.bandwidth(), 1)),
      nodes_((matrix.pattern().rows() + node_size_ - 1) / node_size_),
      blocks_(zeros_on(matrix.stream(), size_t{3} * nodes_ * node_size_ * node_size_)),
      // These two fill out the last node with zeros.
      residual_(zeros_on(matrix.stream(), nodes_ * node_size_)),
      guess_(zeros_on(matrix.stream(), residual_.size())),
      direction_(zeros_on(matrix.stream(), matrix.pattern().rows())),
      image_(zeros_on(matrix.stream(), direction_.size())),
      loops_(matrix.stream(), config, steps_text) {}

CompileRequest ConjugateGradients::cuda_source() { return Loops::cuda_source(steps_text); }

void ConjugateGradients::factorise_band() {
  matrix_.stream().fill(blocks_.data(), 0, blocks_.size() * sizeof(double));
  Level level{blocks_.data(), nodes_, node_size_, 1};
  loops_.run(nodes_ * node_size_, TakeBand{level, matrix_.view()});
  for (; level.stride <= nodes_; level.stride *= 2) {
    loops_.run(level.eliminated_count(), Factorise{level});
    loops_.run(level.eliminated_count() * 2 * node_size_, DivideTies{level});
    loops_.run(level.kept_count() * node_size_ * node_size_, Reduce{level});
  }
}

void ConjugateGradients::precondition() {
  double* x = guess_.data();
  matrix_.stream().copy(x, residual_.data(), residual_.size() * sizeof(double));
  Level level{blocks_.data(), nodes_, node_size_, 1};
  for (; level.stride <= nodes_; level.stride *= 2) {
    loops_.run(level.eliminated_count(), DivideUp{level, x});
    loops_.run(level.kept_count() * node_size_, CarryUp{level, x});
  }
  for (level.stride /= 2; level.stride > 0; level.stride /= 2) {
    loops_.run(level.eliminated_count() * node_size_, CarryDown{level, x});
    loops_.run(level.eliminated_count(), DivideDown{level, x});
  }
}

SolveReport ConjugateGradients::solve(const double* b, double* x) {
  const Stream& stream = matrix_.stream();
  const size_t rows = direction_.size();
  factorise_band();
  stream.fill(x, 0, rows * sizeof(double));
  stream.fill(direction_.data(), 0, rows * sizeof(double));
  stream.copy(residual_.data(), b, rows * sizeof(double));

  double first = 0;
  double last = 1;
  for (int iteration = 0;; ++iteration) {
    precondition();
    const double squared = loops_.dot(residual_.data(), guess_.data(), rows);
    if (iteration == 0) first = squared;
    if (!std::isfinite(squared)) return {false, iteration};
    if (squared <= tolerance * tolerance * first) return {true, iteration};
    if (iteration == most_iterations) return {false, iteration};

    loops_.add(direction_.data(), guess_.data(), squared / std::exchange(last, squared),
               direction_.data(), rows);
    multiply_(direction_.data(), image_.data());
    const double curvature = loops_.dot(direction_.data(), image_.data(), rows);
    if (!(curvature > 0)) return {false, iteration};
    loops_.add(x, x, squared / curvature, direction_.data(), rows);
    loops_.add(residual_.data(), residual_.data(), -squared / curvature, image_.data(), rows);
  }
}

}  // namespace kinescope::linalg
