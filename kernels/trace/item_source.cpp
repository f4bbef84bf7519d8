#include "kernels/trace/item_source.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

constexpr std::string_view item_prelude =
#include "kernels/trace/item.cuh.inc"
    ;

/// Neighbouring numbers of a port that move together.
struct Piece {
  int first;
  int count;
};

class ItemEmitter {
 public:
  ItemEmitter(const Program& program, const KernelConfig& config)
      : program_(program),
        config_(config),
        staged_(config.tuning->variant == staged && config.layout == Layout::batch_first),
        longest_piece_(staged_ ? 128 / size_of(program.precision) : 1),
        code_(program, config) {
    for (const Port& port : program.inputs) {
      for (size_t k = 0; k < port.width(); ++k)
        inputs_.push_back(formatted("{}[{}]", port.name, k));
    }
    for (size_t k = 0; program.iteration && k < program.iteration->state_size; ++k)
      inputs_.push_back(formatted("state[{}]", k));
  }

  CudaSource emit() {
    code_.line(
        "  for_each_item(arguments.call, [&](const Item& item) __attribute__((always_inline)) {{");
    emit_reads();
    program_.repeats || program_.iteration ? emit_loop() : emit_once();
    code_.line("  }});");
    const int pitch = staged_ ? pitch_ : 0;
    return {gpu_source(config_, item_mover_source(config_, staged_, pitch) + code_.finish()),
            pitch * size_of(program_.precision)};
  }

 private:
  /// Writes a statement, given what C++ calls each result.
  using Statement = std::function<void(const std::function<std::string(size_t)>&)>;
  /// By the last node that each waits for.
  using Schedule = std::multimap<int, Statement>;

  /// A staged piece of each row fills about a cache line, which bounds the shared memory. A row
  /// that is a little longer is left whole, as its pieces would read each line twice.
  std::vector<Piece> pieces_of(const Port& port) {
    const int width = port.width();
    const int longest = staged_ && 2 * width <= 3 * longest_piece_ ? width : longest_piece_;
    std::vector<Piece> pieces;
    for (int first = 0; first < width; first += longest) {
      pieces.push_back({first, std::min(longest, width - first)});
      pitch_ = std::max(pitch_, pieces.back().count | 1);
    }
    return pieces;
  }

  std::string operand(int position) {
    const Node& node = program_.body.nodes[position];
    return node.op == Op::input ? code_.leaf(position, [&] { return inputs_[node.slot]; })
                                : code_.operand(position);
  }

  std::string result(size_t k) { return code_.variable(operand(program_.body.results[k])); }

  void emit_reads() {
    // Every read starts before the first trade waits for one.
    std::string trades;
    for (size_t i = 0; i < program_.inputs.size(); ++i) {
      const Port& port = program_.inputs[i];
      code_.line("  Real {}[{}];", port.name, std::max<size_t>(port.width(), 1));
      if (port.rows == Rows::each_series) {
        code_.line("  item.read_series<{}>(arguments.inputs[{}], {});", port.width(), i, port.name);
        continue;
      }
      for (const auto [first, count] : pieces_of(port)) {
        code_.line("  item.read<{}, {}, {}>(arguments.inputs[{}], {});", port.width(), first, count,
                   i, port.name);
        if (staged_) trades += formatted("  item.trade<{}, {}>({});\n", first, count, port.name);
      }
    }
    code_.line("{}", trades);
  }

