#include "kernels/trace/team_source.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/team_plan.hpp"

namespace kinescope::trace {
namespace {

constexpr std::string_view team_prelude =
#include "kernels/trace/team.cuh.inc"
    ;

/// Expressions for what differs from lane to lane. Arithmetic serves where it can, else a table.
class LaneTables {
 public:
  std::string index(const std::vector<int>& values) {
    const int step = values.size() > 1 ? values[1] - values[0] : 0;
    if (std::ranges::adjacent_find(values, [&](int a, int b) { return b - a != step; }) ==
        values.end()) {
      return formatted("{} + {} * int(at.lane)", values[0], step);
    }
    return table(std::ranges::max(values) < 1 << 15 ? "short" : "int", values);
  }

  std::string number(const std::vector<double>& values) {
    const size_t ones = std::ranges::count(values, 1);
    if (ones + std::ranges::count(values, 0) < values.size()) return table("Real", values);
    const auto first = std::ranges::find(values, 1);
    if (std::all_of(first, first + ones, [](double x) { return x == 1; })) {
      return formatted("Real(at.lane - {}u < {}u ? 1 : 0)", first - values.begin(), ones);
    }
    if (values.size() > 64) return table("Real", values);
    std::uint64_t bits = 0;
    for (size_t k = 0; k < values.size(); ++k) bits |= static_cast<std::uint64_t>(values[k]) << k;
    return formatted("((Size(1) << at.lane & {:#x}ull) != 0 ? Real(1) : Real(0))", bits);
  }

  const std::string& declarations() const { return declarations_; }

 private:
  std::string table(std::string_view type, const auto& values) {
    std::string list;
    for (const auto value : values) list += formatted("{:#},", value);  // A double keeps its point.
    const auto [entry, is_new] = numbers_.try_emplace(std::string(type) + list, numbers_.size());
    if (is_new) {
      declarations_ +=
          formatted("__device__ const {} t{}[] = {{{}}};\n", type, entry->second, list);
    }
    return formatted("__ldg(t{} + at.lane)", entry->second);
  }

  std::map<std::string, size_t> numbers_;
  std::string declarations_;
};

/// A bus takes lanes' scattered writes slowly. A large batch is relayed by a copy instead, which
/// starts late and then runs faster.
bool should_gather(const Program& program, const KernelConfig& config) {
  const size_t numbers = program.body.results.size();
  const size_t bytes = config.batch * numbers * size_of(config.output_precision());
  return config.over_bus && numbers <= TeamPlan::most_gathered && bytes < 8 << 20;
}

class TeamEmitter {
 public:
  TeamEmitter(const Program& program, const KernelConfig& config)
      : program_(program),
        body_(program.body),
        plan_(program, !should_gather(program, config)),
        code_(program, config) {}

  CudaSource emit(const KernelConfig& config) {
    code_.ptx(".reg .b32 cells; .reg .$ cell<{}>;", plan_.pitch());
    code_.line("  const Team team(arguments.call.count);");
    emit_loads();
    for (int stage = 0; stage < std::ssize(plan_.stages()); ++stage) emit_stage(stage);
    if (!plan_.flushes().empty()) code_.line("  __syncthreads();");
    for (const auto& [store, nodes] : plan_.flushes()) {
      if (config.layout == Layout::batch_first &&
          nodes.size() == program_.outputs[store.output].width()) {
        code_.line("  team.flush<{}>(arguments.outputs[{}], [](unsigned lane) {{", nodes.size(),
                   store.output);
        code_.line("  const Place at{{.lane = lane}};\n  return {};\n  }});", cell_index(nodes));
        continue;
      }
      code_.line("  team.each<{}, 4>([&](const Place& at) {{", nodes.size());
      emit_store(store, formatted("at.cells[{}]", cell_index(nodes)));
      code_.line("  }});");
    }
    return {gpu_source(
                config,
                formatted("constexpr bool batch_first = {};\nconstexpr int pitch = {};\n{}{}{}{}",
                          config.layout == Layout::batch_first, plan_.pitch(), cuda_prelude,
                          team_prelude, tables_.declarations(), code_.finish())),
            plan_.pitch() * size_of(program_.precision), plan_.scatters()};
  }

 private:
  std::string cell_index(std::vector<int> nodes) {
    for (int& node : nodes) node = plan_.cell_of(node);
    return tables_.index(nodes);
  }

  /// Each lane puts `value` in the cell of its own node, if that has one.
  void emit_keep(const std::vector<int>& nodes, const std::string& value) {
    const size_t kept = std::ranges::count_if(nodes, [&](int k) { return plan_.cell_of(k) >= 0; });
    if (kept == nodes.size()) {
      code_.line("  at.cells[{}] = {};", cell_index(nodes), value);
    } else if (kept > 0) {
      code_.line("  if (const int cell = {}; cell >= 0) at.cells[cell] = {};", cell_index(nodes),
                 value);
    }
  }

  /// The earlier of two twins waits for the later.
  void emit_twin(const TeamPlan::Store& store, const std::string& value) {
    const auto [twin, is_earlier] =
        waiting_twins_.try_emplace({store.output, store.places[0] / 2}, value);
    if (is_earlier) return;
    const bool is_odd = store.places[0] % 2 == 1;
    code_.line("  at.put_two<{}>(arguments.outputs[{}], {} + 2 * at.lane, {}, {});",
               program_.outputs[store.output].width(), store.output, store.places[0] / 2 * 2,
               is_odd ? twin->second : value, is_odd ? value : twin->second);
  }

