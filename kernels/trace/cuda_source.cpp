#include "kernels/trace/cuda_source.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

constexpr std::string_view prelude =
#include "kernels/trace/prelude.cuh.inc"
    ;

std::string_view pattern_of(Op op) {
  // clang-format off
  switch (op) {
    case Op::neg: return "-{0}";
    case Op::sqrt: return "sqrt({0})";
    case Op::sin: return "__sinf({0})";
    case Op::cos: return "__cosf({0})";
    case Op::add: return "{0} + {1}";
    case Op::sub: return "{0} - {1}";
    case Op::mul: return "{0} * {1}";
    case Op::div: return "{0} / {1}";
    case Op::min: return "{0} < {1} ? {0} : {1}";
    case Op::max: return "{0} > {1} ? {0} : {1}";
    case Op::flip_if_odd: return "flip_if_odd({0}, {1})";
    case Op::select: return "{0} < 0 ? {1} : {2}";
    case Op::mul_add: return "fma({0}, {1}, {2})";
    case Op::mul_sub: return "fma({0}, {1}, -{2})";
    case Op::neg_mul_add: return "fma(-{0}, {1}, {2})";
    case Op::neg_mul_sub: return "fma(-{0}, {1}, -{2})";
    default: throw Error("Operation {} has no CUDA form.", static_cast<int>(op));
  }
  // clang-format on
}

/// Neighbouring numbers of a port that move together.
struct Piece {
  int first;
  int count;
};

class Emitter {
 public:
  Emitter(const Program& program, const KernelConfig& config)
      : program_(program),
        config_(config),
        staged_(config.tuning->variant == staged && config.layout == Layout::batch_first) {
    for (const Port& port : program.inputs) {
      for (size_t k = 0; k < port.width(); ++k)
        inputs_.push_back(std::format("{}[{}]", port.name, k));
    }
  }

  CudaSource emit() {
    emit_function();
    emit_kernel();
    const int pitch = staged_ ? widest_piece_ | 1 : 0;
    const std::string settings = std::format(
        "constexpr bool batch_first = {};\nconstexpr bool staged = {};\n"
        "constexpr int stage_pitch = {};\nconstexpr int items = {};\nconstexpr bool strided = "
        "{};\n\n",
        config_.layout == Layout::batch_first, staged_, pitch, config_.tuning->items,
        config_.tuning->grid > 0);
    return {gpu_source(config_, settings + std::string(prelude) + text_),
            pitch * size_of(program_.precision)};
  }

 private:
  template <class... Args>
  void line(std::format_string<Args...> format, Args&&... args) {
    std::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }

  /// A staged piece of each row fills at most a cache line, which bounds the shared memory.
  std::vector<Piece> pieces_of(const Port& port) {
    const int most = staged_ ? 128 / size_of(program_.precision) : 1;
    std::vector<Piece> pieces;
    for (int first = 0, width = port.width(); first < width; first += most) {
      pieces.push_back({first, std::min(most, width - first)});
      widest_piece_ = std::max(widest_piece_, pieces.back().count);
    }
    return pieces;
  }

  std::string name_of(int position) const {
    if (position < 0) return {};
    const Node& node = program_.body.nodes[position];
    if (node.op == Op::constant) return std::format("Real({:#})", node.value);
    if (node.op == Op::uniform) return std::format("uniforms[{}]", node.slot);
    if (node.op == Op::input) return inputs_[node.slot];
    return std::format("r{}", position);
  }

  /// Each piece of output by the last node that it waits for. Handing it over then frees registers.
  std::multimap<int, std::string> schedule_outputs() {
    std::multimap<int, std::string> schedule;
    auto result = program_.body.results.begin();
    for (size_t i = 0; i < program_.outputs.size(); ++i) {
      for (const auto [first, count] : pieces_of(program_.outputs[i])) {
        const int ready = *std::max_element(result, result + count);
        std::string values = name_of(*result++);
        for (int k = 1; k < count; ++k) values += ", " + name_of(*result++);
        schedule.emplace(ready, std::format("Piece<{}, {}, {}, {}>({})", i,
                                            program_.outputs[i].width(), first, count, values));
      }
    }
    return schedule;
  }

  void emit_function() {
    std::string parameters;
    for (const Port& port : program_.inputs)
      parameters += std::format("const Real* {}, ", port.name);
    line("\ntemplate <class Give>");
    line("__forceinline__ void compute({}Real sample, const Real* uniforms, Give give) {{",
         parameters);
    const auto schedule = schedule_outputs();
    auto next = schedule.begin();
    for (int i = 0; i < std::ssize(program_.body.nodes); ++i) {
      if (const Node& node = program_.body.nodes[i]; !operands_of(node).empty()) {
        const std::array names{name_of(node.operands[0]), name_of(node.operands[1]),
                               name_of(node.operands[2])};
        line(
            "  const Real r{} = {};", i,
            std::vformat(pattern_of(node.op), std::make_format_args(names[0], names[1], names[2])));
      }
      for (; next != schedule.end() && next->first == i; ++next) line("  give({});", next->second);
    }
    line("}}\n");
  }

  void emit_kernel() {
    line("struct Arguments {{\n  Call call;");
    line("  const Given* inputs[{}];", program_.inputs.size());
    line("  Stored* outputs[{}];", program_.outputs.size());
    line("  Real uniforms[{}];\n}};\n", program_.prologue.results.size() + 1);
    line("__forceinline__ void work(const Arguments& arguments, const Item& item) {{");

    // Every read starts before the first trade waits for one.
    std::string trades;
    std::string names;
    for (size_t i = 0; i < program_.inputs.size(); ++i) {
      const Port& port = program_.inputs[i];
      names += port.name + ", ";
      line("  Real {}[{}];", port.name, std::max<size_t>(port.width(), 1));
      if (port.rows == Rows::each_series) {
        line("  item.read_series<{}>(arguments.inputs[{}], {});", port.width(), i, port.name);
        continue;
      }
      for (const auto [first, count] : pieces_of(port)) {
        line("  item.read<{}, {}, {}>(arguments.inputs[{}], {});", port.width(), first, count, i,
             port.name);
        if (staged_) trades += std::format("  item.trade<{}, {}>({});\n", first, count, port.name);
      }
    }
    line("{}  compute({}item.sample(), arguments.uniforms,", trades, names);
    line("      [&](auto piece) {{ item.write(arguments.outputs, piece); }});\n}}\n");
    line("extern \"C\" __global__ void {}(const __grid_constant__ Arguments arguments) {{",
         entry_name(program_.name));
    line("  for_each_item(arguments.call, [&](const Item& item) {{ work(arguments, item); }});");
    line("  arguments.call.announce();\n}}");
  }

  const Program& program_;
  const KernelConfig& config_;
  bool staged_;

  std::vector<std::string> inputs_{"sample"};
  int widest_piece_ = 1;
  std::string text_;
};

}  // namespace

CudaSource emit_cuda(const Program& program, const KernelConfig& config) {
  return Emitter(program, config).emit();
}

}  // namespace kinescope::trace
