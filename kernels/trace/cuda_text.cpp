#include "kernels/trace/cuda_text.hpp"

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"

namespace kinescope::trace {
namespace {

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

}  // namespace

const std::string_view cuda_prelude =
#include "kernels/trace/prelude.cuh.inc"
    ;

void CudaText::operation(const Listing& listing, int position,
                         const std::function<std::string(int)>& name_of) {
  const Node& node = listing.nodes[position];
  std::array<std::string, 3> names;
  std::ranges::transform(operands_of(node), names.begin(), name_of);
  line("  const Real r{} = {};", position,
       std::vformat(pattern_of(node.op), std::make_format_args(names[0], names[1], names[2])));
}

void CudaText::begin_kernel(const Program& program) {
  line("struct Arguments {{\n  Call call;");
  line("  const Given* inputs[{}];", program.inputs.size());
  line("  Stored* outputs[{}];", program.outputs.size());
  line("  Real uniforms[{}];\n}};\n", program.prologue.results.size() + 1);
  line("extern \"C\" __global__ void {}(const __grid_constant__ Arguments arguments) {{",
       entry_name(program.name));
  line("  const Real* uniforms = arguments.uniforms;");
}

std::string plain_name(const Listing& listing, int position) {
  const Node& node = listing.nodes[position];
  if (node.op == Op::constant) return std::format("Real({:#})", node.value);
  if (node.op == Op::uniform) return std::format("uniforms[{}]", node.slot);
  return std::format("r{}", position);
}

}  // namespace kinescope::trace
