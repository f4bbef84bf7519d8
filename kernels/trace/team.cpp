#include "kernels/trace/team.hpp"

namespace kinescope::trace {

Scalar Team::term(const Vector& values) {
  Spreads::Term& term = spreads_.terms.emplace_back(current());
  for (const Scalar& value : values) term.values.push_back(value.node_in(graph_));
  return {graph_, {.op = Op::term, .slot = static_cast<int>(spreads_.terms.size()) - 1}};
}

Scalar Team::yield(const Scalar& value, int lane) {
  if (value.is_constant()) return value;
  spreads_.yields.push_back({current(), value.node_in(graph_), lane});
  return {graph_, {.op = Op::yielded, .slot = static_cast<int>(spreads_.yields.size()) - 1}};
}

}  // namespace kinescope::trace
