#include "kernels/trace/listing.hpp"

namespace kinescope::trace {

std::vector<bool> needed_by(const std::vector<Node>& nodes, std::span<const int> results) {
  std::vector<bool> needed(nodes.size());
  for (const int result : results) needed[result] = true;
  for (size_t i = nodes.size(); i-- > 0;) {
    if (!needed[i]) continue;
    for (const int operand : operands_of(nodes[i])) needed[operand] = true;
  }
  return needed;
}

Listing prune(const std::vector<Node>& nodes, const std::vector<int>& results) {
  const std::vector<bool> needed = needed_by(nodes, results);
  Listing listing;
  std::vector<int> moved_to(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!needed[i]) continue;
    moved_to[i] = std::ssize(listing.nodes);
    Node& node = listing.nodes.emplace_back(nodes[i]);
    for (int k = 0; k < operand_count(node.op); ++k) node.operands[k] = moved_to[node.operands[k]];
  }
  for (const int result : results) listing.results.push_back(moved_to[result]);
  return listing;
}

}  // namespace kinescope::trace