  void emit_store(const TeamPlan::Store& store, const std::string& value) {
    if (store.has_twin) return emit_twin(store, value);
    code_.line(
        "  if (const int place = {}; {}) *at.in<{}>(arguments.outputs[{}], place) = Stored({});",
        tables_.index(store.places), std::ranges::min(store.places) < 0 ? "place >= 0" : "true",
        program_.outputs[store.output].width(), store.output, value);
  }

  void emit_loads() {
    std::map<int, int> node_of_slot;
    for (int i = 0; i < std::ssize(body_.nodes); ++i) {
      if (body_.nodes[i].op == Op::input) node_of_slot[body_.nodes[i].slot] = i;
    }
    // One loop takes all the inputs, so that their reads are under way together.
    const size_t widest = std::ranges::max(program_.inputs, {}, &Port::width).width();
    if (widest == 0) return;
    code_.line("  team.each<{}>([&](const Place& at) {{", widest);
    for (size_t i = 0; i < program_.inputs.size(); ++i) {
      code_.line(
          "  const Real x{0} = at.lane < {1} ? load(at.in<{1}>(arguments.inputs[{0}], at.lane)) : "
          "0;",
          i, program_.inputs[i].width());
    }
    int slot = sample_slot + 1;
    for (size_t i = 0; i < program_.inputs.size(); ++i) {
      std::vector<int> nodes(widest, -1);
      for (size_t k = 0; k < program_.inputs[i].width(); ++k, ++slot) {
        if (node_of_slot.contains(slot)) nodes[k] = node_of_slot[slot];
      }
      emit_keep(nodes, formatted("x{}", i));
    }
    code_.line("  }});");
  }

  std::string term_value(const Spreads::Term& term) {
    if (!plan_.is_constant(term)) return formatted("at.cells[{}]", cell_index(term.values));
    std::vector<double> values;
    values.reserve(term.values.size());
    for (const int node : term.values) values.push_back(body_.nodes[node].value);
    return tables_.number(values);
  }

  /// Reads the 16-byte word that holds a cell, as its neighbours are usually wanted next.
  std::string read_cell(int cell) {
    const int size = size_of(program_.precision);
    const int first = cell - cell % (16 / size);
    if (words_read_.insert(first).second) {
      std::string names = formatted("cell{}", first);
      for (int k = 1; k < 16 / size; ++k) names += formatted(", cell{}", first + k);
      code_.ptx("ld.shared.v{}.$ {{{}}}, [cells + {}];", 16 / size, names, first * size);
    }
    return formatted("cell{}", cell);
  }

  void write_cell(int cell, const std::string& value) {
    const int size = size_of(program_.precision);
    code_.ptx("st.shared.$ [cells + {}], {};", cell * size, value);
    words_read_.erase(cell - cell % (16 / size));
  }

  std::string operand(int position, int stage, int turn) {
    const Node& node = body_.nodes[position];
    if (node.op == Op::term)
      return code_.leaf(position, [&] { return term_value(program_.spreads.terms[node.slot]); });
    const bool is_at_hand = node.op <= Op::uniform || plan_.cell_of(position) < 0 ||
                            (plan_.stage_of(position) == stage && !plan_.is_far(position, turn));
    return is_at_hand ? code_.operand(position) : read_cell(plan_.cell_of(position));
  }

  void emit_stage(int stage) {
    const auto& [lanes, nodes, handovers] = plan_.stages()[stage];
    if (nodes.empty() && handovers.empty()) return;
    int turn = 0;
    const auto name = [&](int position) { return operand(position, stage, turn); };
    const auto find_cells = [&] {
      code_.line("  at.find_cells({});", turn / TeamPlan::memory_span);
      words_read_.clear();
    };
    std::multimap<int, const TeamPlan::Handover*> waiting;
    for (const TeamPlan::Handover& handover : handovers) waiting.emplace(handover.value, &handover);
    const auto hand_over_until = [&](int position) {
      for (; !waiting.empty() && waiting.begin()->first <= position;
           waiting.erase(waiting.begin())) {
        const auto& [value, yielded, store] = *waiting.begin()->second;
        const std::string variable = code_.variable(name(value));
        if (store) emit_store(*store, variable);
        emit_keep(yielded, variable);
      }
    };

    code_.line(
        "  __syncthreads();\n  team.each<{}>([&](const Place& at) __attribute__((always_inline)) "
        "{{",
        lanes);
    code_.forget_leaves();
    find_cells();
    for (const int node : nodes) {
      if (body_.nodes[node].op >= Op::neg) code_.operation(node, name);
      if (plan_.cell_of(node) >= 0) write_cell(plan_.cell_of(node), code_.operand(node));
      hand_over_until(node);
      if (++turn % TeamPlan::memory_span == 0) find_cells();
    }
    hand_over_until(std::ssize(body_.nodes));
    code_.line("  }});");
  }

  const Program& program_;
  const Listing& body_;
  TeamPlan plan_;
  LaneTables tables_;
  CudaText code_;
  std::set<int> words_read_;
  std::map<std::pair<int, int>, std::string> waiting_twins_;  ///< By output and first pair.
};

}  // namespace

CudaSource emit_team_cuda(const Program& program, const KernelConfig& config) {
  return TeamEmitter(program, config).emit(config);
}

}  // namespace kinescope::trace
