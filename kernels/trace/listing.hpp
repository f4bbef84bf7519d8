#pragma once

#include <span>
#include <vector>

#include "kernels/trace/op.hpp"

namespace kinescope::trace {

/// Straight-line code.
struct Listing {
  std::vector<Node> nodes;
  std::vector<int> results;
};

/// The operands that a node has.
inline std::span<const int> operands_of(const Node& node) {
  return std::span(node.operands).first(operand_count(node.op));
}

/// For each node, whether `results` depend on it.
std::vector<bool> needed_by(const std::vector<Node>& nodes, std::span<const int> results);

/// Those nodes, renumbered.
Listing prune(const std::vector<Node>& nodes, const std::vector<int>& results);

/// Runs a listing on one item. `leaf` gives the value of an input or uniform node.
template <class Real, class Leaf>
void interpret(const Listing& listing, std::vector<Real>& values, Leaf leaf) {
  values.resize(listing.nodes.size());
  const auto operand = [&](int position) { return position < 0 ? Real{} : values[position]; };
  for (size_t i = 0; i < values.size(); ++i) {
    const Node& node = listing.nodes[i];
    const auto [a, b, c] = node.operands;
    values[i] = node.op == Op::constant ? static_cast<Real>(node.value)
                : a < 0                 ? leaf(node)
                                        : evaluate(node.op, operand(a), operand(b), operand(c));
  }
}

}  // namespace kinescope::trace
