#include "kernels/trace/register_file.hpp"

#include <algorithm>
#include <climits>
#include <ranges>
#include <utility>

namespace kinescope::trace {

RegisterFile::RegisterFile(const Listing& listing, int register_count, Moves moves)
    : listing_(listing),
      moves_(std::move(moves)),
      values_(listing.nodes.size()),
      holders_(register_count, -1),
      busy_(register_count) {
  for (int i = std::ssize(listing.nodes) - 1; i >= 0; --i) {
    for (const int operand : operands_of(listing.nodes[i])) {
      std::vector<int>& uses = values_[operand].uses;
      if (uses.empty() || uses.back() != i) uses.push_back(i);
    }
  }
}

int RegisterFile::fetch(int node) {
  const Value& value = values_[node];
  if (value.reg < 0) {
    const int reg = claim(node);
    if (value.slot >= 0) {
      moves_.reload(reg, value.slot);
    } else {
      moves_.load_leaf(reg, listing_.nodes[node]);
    }
  }
  busy_[value.reg] = true;
  return value.reg;
}

int RegisterFile::place(int node) {
  for (const int operand : operands_of(listing_.nodes[node]) | std::views::reverse) {
    if (values_[operand].uses.size() > 1) continue;
    const int reg = std::exchange(values_[operand].reg, -1);
    holders_[reg] = node;
    return values_[node].reg = reg;
  }
  return claim(node);
}

void RegisterFile::finish(int node) {
  for (const int operand : operands_of(listing_.nodes[node])) {
    std::vector<int>& uses = values_[operand].uses;
    if (!uses.empty() && uses.back() == node) uses.pop_back();
    free_if_dead(operand);
  }
  free_if_dead(node);
  busy_.assign(busy_.size(), false);
}

int RegisterFile::claim(int node) {
  const auto next_use = [&](int reg) {
    if (busy_[reg]) return -1;
    return holders_[reg] < 0 ? INT_MAX : values_[holders_[reg]].uses.back();
  };
  const int reg = std::ranges::max(std::views::iota(0, int(holders_.size())), {}, next_use);
  if (holders_[reg] >= 0) evict(reg);
  holders_[reg] = node;
  return values_[node].reg = reg;
}

void RegisterFile::evict(int reg) {
  Value& value = values_[holders_[reg]];
  value.reg = -1;
  const bool is_in_memory = value.slot >= 0 || operands_of(listing_.nodes[holders_[reg]]).empty();
  if (is_in_memory) return;
  if (free_slots_.empty()) free_slots_.push_back(slot_count_++);
  value.slot = free_slots_.back();
  free_slots_.pop_back();
  moves_.spill(reg, value.slot);
}

void RegisterFile::free_if_dead(int node) {
  Value& value = values_[node];
  if (!value.uses.empty()) return;
  if (value.reg >= 0) holders_[std::exchange(value.reg, -1)] = -1;
  if (value.slot >= 0) free_slots_.push_back(std::exchange(value.slot, -1));
}

}  // namespace kinescope::trace
