#include "kernels/trace/fuse.hpp"

#include "kernels/trace/rewrite.hpp"

namespace kinescope::trace {
namespace {

bool is_sum(const Node& node) { return node.op == Op::add || node.op == Op::sub; }

struct Term {
  int node = 0;
  double sign = 1;
  int due = 0;  ///< The sum that names it. Adding it there keeps operands' lives short.
  bool is_product = false;
  bool added = false;
};

/// The terms of each outermost sum. A sum that only one other sum uses dissolves into that one.
struct Sums {
  std::vector<int> outermost;
  std::vector<std::vector<Term>> terms;
};

Sums collect_sums(const Listing& listing) {
  const auto& nodes = listing.nodes;
  std::vector<int> uses(nodes.size());
  std::vector<bool> only_summed(nodes.size(), true);
  for (const int result : listing.results) only_summed[result] = false;
  for (const Node& node : nodes) {
    for (const int operand : operands_of(node)) {
      ++uses[operand];
      if (!is_sum(node)) only_summed[operand] = false;
    }
  }

  Sums sums{std::vector(nodes.size(), -1), std::vector<std::vector<Term>>(nodes.size())};
  std::vector<double> signs(nodes.size(), 1);
  for (int i = std::ssize(nodes) - 1; i >= 0; --i) {
    if (!is_sum(nodes[i])) continue;
    if (sums.outermost[i] < 0) sums.outermost[i] = i;
    for (const int k : {0, 1}) {
      const int operand = nodes[i].operands[k];
      const double sign = k == 1 && nodes[i].op == Op::sub ? -signs[i] : signs[i];
      if (is_sum(nodes[operand]) && only_summed[operand] && uses[operand] == 1) {
        sums.outermost[operand] = sums.outermost[i];
        signs[operand] = sign;
      } else {
        const bool is_product = nodes[operand].op == Op::mul && only_summed[operand];
        sums.terms[sums.outermost[i]].push_back({operand, sign, i, is_product});
      }
    }
  }
  return sums;
}

}  // namespace

Listing fuse_multiply_adds(const Listing& listing) {
  Sums sums = collect_sums(listing);
  Rewriter values(listing);
  for (int i = 0; i < std::ssize(listing.nodes); ++i) {
    const int outermost = sums.outermost[i];
    if (outermost < 0) {
      values.copy(i);
      continue;
    }
    // A chain that starts from a plain term needs no multiplication of its own.
    Scalar& total = values[outermost];
    for (Term& term : sums.terms[outermost]) {
      if (term.added || term.is_product || term.node > i) continue;
      if (term.due != i && !total.is(0)) continue;
      total += term.sign * values[term.node];
      term.added = true;
    }
    for (const Term& term : sums.terms[outermost]) {
      if (!term.is_product || term.due != i) continue;
      const auto& factors = listing.nodes[term.node].operands;
      total = fused_mul_add(term.sign * values[factors[0]], values[factors[1]], total);
    }
  }
  return values.finish();
}

}  // namespace kinescope::trace
