#include "kernels/trace/cuda_text.hpp"

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"

namespace kinescope::trace {
namespace {

/// The result, three operands, the rounding of what fast maths may approximate, and a number's
/// bits.
std::string_view pattern_of(Op op) {
  // clang-format off
  switch (op) {
    case Op::neg: return "neg.$ {0}, {1};";
    case Op::sqrt: return "sqrt.{4}.$ {0}, {1};";
    case Op::sin: return "sin.{4}.$ {0}, {1};";
    case Op::cos: return "cos.{4}.$ {0}, {1};";
    case Op::add: return "add.rn.$ {0}, {1}, {2};";
    case Op::sub: return "sub.rn.$ {0}, {1}, {2};";
    case Op::mul: return "mul.rn.$ {0}, {1}, {2};";
    case Op::div: return "div.{4}.$ {0}, {1}, {2};";
    case Op::min: return "setp.lt.$ test, {1}, {2}; selp.$ {0}, {1}, {2}, test;";
    case Op::max: return "setp.gt.$ test, {1}, {2}; selp.$ {0}, {1}, {2}, test;";
    case Op::flip_if_odd: return "shl.b{5} {0}, {2}, {5} - 1; xor.b{5} {0}, {0}, {1};";
    case Op::select: return "setp.lt.$ test, {1}, 0.0; selp.$ {0}, {2}, {3}, test;";
    case Op::mul_add: return "fma.rn.$ {0}, {1}, {2}, {3};";
    case Op::mul_sub: return "neg.$ {0}, {3}; fma.rn.$ {0}, {1}, {2}, {0};";
    case Op::neg_mul_add: return "neg.$ {0}, {1}; fma.rn.$ {0}, {0}, {2}, {3};";
    case Op::neg_mul_sub: return "neg.$ {0}, {1}; neg.$ spare, {3}; fma.rn.$ {0}, {0}, {2}, spare;";
    default: throw Error("Operation {} has no CUDA form.", static_cast<int>(op));
  }
  // clang-format on
}

}  // namespace

const std::string_view cuda_prelude =
#include "kernels/trace/prelude.cuh.inc"
    ;

CudaText::CudaText(const Program& program, bool fast_math)
    : body_(program.body),
      is_single_(program.precision == Precision::f32),
      is_rough_(is_single_ && fast_math) {}

CudaText::CudaText(const Program& program, const KernelConfig& config)
    : CudaText(program, config.fast_math) {
  line("struct Arguments {{\n  Call call;");
  line("  const Given* inputs[{}];", program.inputs.size());
  line("  Stored* outputs[{}];", program.outputs.size());
  line("  Real uniforms[{}];\n}};\n", program.prologue.results.size() + 1);
  line("extern \"C\" __global__ void {}(const __grid_constant__ Arguments arguments) {{",
       entry_name(program.name));
  declare_registers();
}

void CudaText::declare_registers() {
  ptx(".reg .b{} k<{}>, spare; .reg .pred test;", is_single_ ? 32 : 64, body_.nodes.size() + 1);
}

void CudaText::operation(int position, const std::function<std::string(int)>& operand) {
  const Node& node = body_.nodes[position];
  std::array<std::string, 3> names;
  std::ranges::transform(operands_of(node), names.begin(), operand);
  const Node& first = body_.nodes[node.operands[0]];
  const bool is_reciprocal = node.op == Op::div && first.op == Op::constant && first.value == 1;
  const std::string result = formatted("k{}", position);
  const char* rounding = is_rough_ ? "approx.ftz" : "rn";
  const int bits = is_single_ ? 32 : 64;
  add_ptx(vformatted(is_reciprocal ? "rcp.{4}.$ {0}, {2};" : pattern_of(node.op),
                     std::make_format_args(result, names[0], names[1], names[2], rounding, bits)));
}

std::string CudaText::operand(int position) {
  const Node& node = body_.nodes[position];
  if (node.op == Op::uniform)
    return leaf(position, [&] { return formatted("arguments.uniforms[{}]", node.slot); });
  if (node.op != Op::constant) return formatted("k{}", position);
  return is_single_
             ? formatted("0f{:08x}", std::bit_cast<std::uint32_t>(static_cast<float>(node.value)))
             : formatted("0d{:016x}", std::bit_cast<std::uint64_t>(node.value));
}

std::string CudaText::leaf(int position, const std::function<std::string()>& expression) {
  if (leaves_.insert(position).second) {
    line(R"(  asm volatile("mov.f{} k{}, %0;" :: "{}"({}));)", is_single_ ? 32 : 64, position,
         is_single_ ? 'f' : 'd', expression());
  }
  return formatted("k{}", position);
}

std::string CudaText::variable(const std::string& operand) {
  line(R"(  Real r{0}; asm volatile("mov.f{1} %0, {2};" : "={3}"(r{0}));)", ++variables_,
       is_single_ ? 32 : 64, operand, is_single_ ? 'f' : 'd');
  return formatted("r{}", variables_);
}

std::string CudaText::finish() {
  line("  arguments.call.announce();");
  return finish_function();
}

std::string CudaText::finish_function() {
  line("}}");
  return std::move(text_);
}

void CudaText::add_ptx(std::string_view instruction) {
  ptx_ += "\n    \"";
  for (const char letter : instruction) {
    letter == '$' ? ptx_.append(is_single_ ? "f32" : "f64") : ptx_.append(1, letter);
  }
  ptx_ += "\\n\"";
}

void CudaText::end_ptx() {
  if (!ptx_.empty()) text_ += "  asm volatile(" + ptx_ + ");\n";
  ptx_.clear();
}

}  // namespace kinescope::trace
