#pragma once

#include <unordered_map>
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
  struct Hash {
    size_t operator()(const Node& node) const;
  };

  std::vector<Node> nodes_;
  std::unordered_map<Node, int, Hash> positions_;
};

}  // namespace kinescope::trace
