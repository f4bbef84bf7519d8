#include "kernels/trace/sheet.hpp"

#include <algorithm>
#include <utility>

namespace kinescope::trace {
namespace {

constexpr int word = SheetProgram::word;
/// A tail of fewer operations fits a GPU's instruction cache whole.
constexpr int least_in_sections = 4000;

/// Lays nodes out. Columns, with a node for each record, come before single ones.
class Table {
 public:
  /// The index of its first record's node.
  int add_column(const std::vector<int>& column) {
    const int turn = std::ssize(columns_);
    const auto [entry, is_new] =
        columns_.try_emplace(column, turn / word * word * std::ssize(column) + turn % word);
    if (!is_new) return entry->second;
    if (turn % word == 0) nodes_.resize(nodes_.size() + word * column.size(), -1);
    for (int index = entry->second; const int node : column) {
      nodes_[index] = node;
      indices_.try_emplace(node, std::exchange(index, index + word));
    }
    return entry->second;
  }

  int add(int node) {
    const auto [entry, is_new] = indices_.try_emplace(node, nodes_.size());
    if (is_new) nodes_.push_back(node);
    return entry->second;
  }

  /// In whole words.
  Vector numbers(Graph& graph) const {
    Vector all((nodes_.size() / word + (nodes_.size() % word > 0 || nodes_.empty() ? 1 : 0)) *
               word);
    for (size_t k = 0; k < nodes_.size(); ++k) {
      if (nodes_[k] < 0) continue;
      const Node node = graph.nodes()[nodes_[k]];
      all[k] = node.op == Op::constant ? Scalar(node.value) : Scalar(graph, node);
    }
    return all;
  }

 private:
  std::vector<int> nodes_;
  std::map<std::vector<int>, int> columns_;
  std::map<int, int> indices_;
};

void find_lanes(const std::vector<int>& places, SheetProgram& sheet) {
  for (size_t part = 0; part < places.size(); ++part) {
    if (part > 0 && places[part] == places[part - 1]) continue;
    sheet.places.push_back(places[part]);
    sheet.first_parts.push_back(part);
  }
  sheet.first_parts.push_back(places.size());
}

}  // namespace

bool SheetProgram::is_blank(size_t lane) const {
  const std::vector<Node>& nodes = tail.body.nodes;
  const int first_pick = sample_slot + 1 + term_count();
  std::vector<char> is_zero(nodes.size());
  for (int part = first_parts[lane]; part < first_parts[lane + 1]; ++part) {
    for (size_t i = 0; i < nodes.size(); ++i) {
      const auto& [op, operands, slot, value] = nodes[i];
      const auto zero = [&](int k) { return is_zero[operands[k]] != 0; };
      const Pick* pick =
          op == Op::input && slot >= first_pick ? &picks[slot - first_pick] : nullptr;
      is_zero[i] = op == Op::constant ? value == 0
                   : pick != nullptr
                       ? pick->source != Pick::of_terms && constant_of(*pick, part) == 0
                   : op == Op::neg                  ? zero(0)
                   : op == Op::add || op == Op::sub ? zero(0) && zero(1)
                   : op == Op::mul ? zero(0) || zero(1)
                                   : op >= Op::mul_add && (zero(0) || zero(1)) && zero(2);
    }
    if (!std::ranges::all_of(tail.body.results, [&](int k) { return is_zero[k] != 0; }))
      return false;
  }
  return true;
}

Sheet::Key Sheet::add_key(const std::vector<int>& records) {
  const Key key = std::ranges::find(keys_, records) - keys_.begin();
  if (key == std::ssize(keys_)) keys_.push_back(records);
  return key;
}

Scalar Sheet::pick_one(Key key, const Vector& column) {
  Choice choice{key, {}};
  for (const Scalar& value : column) choice.second.push_back(value.node_in(function_.graph()));
  return input_for(choice);
}

Scalar Sheet::flag(Key key) {
  const auto [least, most] = std::ranges::minmax(keys_[key]);
  return least == most ? Scalar(least) : input_for({key, {}});
}

Scalar Sheet::input_for(const Choice& choice) {
  const auto [entry, is_new] = inputs_.try_emplace(choice);
  if (is_new) {
    entry->second = function_.state(1)[0];
    choices_[entry->second.node_in(function_.graph())] = &entry->first;
  }
  return entry->second;
}

int Sheet::add_output(const Port& port) {
  outputs_.push_back(port);
  return std::ssize(outputs_) - 1;
}

void Sheet::put(int output, size_t offset, const Scalar& value) {
  stores_.push_back({output, offset});
  results_.push_back(value.node_in(function_.graph()));
}

SheetProgram Sheet::split(const std::function<Program(const Function&)>& lower) {
  const std::vector<Node>& nodes = function_.nodes();
  const int count = std::ssize(nodes);
  std::vector<bool> in_tail(count);
  for (int i = 0; i < count; ++i) {
    in_tail[i] = choices_.contains(i) ||
                 std::ranges::any_of(operands_of(nodes[i]), [&](int k) { return in_tail[k]; });
  }
  std::vector<bool> needed(count);
  for (const int result : results_) needed[result] = true;
  for (int i = count - 1; i >= 0; --i) {
    if (!needed[i] || !in_tail[i]) continue;
    for (const int operand : operands_of(nodes[i])) needed[operand] = true;
  }
  const auto is_constant = [&](int node) { return nodes[node].op == Op::constant; };

  first_stores_.push_back(stores_.size());
  SheetProgram sheet{
      .stores = stores_, .first_stores = first_stores_, .records = records_, .keys = keys_};
  find_lanes(places_, sheet);
  Table terms;
  Table constants;
  for (const auto& [node, choice] : choices_) {
    using enum SheetProgram::Pick::Source;
    const auto& [key, column] = *choice;
    if (!needed[node]) continue;
    sheet.picks.push_back(column.empty() ? SheetProgram::Pick{key_itself, key}
                          : std::ranges::all_of(column, is_constant)
                              ? SheetProgram::Pick{of_constants, key, constants.add_column(column)}
                              : SheetProgram::Pick{of_terms, key, terms.add_column(column)});
  }
  for (int i = 0; i < count; ++i) {
    if (needed[i] && !in_tail[i] && !is_constant(i)) terms.add(i);
  }
  sheet.constants = constants_of(constants.numbers(function_.graph()));
  const Vector numbers = terms.numbers(function_.graph());
  function_.output({"terms", {numbers.size()}}, numbers);
  sheet.head = lower(function_);

  Function tail(function_.name());
  const Vector given = tail.input({"terms", {numbers.size()}});
  Vector values(count);
  const auto value = [&](int node) { return node < 0 ? Scalar() : values[node]; };
  for (int i = 0; i < count; ++i) {
    if (!needed[i]) continue;
    const auto [a, b, c] = nodes[i].operands;
    values[i] = is_constant(i)         ? Scalar(nodes[i].value)
                : !in_tail[i]          ? given[terms.add(i)]
                : choices_.contains(i) ? tail.state(1)[0]
                                       : apply(nodes[i].op, value(a), value(b), value(c));
  }
  Vector results(results_.size());
  std::ranges::transform(results_, results.begin(), value);
  tail.output({"entries", {results.size()}}, results);
  sheet.tail = lower(tail);
  sheet.tail.outputs = outputs_;
  if (sheet.tail.operation_count() < least_in_sections) sheet.first_stores = {0, stores_.size()};
  return sheet;
}

}  // namespace kinescope::trace
