#include "kernels/trace/function_source.hpp"

#include <map>

namespace kinescope::trace {

std::string function_source(const Program& program, std::string_view name, bool fast_math) {
  const Listing& body = program.body;
  CudaText code(program, fast_math);
  code.line("template <int Stride, class Arguments>");
  code.line(
      "__forceinline__ void {}(const Arguments& arguments, const Real* inputs, Real* results) {{",
      name);
  code.ptx("{{");  // Each place that inlines it then has registers of its own.
  code.declare_registers();
  const auto operand = [&](int position) {
    const Node& node = body.nodes[position];
    if (node.op != Op::input) return code.operand(position);
    return code.leaf(position, [&] { return formatted("inputs[{}]", node.slot); });
  };
  std::multimap<int, size_t> results;
  for (size_t k = 0; k < body.results.size(); ++k) results.emplace(body.results[k], k);
  for (int i = 0; i < std::ssize(body.nodes); ++i) {
    if (operand_count(body.nodes[i].op) > 0) code.operation(i, operand);
    for (auto [result, end] = results.equal_range(i); result != end; ++result)
      code.line("  results[{} * Stride] = {};", result->second, code.variable(operand(i)));
  }
  code.ptx("}}");
  return code.finish_function();
}

}  // namespace kinescope::trace
