#pragma once

#include <vector>

#include "kernels/trace/op.hpp"

namespace kinescope::trace {

/// Operations in the order they were recorded. A repeated one is stored once.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;  // Scalars point at their graph.
  Graph& operator=(const Graph&) = delete;

  /// The node's position.
  int insert(const Node& node);
  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  /// It holds the node's position, or -1.
  int& place_of(const Node& node);

  std::vector<Node> nodes_;
  /// An open hash table. Tracing spent most of its time in std::unordered_map's allocations.
  std::vector<int> positions_ = std::vector(256, -1);
};

}  // namespace kinescope::trace
