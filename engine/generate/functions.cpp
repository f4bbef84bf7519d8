#include "engine/generate/functions.hpp"

#include "engine/generate/execution_space.hpp"
#include "engine/io/text.hpp"
#include "kernels/lanes/lane_text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::generate {
namespace {

using lanes::width_of;
using trace::Node;
using trace::Op;
using trace::Program;

constexpr std::string_view arithmetic =
#include "kernels/portable/arithmetic.cuh.inc"
    ;

std::string_view pattern_of(Op op) {
  // clang-format off
  switch (op) {
    case Op::neg: return "-{0}";
    case Op::sqrt: return "root({0})";
    case Op::sin: return "sine({0})";
    case Op::cos: return "cosine({0})";
    case Op::add: return "{0} + {1}";
    case Op::sub: return "{0} - {1}";
    case Op::mul: return "product({0}, {1})";
    case Op::div: return "quotient({0}, {1})";
    case Op::min: return "{0} < {1} ? {0} : {1}";
    case Op::max: return "{0} > {1} ? {0} : {1}";
    case Op::flip_if_odd: return "flip_if_odd({0}, {1})";
    case Op::select: return "{0} < 0 ? {1} : {2}";
    case Op::mul_add: return "fma({0}, {1}, {2})";
    case Op::mul_sub: return "fma({0}, {1}, -{2})";
    case Op::neg_mul_add: return "fma(-{0}, {1}, {2})";
    case Op::neg_mul_sub: return "fma(-{0}, {1}, -{2})";
    default: throw Error("Operation {} has no C++ form.", static_cast<int>(op));
  }
  // clang-format on
}

using InputText = std::function<std::string(int slot)>;
using ResultText = std::function<std::string(size_t result, const std::string& value)>;

std::string by_slot(int slot) { return formatted("inputs[{}]", slot); }

ResultText into(std::string array) {
  return [array = std::move(array)](size_t k, const std::string& value) {
    return formatted("{}[{}] = {}", array, k, value);
  };
}

/// A statement for each operation, and one for each result as soon as it is known.
std::string statements(const Program& program, const InputText& input, const ResultText& give) {
  const auto& [nodes, results] = program.body;
  const std::vector<double> uniforms = program.uniforms(1);
  const auto operand = [&](int position) {
    const Node& node = nodes[position];
    if (node.op == Op::input) return input(node.slot);
    if (node.op >= Op::neg) return formatted("k{}", position);
    const double value = node.op == Op::uniform ? uniforms[node.slot] : node.value;
    const std::string text = literal(value, program.precision);
    return !std::isfinite(value) ? "Real(" + text + ')' : text[0] == '-' ? '(' + text + ')' : text;
  };
  const std::vector<bool> needed = needed_by(nodes, results);
  std::multimap<int, size_t> waiting;
  for (size_t k = 0; k < results.size(); ++k) waiting.emplace(results[k], k);

  std::string text;
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (needed[i] && nodes[i].op >= Op::neg) {
      std::array<std::string, 3> names;
      std::ranges::transform(operands_of(nodes[i]), names.begin(), operand);
      text += formatted(
          "  const Real k{} = {};\n", i,
          vformatted(pattern_of(nodes[i].op), std::make_format_args(names[0], names[1], names[2])));
    }
    for (auto [result, end] = waiting.equal_range(i); result != end; ++result)
      text += formatted("  {};\n", give(result->second, operand(i)));
  }
  return text;
}

/// All are read before anything is written, so an output may be an input's array.
std::string read_inputs(const Signature& signature, size_t state_size = 0) {
  std::string text =
      formatted("  Real inputs[{}] = {{}};\n", 1 + width_of(signature.inputs) + state_size);
  for (size_t slot = trace::sample_slot + 1; const Port& port : signature.inputs) {
    text += formatted("  copy<{}>({}, inputs + {});\n", port.width(), port.name, slot);
    slot += port.width();
  }
  return text;
}

std::string write_results(const Signature& signature) {
  std::string text;
  for (size_t first = 0; const Port& port : signature.outputs) {
    text += formatted("  copy<{}>(results + {}, {});\n", port.width(), first, port.name);
    first += port.width();
  }
  return text;
}

std::string straight_body(const Signature& signature, const Program& program) {
  return read_inputs(signature) +
         statements(program, by_slot, [&](size_t k, const std::string& value) {
           auto port = signature.outputs.begin();
           for (; k >= port->width(); ++port) k -= port->width();
           return into(port->name)(k, value);
         });
}

std::string loop_body(const Signature& signature, const Program& program) {
  const size_t results = program.body.results.size();
  const size_t state_size = program.iteration ? program.iteration->state_size : 0;
  std::string text = formatted(
      "{}  Real results[{}] = {{}};\n  for (unsigned turn = 0; {}; ++turn) {{\n"
      "  inputs[0] = Real(turn);\n{}",
      read_inputs(signature, state_size), results,
      program.repeats ? "turn < steps || turn == 0" : "",
      statements(program, by_slot, into("results")));
  const auto carry = [&](size_t count, size_t result, size_t input) {
    text += formatted("  copy<{}>(results + {}, inputs + {});\n", count, result, 1 + input);
  };
  for (size_t i = 0, first = 0; i < program.outputs.size(); first += program.outputs[i++].width()) {
    if (const auto input = program.carried_to(i)) {
      const auto before = std::span(program.inputs).first(*input);
      carry(program.outputs[i].width(), first, width_of({before.begin(), before.end()}));
    }
  }
  if (program.iteration) {
    carry(state_size, results - 1 - state_size, width_of(program.inputs));
    text += formatted("  if (results[{}] < 0) break;\n", results - 1);
  }
  return text + "  }\n" + write_results(signature);
}

