#include "kernels/trace/scalar.hpp"

namespace kinescope::trace {
namespace {

Scalar negated_if(bool negate, const Scalar& x) { return negate ? -x : x; }
Scalar without_sign(const Scalar& x) { return negated_if(x.is_negated(), x); }

}  // namespace

int Scalar::node_in(Graph& graph) const {
  if (is_constant()) return graph.insert({.op = Op::constant, .value = value_ + 0.0});
  return negated_ ? graph.insert({.op = Op::neg, .operands = {node_, -1, -1}}) : node_;
}

Scalar Scalar::operator-() const {
  Scalar result = *this;
  result.negated_ = !negated_;
  result.value_ = -value_;
  return result;
}

Scalar record(Op op, const Scalar& a, const Scalar& b, const Scalar& c) {
  Graph* graph = a.graph_ != nullptr ? a.graph_ : b.graph_ != nullptr ? b.graph_ : c.graph_;
  if (graph == nullptr) return evaluate(op, a.value_, b.value_, c.value_);
  Node node{.op = op};
  const std::array operands{&a, &b, &c};
  for (int i = 0; i < operand_count(op); ++i) node.operands[i] = operands[i]->node_in(*graph);
  return {*graph, node};
}

// Commutative operations put their operands in a fixed order, so that a + b meets b + a.

Scalar operator+(const Scalar& a, const Scalar& b) {
  if (a.is(0)) return b;
  if (b.is(0)) return a;
  if (a.node_ < b.node_) return b + a;
  const bool same_sign = a.is_negated() == b.is_negated();
  if (!a.is_constant() && a.node_ == b.node_ && !same_sign) return 0;
  const Op op = same_sign ? Op::add : Op::sub;
  return negated_if(a.is_negated(), record(op, without_sign(a), without_sign(b)));
}

Scalar operator*(const Scalar& a, const Scalar& b) {
  if (a.is(0) || b.is(0)) return 0;
  if (a.node_ < b.node_) return b * a;
  if (without_sign(b).is(1)) return negated_if(b.is_negated(), a);
  return negated_if(a.is_negated() != b.is_negated(),
                    record(Op::mul, without_sign(a), without_sign(b)));
}

Scalar operator/(const Scalar& a, const Scalar& b) {
  if (a.is(0) || b.is(1)) return a;
  return negated_if(a.is_negated() != b.is_negated(),
                    record(Op::div, without_sign(a), without_sign(b)));
}

Scalar fused_mul_add(const Scalar& a, const Scalar& b, const Scalar& c) {
  const auto is_exact_factor = [](const Scalar& x) { return x.is(0) || x.is(1) || x.is(-1); };
  if (c.is(0) || is_exact_factor(a) || is_exact_factor(b)) return a * b + c;
  const Op op = a.is_negated() == b.is_negated()
                    ? (c.is_negated() ? Op::mul_sub : Op::mul_add)
                    : (c.is_negated() ? Op::neg_mul_sub : Op::neg_mul_add);
  return record(op, without_sign(a), without_sign(b), without_sign(c));
}

Scalar apply(Op op, const Scalar& a, const Scalar& b, const Scalar& c) {
  // clang-format off
  switch (op) {
    case Op::neg: return -a;
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::div: return a / b;
    case Op::mul_add: return fused_mul_add(a, b, c);
    case Op::mul_sub: return fused_mul_add(a, b, -c);
    case Op::neg_mul_add: return fused_mul_add(-a, b, c);
    case Op::neg_mul_sub: return fused_mul_add(-a, b, -c);
    default: return record(op, a, b, c);
  }
  // clang-format on
}

}  // namespace kinescope::trace
