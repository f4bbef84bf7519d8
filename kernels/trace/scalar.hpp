#pragma once

#include <vector>

#include "kernels/trace/graph.hpp"

namespace kinescope::trace {

/// A number whose arithmetic is recorded. Arithmetic on constants is done at once, so zeros and
/// ones leave no operation. The sign is kept outside the graph, so that x and -x share their work.
class Scalar {
 public:
  Scalar(double constant = 0) : value_(constant) {}
  Scalar(Graph& graph, const Node& node) : graph_(&graph), node_(graph.insert(node)) {}

  bool is_constant() const { return graph_ == nullptr; }
  double constant() const { return value_; }
  bool is(double value) const { return is_constant() && value_ == value; }
  bool is_negated() const { return is_constant() ? value_ < 0 : negated_; }
  /// The position of a node that holds this number, sign included.
  int node_in(Graph& graph) const;

  /// Whether it is the same constant, or the same recorded number.
  bool is(const Scalar& other) const {
    return is_constant() ? other.is(value_) : node_ == other.node_ && negated_ == other.negated_;
  }

  Scalar operator-() const;
  friend Scalar operator+(const Scalar& a, const Scalar& b);
  friend Scalar operator*(const Scalar& a, const Scalar& b);
  friend Scalar operator/(const Scalar& a, const Scalar& b);
  friend Scalar record(Op op, const Scalar& a, const Scalar& b, const Scalar& c);

 private:
  Graph* graph_ = nullptr;
  int node_ = -1;
  bool negated_ = false;
  double value_ = 0;
};

using Vector = std::vector<Scalar>;

/// They must be constants.
inline std::vector<double> constants_of(const Vector& numbers) {
  std::vector<double> values;
  values.reserve(numbers.size());
  for (const Scalar& number : numbers) values.push_back(number.constant());
  return values;
}

/// Records `op` as written, unless all its operands are constants.
Scalar record(Op op, const Scalar& a, const Scalar& b = 0, const Scalar& c = 0);

/// As `record`, but with the simplifications that the operators make.
Scalar apply(Op op, const Scalar& a, const Scalar& b = 0, const Scalar& c = 0);

/// a * b + c, rounded once.
Scalar fused_mul_add(const Scalar& a, const Scalar& b, const Scalar& c);

Scalar operator+(const Scalar& a, const Scalar& b);
Scalar operator*(const Scalar& a, const Scalar& b);
Scalar operator/(const Scalar& a, const Scalar& b);
inline Scalar operator-(const Scalar& a, const Scalar& b) { return a + -b; }
inline Scalar& operator+=(Scalar& a, const Scalar& b) { return a = a + b; }

inline Scalar sqrt(const Scalar& x) { return record(Op::sqrt, x); }
inline Scalar sin(const Scalar& x) { return record(Op::sin, x); }
inline Scalar cos(const Scalar& x) { return record(Op::cos, x); }
inline Scalar atan2(const Scalar& y, const Scalar& x) { return record(Op::atan2, y, x); }
inline Scalar min(const Scalar& a, const Scalar& b) { return record(Op::min, a, b); }
inline Scalar max(const Scalar& a, const Scalar& b) { return record(Op::max, a, b); }
inline Scalar abs(const Scalar& x) { return max(x, -x); }

inline Scalar if_negative(const Scalar& test, const Scalar& then, const Scalar& otherwise) {
  if (test.is_constant()) return test.constant() < 0 ? then : otherwise;
  return then.is(otherwise) ? then : record(Op::select, test, then, otherwise);
}

}  // namespace kinescope::trace