std::string sheet_body(const Signature& signature, const trace::SheetProgram& sheet,
                       Tables& tables) {
  using Pick = trace::SheetProgram::Pick;
  const std::string constants = tables.array(
      "Real", sheet.constants, [&](double value) { return literal(value, sheet.tail.precision); });
  std::vector<std::string> keys(sheet.keys.size());
  std::ranges::transform(sheet.keys, keys.begin(), std::bind_front(&Tables::integers, &tables));
  const auto input = [&](int slot) {
    const size_t index = slot - trace::sample_slot - 1;
    if (index < sheet.term_count()) return formatted("terms[{}]", index);
    const auto [source, key, first] = sheet.picks[index - sheet.term_count()];
    if (source == Pick::key_itself) return formatted("Real({}[part])", keys[key]);
    return formatted("{}[{} + {} * {}[part]]", source == Pick::of_terms ? "terms" : constants,
                     first, trace::SheetProgram::word, keys[key]);
  };
  const auto give = [&](size_t k, const std::string& value) {
    const auto [output, offset] = sheet.stores[k];
    return formatted("put({}[{} + place], {}, adds)", signature.outputs[output].name, offset,
                     value);
  };
  return formatted(R"({0}  [[maybe_unused]] Real terms[{1}];
  {{
{2}  }}
  for (int lane = 0; lane < {3}; ++lane) {{
  for (int part = {4}[lane]; part < {4}[lane + 1]; ++part) {{
  const int place = {5}[lane];
  const bool adds = {6} && part > {4}[lane];
{7}  }}
  }}
)",
                   read_inputs(signature), std::max<size_t>(sheet.term_count(), 1),
                   statements(sheet.head, by_slot, into("terms")), sheet.lanes(),
                   tables.integers(sheet.first_parts), tables.integers(sheet.places),
                   sheet.parts() > sheet.lanes(), statements(sheet.tail, input, give));
}

std::string lanes_body(const Operation& operation, const lanes::Plan& plan) {
  const Signature& signature = operation.signature;
  return formatted(R"({}  Real placed[{}], results[{}];
  lanes::Work work{{inputs, placed, results, true, place_for_{}}};
  lanes::{}({}, work);
{})",
                   read_inputs(signature), plan.placing.body.results.size(),
                   width_of(signature.outputs), operation.name, function_of(plan.recipe.query),
                   operation.world, write_results(signature));
}

}  // namespace

std::string arithmetic_text(const KernelConfig& config) {
  return formatted("constexpr bool is_rough = {};\n{}",
                   config.fast_math && config.precision != Precision::f64,
                   with_execution_space(arithmetic, "KINESCOPE_FUNCTION"));
}

std::string lanes_text() {
  return formatted(
      "namespace lanes {{\nconstexpr int placed_stride = 1;\n"
      "using Placer = void (*)(const Real* inputs, Real* placed);\n{}}}  // namespace lanes\n",
      with_execution_space(
          formatted("{}{}{}", lanes::thread_text, lanes::collision_text, lanes::queries_text),
          "KINESCOPE_FUNCTION"));
}

std::string parameters_of(const Signature& signature, std::string_view type) {
  const auto pointer = [&](const Port& port) { return formatted("{}* {}", type, port.name); };
  return formatted("const {}, {}{}", join(signature.inputs, pointer, ", const "),
                   join(signature.outputs, pointer), signature.repeats ? ", unsigned steps" : "");
}

std::string function_heading(const Operation& operation) {
  return formatted("KINESCOPE_FUNCTION inline void {}({})", operation.name,
                   parameters_of(operation.signature, "Real"));
}

std::string function_definition(const Operation& operation, Tables& tables) {
  const Signature& signature = operation.signature;
  std::string before;
  std::string body;
  if (const auto* program = std::get_if<Program>(&operation.blueprint)) {
    body = (signature.has_loop() ? loop_body : straight_body)(signature, *program);
  } else if (const auto* sheet = std::get_if<trace::SheetProgram>(&operation.blueprint)) {
    body = sheet_body(signature, *sheet, tables);
  } else {
    const auto& plan = std::get<lanes::Plan>(operation.blueprint);
    before = formatted(
        "namespace detail {{\nKINESCOPE_FUNCTION inline void place_for_{}(const Real* inputs, "
        "Real* "
        "placed) {{\n{}}}\n}}  // namespace detail\n\n",
        operation.name, statements(plan.placing, by_slot, into("placed")));
    body = lanes_body(operation, plan);
  }
  return formatted("{}{} {{\n  using namespace detail;\n{}}}\n", before,
                   function_heading(operation), body);
}

}  // namespace kinescope::generate