  /// Handing a number over as soon as it is known frees its register. Rows of a few cache lines
  /// wait whole in shared memory, since pieces of them would end inside the lines.
  Schedule schedule_outputs() {
    const std::vector<int>& results = program_.body.results;
    const bool has_room =
        staged_ && results.size() * size_of(program_.precision) <= most_staged_bytes;
    const auto waits_whole = [&](const Port& port) {
      return has_room && std::cmp_greater(port.width(), longest_piece_);
    };
    int region = std::ranges::all_of(program_.outputs, waits_whole) ? 0 : longest_piece_ | 1;

    Schedule schedule;
    size_t next = 0;
    for (size_t i = 0; i < program_.outputs.size(); ++i) {
      const Port& port = program_.outputs[i];
      const size_t width = port.width();
      const auto ready = [&](size_t first, size_t count) {
        return std::ranges::max(std::span(results).subspan(next + first, count));
      };
      if (waits_whole(port)) {
        for (size_t k = 0; k < width; ++k) {
          schedule.emplace(ready(k, 1), [=, this](const auto& name) {
            code_.line("  item.in_own_row<{}, {}>({}) = {};", width, region, k, name(next + k));
          });
        }
        schedule.emplace(ready(0, width), [=, this](const auto&) {
          code_.line("  item.flush<{0}, {0}, {1}>(arguments.outputs[{2}]);", width, region, i);
        });
        pitch_ = std::max(pitch_, region += width | 1);
      } else {
        for (const auto [first, count] : pieces_of(port)) {
          schedule.emplace(ready(first, count), [=, this](const auto& name) {
            std::string values = name(next + first);
            for (int k = 1; k < count; ++k) values += ", " + name(next + first + k);
            code_.line("  item.write(arguments.outputs[{}], Piece<{}, {}, {}>({}));", i, width,
                       first, count, values);
          });
        }
      }
      next += width;
    }
    return schedule;
  }

  void emit_body(const Schedule& schedule) {
    auto next = schedule.begin();
    for (int i = 0; i < std::ssize(program_.body.nodes); ++i) {
      if (program_.body.nodes[i].op >= Op::neg)
        code_.operation(i, [&](int k) { return operand(k); });
      for (; next != schedule.end() && next->first == i; ++next)
        next->second([&](size_t k) { return result(k); });
    }
  }

  void emit_once() {
    code_.line("  const Real sample = item.sample();");
    emit_body(schedule_outputs());
  }

  void emit_loop() {
    const size_t results = program_.body.results.size();
    const size_t state_size = program_.iteration ? program_.iteration->state_size : 0;
    code_.line("  Real results[{}], state[{}] = {{}};\n#pragma unroll 1", results, state_size + 1);
    code_.line("  for (unsigned step = 0; {}; ++step) {{",
               program_.repeats ? "step < arguments.call.samples" : "");
    code_.line("  const Real sample = step;");
    emit_body({});
    for (size_t k = 0; k < results; ++k) code_.line("  results[{}] = {};", k, result(k));
    for (size_t i = 0, next = 0; i < program_.outputs.size();
         next += program_.outputs[i++].width()) {
      for (size_t k = 0; program_.carried_to(i) && k < program_.outputs[i].width(); ++k) {
        code_.line("  {}[{}] = results[{}];", program_.outputs[i].name, k, next + k);
      }
    }
    for (size_t k = 0; k < state_size; ++k)
      code_.line("  state[{}] = results[{}];", k, results - 1 - state_size + k);
    if (program_.iteration)
      code_.line("  if (results[{}] < 0 || item.is_spare()) break;", results - 1);
    code_.line("  }}");
    for (const auto& [ready, statement] : schedule_outputs()) {
      statement([](size_t k) { return formatted("results[{}]", k); });
    }
  }

  const Program& program_;
  const KernelConfig& config_;
  bool staged_;
  int longest_piece_;

  std::vector<std::string> inputs_{"sample"};
  int pitch_ = 1;
  CudaText code_;
};

}  // namespace

std::string item_mover_source(const KernelConfig& config, bool is_staged, int pitch) {
  return formatted(
      "constexpr bool batch_first = {};\nconstexpr bool staged = {};\n"
      "constexpr int stage_pitch = {};\nconstexpr int items = {};\n"
      "constexpr bool strided = {};\n\n{}{}",
      config.layout == Layout::batch_first, is_staged, pitch, config.tuning->items,
      config.tuning->grid > 0, cuda_prelude, item_prelude);
}

CudaSource emit_item_cuda(const Program& program, const KernelConfig& config) {
  return ItemEmitter(program, config).emit();
}

}  // namespace kinescope::trace
