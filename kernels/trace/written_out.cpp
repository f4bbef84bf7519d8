#include "kernels/trace/written_out.hpp"

namespace kinescope::trace {
namespace {

/// A loop over the parts is quicker than longer code, which waits for its own instructions.
constexpr size_t most_nodes = 400'000;

/// Records lowered listings one after another, and folds what their constants allow.
class Folder {
 public:
  using Leaf = std::function<Scalar(const Node&)>;

  explicit Folder(Precision precision) : is_single_(precision == Precision::f32) {}

  Graph graph;

  /// Gives its results.
  Vector record(const Listing& listing, Leaf leaf) {
    nodes_ = listing.nodes;
    leaf_ = std::move(leaf);
    values_.resize(nodes_.size());
    is_known_.assign(nodes_.size(), false);
    Vector results;
    results.reserve(listing.results.size());
    for (const int result : listing.results) results.push_back(value_of(result));
    return results;
  }

 private:
  Scalar value_of(int position) {
    if (position < 0) return 0;
    Scalar& value = values_[position];
    if (is_known_[position]) return value;
    is_known_[position] = true;
    value = fold(nodes_[position]);
    // As it would have been at run time.
    if (is_single_ && value.is_constant()) value = static_cast<float>(value.constant());
    return value;
  }

  Scalar fold(const Node& node) {
    if (operands_of(node).empty()) return node.op == Op::constant ? node.value : leaf_(node);
    auto [a, b, c] = node.operands;
    const Scalar third = value_of(c);
    if (node.op == Op::mul || node.op >= Op::mul_add) {
      // Most of a tail is multiplied by a pick that is zero, and need not be visited.
      if (operands_of(nodes_[b]).empty()) std::swap(a, b);
      if (value_of(a).is(0)) return apply(node.op, 0, 0, third);
    }
    const Scalar first = value_of(a);
    return apply(node.op, first, value_of(b), third);
  }

  bool is_single_;
  std::span<const Node> nodes_;
  Leaf leaf_;
  Vector values_;
  std::vector<bool> is_known_;
};

}  // namespace

std::optional<Program> written_out(const SheetProgram& sheet) {
  if (sheet.lanes() * sheet.stores.size() > 4 * most_nodes) return std::nullopt;
  Folder folder(sheet.head.precision);
  const Vector terms =
      folder.record(sheet.head.body, [&](const Node& leaf) { return Scalar(folder.graph, leaf); });
  std::vector<Vector> outputs;
  outputs.reserve(sheet.tail.outputs.size());
  for (const Port& port : sheet.tail.outputs) outputs.emplace_back(port.width());

  for (size_t lane = 0; lane < sheet.lanes(); ++lane) {
    for (int part = sheet.first_parts[lane]; part < sheet.first_parts[lane + 1]; ++part) {
      const Vector results = folder.record(sheet.tail.body, [&](const Node& leaf) -> Scalar {
        const size_t input = leaf.slot - sample_slot - 1;
        if (input < terms.size()) return terms[input];
        const SheetProgram::Pick& pick = sheet.picks[input - terms.size()];
        if (pick.source != SheetProgram::Pick::of_terms) return sheet.constant_of(pick, part);
        return terms[sheet.index_of(pick, part)];
      });
      for (size_t k = 0; const auto& [output, offset] : sheet.stores)
        outputs[output][offset + sheet.places[lane]] += results[k++];
      if (folder.graph.nodes().size() > most_nodes) return std::nullopt;
    }
  }

  std::vector<int> results;
  for (const Vector& output : outputs) {
    for (const Scalar& number : output) results.push_back(number.node_in(folder.graph));
  }
  Program program = sheet.head;
  program.outputs = sheet.tail.outputs;
  program.body = prune(folder.graph.nodes(), results);
  return program;
}

}  // namespace kinescope::trace
