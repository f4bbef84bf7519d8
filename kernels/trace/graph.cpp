#include "kernels/trace/graph.hpp"

namespace kinescope::trace {

size_t Graph::Hash::operator()(const Node& node) const {
  size_t hash = std::bit_cast<size_t>(node.value + 0.0) ^ static_cast<size_t>(node.op);
  for (const int part : {node.operands[0], node.operands[1], node.operands[2], node.slot}) {
    hash = hash * 0x9E3779B97F4A7C15 + part;
  }
  return hash;
}

int Graph::insert(const Node& node) {
  const auto [entry, is_new] = positions_.try_emplace(node, std::ssize(nodes_));
  if (is_new) nodes_.push_back(node);
  return entry->second;
}

}  // namespace kinescope::trace
