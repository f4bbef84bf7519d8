#include <Eigen/SparseCholesky>

#include <numeric>

#include "kernels/linalg/sparse_solver.hpp"

namespace kinescope::linalg {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

/// The upper triangle once the unknowns are in that order. Each value is its own place among the
/// pattern's values.
Sparse upper_triangle(const SparsePattern& pattern, const std::vector<int>& order) {
  const int rows = pattern.rows();
  std::vector<int> ranks(rows);
  for (int rank = 0; rank < rows; ++rank) ranks[order[rank]] = rank;
  Sparse upper(rows, rows);
  upper.reserve((pattern.value_count() + rows) / 2);
  std::vector<std::pair<int, int>> entries;
  for (int rank = 0; rank < rows; ++rank) {
    entries.clear();
    pattern.view().along_row(order[rank], [&](int column, int place) {
      if (ranks[column] <= rank) entries.emplace_back(ranks[column], place);
    });
    std::ranges::sort(entries);
    upper.startVec(rank);
    for (const auto& [other, place] : entries) upper.insertBack(other, rank) = place;
  }
  upper.finalize();
  return upper;
}

/// Halves the unknowns, and puts last those of the second half that touch the first.
void dissect(const SparseView& matrix, std::span<int> unknowns) {
  if (unknowns.size() < 64) return;
  const std::span first = unknowns.first(unknowns.size() / 2);
  const auto is_apart = [&](int unknown) {
    bool touches = false;
    matrix.along_row(unknown, [&](int column, int /*place*/) {
      touches |= column >= first.front() && column <= first.back();
    });
    return !touches;
  };
  const auto separator = std::ranges::stable_partition(unknowns.subspan(first.size()), is_apart);
  dissect(matrix, first);
  dissect(matrix, {first.end(), separator.begin()});
}

/// A band fills no more than itself, so natural is the automatic order.
std::vector<int> order_of(const SparsePattern& pattern, Reordering reordering) {
  std::vector<int> order(pattern.rows());
  std::iota(order.begin(), order.end(), 0);
  if (reordering == Reordering::nested_dissection) dissect(pattern.view(), order);
  if (reordering == Reordering::minimum_degree) {
    Eigen::AMDOrdering<int>::PermutationType found;
    const Sparse upper = upper_triangle(pattern, order);
    Eigen::AMDOrdering<int>()(upper.selfadjointView<Eigen::Upper>(), found);
    std::copy_n(found.indices().data(), order.size(), order.begin());
  }
  return order;
}

class Cholesky final : public LinearSolver {
 public:
  Cholesky(const SparseMatrix& matrix, Reordering reordering)
      : matrix_(matrix),
        order_(order_of(matrix.pattern(), reordering)),
        upper_(upper_triangle(matrix.pattern(), order_)),
        places_(upper_.valuePtr(), upper_.valuePtr() + upper_.nonZeros()),
        given_(order_.size()),
        ordered_(order_.size()) {
    factors_.analyzePattern(upper_);
  }

  SolveReport solve(const double* b, double* x) override {
    const Stream& stream = matrix_.stream();
    const size_t bytes = given_.size() * sizeof(double);
    matrix_.values.download();
    stream.copy(given_.data(), b, bytes);
    stream.synchronize();
    const std::span<const double> values = matrix_.values.host();
    std::ranges::transform(places_, upper_.valuePtr(), [&](int place) { return values[place]; });
    factors_.factorize(upper_);
    if (factors_.info() != Eigen::Success) return {};

    for (size_t rank = 0; rank < order_.size(); ++rank) ordered_[rank] = given_[order_[rank]];
    ordered_ = factors_.solve(ordered_);
    for (size_t rank = 0; rank < order_.size(); ++rank) given_[order_[rank]] = ordered_[rank];
    stream.copy(x, given_.data(), bytes);
    stream.synchronize();
    return {ordered_.allFinite()};
  }

  std::vector<int> order() const override { return order_; }

 private:
  const SparseMatrix& matrix_;
  std::vector<int> order_;
  Sparse upper_;
  std::vector<int> places_;
  std::vector<double> given_;
  Eigen::VectorXd ordered_;
  Eigen::SimplicialLLT<Sparse, Eigen::Upper, Eigen::NaturalOrdering<int>> factors_;
};

}  // namespace

std::unique_ptr<LinearSolver> make_cholesky(const SparseMatrix& matrix, Reordering reordering) {
  return std::make_unique<Cholesky>(matrix, reordering);
}

}  // namespace kinescope::linalg
