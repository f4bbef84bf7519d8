#include "kernels/trace/team_plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace kinescope::trace {
namespace {

constexpr int loading = -1;

int stage_of_spread(int spread) { return 2 * spread + 1; }
bool is_shared_by_all(const Node& node) {
  return node.op == Op::constant || node.op == Op::uniform;
}

/// Lanes can store a number themselves if most lanes' go to just one place, in the same output.
std::optional<TeamPlan::Store> store_for(const std::vector<int>& yielded, const auto& places) {
  const auto only_output = [&](int node) {
    return node >= 0 && places[node].size() == 1 ? places[node][0].first : -1;
  };
  TeamPlan::Store store{only_output(std::ranges::max(yielded, {}, only_output))};
  if (store.output < 0 ||
      2 * std::ranges::count(yielded, store.output, only_output) <= std::ssize(yielded))
    return std::nullopt;
  for (const int node : yielded)
    store.places.push_back(only_output(node) == store.output ? places[node][0].second : -1);
  return store;
}

/// The other halves of their aligned pairs, if they are all first halves or all second ones, and
/// each pair follows the one before.
std::vector<int> twins_of(std::vector<int> places) {
  const auto has_gap = [](int a, int b) { return a < 0 || b != a + 2; };
  if (std::ranges::adjacent_find(places, has_gap) != places.end()) return {};
  for (int& place : places) place ^= 1;
  return places;
}

}  // namespace

TeamPlan::TeamPlan(const Program& program, bool lanes_store)
    : program_(program),
      nodes_(program.body.nodes),
      stages_(2 * program.spreads.lanes.size() + 1),
      last_use_(nodes_.size(), loading),
      last_turn_(nodes_.size()),
      cells_(nodes_.size(), -1) {
  assign_stages();
  Places places = find_places();
  for (Stage& stage : stages_) {
    if (lanes_store) find_stores(stage, places);
  }
  find_flushes(places);
  find_lives();
  assign_cells();
}

bool TeamPlan::is_constant(const Spreads::Term& term) const {
  return std::ranges::all_of(term.values, [&](int k) { return nodes_[k].op == Op::constant; });
}

/// Each operation runs as early as it can.
void TeamPlan::assign_stages() {
  const Spreads& spreads = program_.spreads;
  for (size_t k = 0; k < spreads.lanes.size(); ++k) {
    stages_[stage_of_spread(k)].lanes = spreads.lanes[k];
  }
  std::map<std::pair<int, int>, size_t> handover_of;
  for (const Node& node : nodes_) {
    const int position = std::ssize(stage_of_);
    int stage = node.op == Op::input ? loading : 0;
    if (node.op == Op::term) stage = stage_of_spread(spreads.terms[node.slot].spread);
    if (node.op == Op::yielded) {
      const auto [spread, value, lane] = spreads.yields[node.slot];
      stage = stage_of_spread(spread);
      std::vector<Handover>& handovers = stages_[stage].handovers;
      // Two of a lane's results can be one value.
      size_t& index = handover_of.try_emplace({stage, value}, handovers.size()).first->second;
      if (index < handovers.size() && handovers[index].yielded[lane] >= 0) index = handovers.size();
      if (index == handovers.size())
        handovers.push_back({value, std::vector(stages_[stage].lanes, -1)});
      handovers[index].yielded[lane] = position;
    }
    for (const int operand : operands_of(node)) {
      stage = std::max(stage, stage_of_[operand] + (nodes_[operand].op == Op::yielded ? 1 : 0));
    }
    stage_of_.push_back(stage);
    turns_.push_back(operands_of(node).empty() ? 0 : std::ssize(stages_[stage].nodes));
    if (!operands_of(node).empty()) stages_[stage].nodes.push_back(position);
  }
}

bool TeamPlan::scatters() const {
  return std::ranges::any_of(stages_, [](const Stage& stage) {
    return std::ranges::any_of(stage.handovers, &std::optional<Store>::has_value, &Handover::store);
  });
}

TeamPlan::Places TeamPlan::find_places() const {
  Places places(nodes_.size());
  auto result = program_.body.results.begin();
  for (int output = 0; output < std::ssize(program_.outputs); ++output) {
    for (size_t k = 0; k < program_.outputs[output].width(); ++k) {
      places[*result++].emplace_back(output, k);
    }
  }
  return places;
}

