#pragma once

#include "kernels/trace/listing.hpp"
#include "kernels/trace/scalar.hpp"

namespace kinescope::trace {

/// Records a listing afresh, node by node, so that a pass can put something else in a node's place.
class Rewriter {
 public:
  explicit Rewriter(const Listing& source) : source_(source), values_(source.nodes.size()) {}

  /// What stands for a node of the source.
  Scalar& operator[](int position) { return values_[position]; }
  Scalar leaf(const Node& node) { return {graph_, node}; }

  /// Keeps a node as it is, on its rewritten operands.
  void copy(int position) {
    const Node& node = source_.nodes[position];
    const auto operand = [&](int k) {
      return node.operands[k] < 0 ? 0 : values_[node.operands[k]];
    };
    values_[position] = node.op == Op::constant ? node.value
                        : operands_of(node).empty()
                            ? leaf(node)
                            : apply(node.op, operand(0), operand(1), operand(2));
  }

  Listing finish() {
    std::vector<int> results;
    results.reserve(source_.results.size());
    for (const int result : source_.results) results.push_back(values_[result].node_in(graph_));
    return prune(graph_.nodes(), results);
  }

 private:
  const Listing& source_;
  Graph graph_;
  Vector values_;
};

}  // namespace kinescope::trace
