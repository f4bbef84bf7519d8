#include "kernels/reach/manipulability.hpp"

#include <bit>
#include <cmath>

namespace kinescope::dynamics {
namespace {

/// Of the rows whose bits are set. Gram-Schmidt keeps the digits that det(J Jᵀ) would lose.
Scalar squared_volume(std::vector<Vector> rows, unsigned chosen) {
  Scalar product = 1;
  for (size_t i = 0; i < rows.size(); ++i) {
    if ((chosen >> i & 1) == 0) continue;
    const Scalar square = dot(rows[i], rows[i]);
    product = product * square;
    for (size_t j = i + 1; j < rows.size(); ++j) {
      rows[j] = add_scaled(rows[j], -dot(rows[i], rows[j]) * (1 / max(square, 1e-24)), rows[i]);
    }
  }
  return product;
}

/// The product of the singular values of a Jacobian of that rank. Under 6, of its linear rows.
Scalar measure(const std::vector<Vector>& rows, int rank) {
  Scalar sum;
  for (unsigned chosen = 1; chosen < (rank == 6 ? 64 : 8); ++chosen) {
    if (std::popcount(chosen) == rank) sum += squared_volume(rows, chosen);
  }
  return sqrt(sum);
}

/// The rank at a configuration with nothing special about it.
int usual_rank(const Tree& tree, const Chain& chain) {
  Vector q(tree.position_count);
  for (size_t k = 0; k < q.size(); ++k) q[k] = 0.9 + 0.5 * std::sin(2.0 * k);
  const std::vector<Vector> rows = chain.jacobian_rows(constant_model(tree), q);
  const double length = chain.length > 0 ? chain.length : 1;
  for (const int rank : {6, 3, 2}) {
    if (measure(rows, rank).constant() > 1e-6 * std::pow(length, std::min(rank, 3))) return rank;
  }
  return 1;
}

}  // namespace

Scalar manipulability(const Subject& subject, const Model& model, const Vector& q) {
  const Chain chain(subject);
  return measure(chain.jacobian_rows(model, q), usual_rank(subject.tree, chain));
}

}  // namespace kinescope::dynamics