/// Takes what lanes store themselves out of `places`.
void TeamPlan::find_stores(Stage& stage, Places& places) {
  std::set<std::pair<int, std::vector<int>>> offered;
  for (Handover& handover : stage.handovers) {
    handover.store = store_for(handover.yielded, places);
    if (handover.store) offered.emplace(handover.store->output, handover.store->places);
  }
  for (auto& [value, yielded, store] : stage.handovers) {
    if (!store) continue;
    const size_t width = program_.outputs[store->output].width();
    store->has_twin = width % 2 == 0 && offered.contains({store->output, twins_of(store->places)});
    // Scattered writes cost more than cells, while there are enough of those.
    const auto are_beside = [](int a, int b) { return a >= 0 && b == a + 1; };
    if (width <= most_gathered && !store->has_twin &&
        std::ranges::adjacent_find(store->places, are_beside) == store->places.end()) {
      store.reset();
      continue;
    }
    for (int lane = 0; lane < stage.lanes; ++lane) {
      if (store->places[lane] >= 0) places[yielded[lane]].clear();
    }
  }
}

void TeamPlan::find_flushes(const Places& places) {
  auto result = program_.body.results.begin();
  for (int output = 0; output < std::ssize(program_.outputs); ++output) {
    Flush flush{{output}};
    for (size_t k = 0; k < program_.outputs[output].width(); ++k, ++result) {
      if (places[*result].empty()) continue;
      flush.store.places.push_back(k);
      flush.nodes.push_back(*result);
    }
    if (!flush.nodes.empty()) flushes_.push_back(std::move(flush));
  }
}

void TeamPlan::use(int node, int stage) {
  if (last_use_[node] == loading) wanting_cells_.push_back(node);
  last_use_[node] = std::max(last_use_[node], stage);
}

void TeamPlan::find_lives() {
  std::vector<bool> is_read(nodes_.size());
  std::vector<std::pair<int, int>> looked_up;
  // The last stages come first, since the order of their reads matters most.
  for (int stage = std::ssize(stages_) - 1; stage >= 0; --stage) {
    const auto read = [&](int position, int turn) {
      const Node& node = nodes_[position];
      if (node.op != Op::term) {
        const bool waits =
            stage_of_[position] != stage || (stages_[stage].lanes == 1 && is_far(position, turn));
        if (waits && !is_shared_by_all(node)) use(position, stage);
        if (stage_of_[position] == stage) last_turn_[position] = turn;
        return;
      }
      const Spreads::Term& term = program_.spreads.terms[node.slot];
      if (is_read[position] || is_constant(term)) return;
      is_read[position] = true;
      for (const int value : term.values) looked_up.emplace_back(value, stage);
    };
    for (const int node : stages_[stage].nodes) {
      for (const int operand : operands_of(nodes_[node])) read(operand, turns_[node]);
    }
    for (const Handover& handover : stages_[stage].handovers) read(handover.value, 0);
  }
  // These come last, so that numbers that every lane reads in turn lie side by side.
  for (const auto& [node, stage] : looked_up) use(node, stage);
  for (const Flush& flush : flushes_) {
    for (const int node : flush.nodes) use(node, std::ssize(stages_));
  }
}

/// A cell is free again from the stage after its number's last use. Numbers that only wait within
/// their stage come last, in the order of their turns, and take cells over from each other.
void TeamPlan::assign_cells() {
  const auto is_local = [&](int node) { return last_use_[node] == stage_of_[node]; };
  std::ranges::stable_sort(wanting_cells_, {}, [&](int node) {
    return std::pair(stage_of_[node], is_local(node) ? turns_[node] : -1);
  });
  std::multimap<int, int> local_cells;  // By the last turn that reads each.
  std::vector<int> busy_until;
  size_t next = 0;
  int stage = loading;
  for (const int node : wanting_cells_) {
    if (std::exchange(stage, stage_of_[node]) != stage_of_[node]) {
      next = 0;
      local_cells.clear();
    }
    if (!local_cells.empty() && local_cells.begin()->first < turns_[node]) {
      cells_[node] = local_cells.extract(local_cells.begin()).mapped();
    } else {
      while (next < busy_until.size() && busy_until[next] >= stage) ++next;
      if (next == busy_until.size()) busy_until.emplace_back();
      busy_until[next] = last_use_[node];
      cells_[node] = static_cast<int>(next);
    }
    if (is_local(node)) local_cells.emplace(last_turn_[node], cells_[node]);
    if (is_shared_by_all(nodes_[node])) stages_[0].nodes.push_back(node);
  }
  // An odd number of 16-byte words lets reads be wide, and still miss each other's banks.
  const int word = 16 / size_of(program_.precision);
  pitch_ = ((static_cast<int>(busy_until.size()) + word - 1) / word | 1) * word;
}

}  // namespace kinescope::trace
