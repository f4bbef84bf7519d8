#include "kernels/trace/program.hpp"

#include <algorithm>

#include "kernels/trace/elementary.hpp"
#include "kernels/trace/fuse.hpp"
#include "kernels/trace/rewrite.hpp"

namespace kinescope::trace {
namespace {

/// Which nodes depend on an input.
std::vector<bool> find_varying(const Listing& listing) {
  std::vector<bool> varying;
  varying.reserve(listing.nodes.size());
  for (const Node& node : listing.nodes) {
    varying.push_back(node.op == Op::input ||
                      std::ranges::any_of(operands_of(node), [&](int k) { return varying[k]; }));
  }
  return varying;
}

/// Moves what no input affects to the prologue.
void split_prologue(const Listing& whole, Program& program) {
  const std::vector<bool> varying = find_varying(whole);
  Rewriter values(whole);
  for (int i = 0; i < std::ssize(whole.nodes); ++i) {
    if (varying[i] || whole.nodes[i].op == Op::constant) {
      values.copy(i);
    } else {
      values[i] = values.leaf({.op = Op::uniform, .slot = i});
    }
  }
  program.body = values.finish();

  std::vector<int> handed_over;
  for (Node& node : program.body.nodes) {
    if (node.op != Op::uniform) continue;
    handed_over.push_back(node.slot);
    node.slot = std::ssize(handed_over) - 1;
  }
  program.prologue = prune(whole.nodes, handed_over);
}

Listing expand_functions(const Listing& listing, Precision precision, bool keep_sin_cos) {
  Rewriter values(listing);
  for (int i = 0; i < std::ssize(listing.nodes); ++i) {
    const Op op = listing.nodes[i].op;
    const auto& operands = listing.nodes[i].operands;
    if (op == Op::sin && !keep_sin_cos) {
      values[i] = expand_sin(values[operands[0]], precision);
    } else if (op == Op::cos && !keep_sin_cos) {
      values[i] = expand_cos(values[operands[0]], precision);
    } else if (op == Op::atan2) {
      values[i] = expand_atan2(values[operands[0]], values[operands[1]], precision);
    } else {
      values.copy(i);
    }
  }
  return values.finish();
}

}  // namespace

Program lower(const Function& function, Precision precision, bool keep_sin_cos) {
  Program program{function.name(), precision, function.inputs(), function.outputs(),
                  function.initial_parameters()};
  split_prologue(prune(function.nodes(), function.results()), program);
  program.body = fuse_multiply_adds(expand_functions(program.body, precision, keep_sin_cos));
  return program;
}

std::vector<double> Program::uniforms(size_t samples) const {
  std::vector<double> values;
  interpret(prologue, values, [&](const Node& node) {
    return node.slot == sample_count_slot ? static_cast<double>(samples)
                                          : parameters[node.slot - sample_count_slot - 1];
  });
  std::vector<double> results;
  results.reserve(prologue.results.size());
  for (const int result : prologue.results) results.push_back(values[result]);
  return results;
}

int Program::operation_count() const {
  return std::ranges::count_if(body.nodes, [](const Node& node) { return node.op >= Op::neg; });
}

}  // namespace kinescope::trace
