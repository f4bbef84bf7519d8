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
    varying.push_back(node.op == Op::input || node.op == Op::term || node.op == Op::yielded ||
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

/// The places in `spreads` that hold the position of a node that the results depend on.
std::vector<int*> live_ties(const Function& function, Spreads& spreads) {
  const std::vector<Node>& nodes = function.nodes();
  std::vector<bool> needed(nodes.size());
  std::vector<int*> ties;
  const auto tie = [&](int& position) {
    needed[position] = true;
    ties.push_back(&position);
  };
  for (const int result : function.results()) needed[result] = true;
  for (size_t i = nodes.size(); i-- > 0;) {
    if (!needed[i]) continue;
    for (const int operand : operands_of(nodes[i])) needed[operand] = true;
    if (nodes[i].op == Op::yielded) tie(spreads.yields[nodes[i].slot].value);
    if (nodes[i].op == Op::term) std::ranges::for_each(spreads.terms[nodes[i].slot].values, tie);
  }
  return ties;
}

}  // namespace

Program lower(const Function& function, Precision precision, bool keep_sin_cos) {
  Program program{function.name(),
                  precision,
                  function.inputs(),
                  function.outputs(),
                  function.initial_parameters(),
                  function.repeats(),
                  function.iteration(),
                  function.spreads()};
  // The passes know nothing of spreads, and see their ties as further results.
  const std::vector<int*> ties = live_ties(function, program.spreads);
  std::vector<int> results = function.results();
  for (const int* tie : ties) results.push_back(*tie);

  split_prologue(prune(function.nodes(), results), program);
  program.body = fuse_multiply_adds(expand_functions(program.body, precision, keep_sin_cos));

  const size_t outputs = function.results().size();
  for (size_t i = 0; i < ties.size(); ++i) *ties[i] = program.body.results[outputs + i];
  program.body.results.resize(outputs);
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
  const std::vector<int> spread_of = spread_of_nodes();
  int count = 0;
  for (size_t i = 0; i < body.nodes.size(); ++i) {
    if (body.nodes[i].op >= Op::neg) count += spread_of[i] < 0 ? 1 : spreads.lanes[spread_of[i]];
  }
  return count;
}

std::vector<int> Program::spread_of_nodes() const {
  std::vector<int> spread_of;
  spread_of.reserve(body.nodes.size());
  for (const Node& node : body.nodes) {
    int own = node.op == Op::term ? spreads.terms[node.slot].spread : -1;
    for (const int operand : operands_of(node)) own = std::max(own, spread_of[operand]);
    spread_of.push_back(own);
  }
  return spread_of;
}

std::optional<size_t> Program::carried_to(size_t output) const {
  const auto input = std::ranges::find(inputs, outputs[output].name, &Port::name);
  return repeats && input != inputs.end() ? std::optional(input - inputs.begin()) : std::nullopt;
}

}  // namespace kinescope::trace
