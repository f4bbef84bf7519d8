#include "kernels/trace/graph.hpp"

namespace kinescope::trace {
namespace {

size_t hash_of(const Node& node) {
  size_t hash = std::bit_cast<size_t>(node.value + 0.0) ^ static_cast<size_t>(node.op);
  for (const int part : {node.operands[0], node.operands[1], node.operands[2], node.slot})
    hash = (hash ^ hash >> 32 ^ part) * 0x9E3779B97F4A7C15;
  return hash >> 32;
}

}  // namespace

int& Graph::place_of(const Node& node) {
  for (size_t k = hash_of(node);; ++k) {
    int& position = positions_[k & (positions_.size() - 1)];
    if (position < 0 || nodes_[position] == node) return position;
  }
}

int Graph::insert(const Node& node) {
  if (2 * nodes_.size() >= positions_.size()) {
    positions_.assign(4 * positions_.size(), -1);
    for (int i = 0; i < std::ssize(nodes_); ++i) place_of(nodes_[i]) = i;
  }
  int& position = place_of(node);
  if (position >= 0) return position;
  nodes_.push_back(node);
  return position = std::ssize(nodes_) - 1;
}

}  // namespace kinescope::trace
