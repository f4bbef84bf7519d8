#include "kernels/linalg/normal_equations.hpp"

namespace kinescope::linalg {
namespace {

#include "kernels/linalg/assembly.cuh"

constexpr std::string_view steps_text =
#include "kernels/linalg/assembly.cuh.inc"
    ;

SparseMatrix matrix_for(const Stream& stream, std::span<const JacobianBlocks> kinds, bool is_csr) {
  if (kinds.empty() || kinds.size() > most_factor_kinds)
    throw Error("Normal equations take 1 to {} kinds of factor.", most_factor_kinds);
  const int width = kinds[0].view().shape.width;
  const int knots = kinds[0].residuals().size() / kinds[0].view().shape.rows;
  // How far apart two knots can be and share any factor, or one with dense blocks.
  int band = 0;
  int dense_band = 0;
  for (const JacobianBlocks& kind : kinds) {
    const FactorShape shape = kind.view().shape;
    band = std::max(band, 2 * shape.reach);
    if (!shape.is_diagonal) dense_band = std::max(dense_band, 2 * shape.reach);
  }
  SparsePattern pattern{.tile = is_csr ? 1 : width};
  const int across = width / pattern.tile;
  for (int row = 0; row < knots * across; ++row) {
    const int knot = row / across;
    for (int other = std::max(knot - band, 0); other <= std::min(knot + band, knots - 1); ++other) {
      for (int k = 0; k < across; ++k) {
        if (k == row % across || std::abs(other - knot) <= dense_band)
          pattern.columns.push_back(other * across + k);
      }
    }
    pattern.offsets.push_back(pattern.columns.size());
  }
  return {stream, std::move(pattern), std::max(band * width, (dense_band + 1) * width - 1)};
}

}  // namespace

NormalEquations::NormalEquations(const Stream& stream, const KernelConfig& config,
                                 std::span<const JacobianBlocks> kinds, bool is_csr)
    : kinds_(kinds),
      matrix_(matrix_for(stream, kinds, is_csr)),
      diagonal_(zeros_on(stream, matrix_.pattern().rows())),
      downhill_(zeros_on(stream, diagonal_.size())),
      diagonal_places_(own_memory(stream.device()), stream),
      loops_(stream, config, steps_text) {
  diagonal_places_.resize(diagonal_.size());
}

CompileRequest NormalEquations::cuda_source() { return Loops::cuda_source(steps_text); }

void NormalEquations::assemble() {
  const int width = kinds_[0].view().shape.width;
  Assemble step{.matrix = matrix_.view(),
                .kind_count = static_cast<int>(kinds_.size()),
                .knots = matrix_.pattern().rows() / width,
                .width = width,
                .diagonal = diagonal_.data(),
                .downhill = downhill_.data(),
                .diagonal_places = diagonal_places_.data()};
  std::ranges::transform(kinds_, step.kinds, &JacobianBlocks::view);
  loops_.run(diagonal_.size(), step, 256);
}

void NormalEquations::damp(double damping) {
  loops_.run(diagonal_.size(),
             Damp{matrix_.values.device(), diagonal_.data(), diagonal_places_.data(), damping});
}

double NormalEquations::expected_fall(const double* step, double damping) {
  return loops_.dot(step, downhill_.data(), downhill_.size()) +
         damping * loops_.dot(step, step, downhill_.size());
}

double NormalEquations::cost_of(const JacobianBlocks& kind) {
  return loops_.dot(kind.residuals().data(), kind.residuals().data(), kind.residuals().size());
}

}  // namespace kinescope::linalg
