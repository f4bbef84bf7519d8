#include "kernels/trace/machine_code.hpp"

#include <xbyak/xbyak.h>

#include "kernels/runtime/error.hpp"
#include "kernels/trace/register_file.hpp"

// The f32 or the f64 form of an instruction.
#define PACKED(name, ...) (single_ ? name##ps(__VA_ARGS__) : name##pd(__VA_ARGS__))

// A fused multiply-add overwrites one of its operands, and its digits say which.
#define FUSED(name) \
  (to == c ? PACKED(name##231, to, a, b) : PACKED(name##213, to, to == a ? b : a, c))

namespace kinescope::trace {

/// Arguments follow the System V convention: uniforms in rdi, inputs in rsi, results in rdx, spill
/// space in rcx and constants in r8.
class MachineCode::Assembler : public Xbyak::CodeGenerator {
 public:
  Assembler(MachineCode& owner, const Program& program, size_t row_bytes)
      : CodeGenerator(most_bytes(program.body), Xbyak::DontSetProtectRWE),
        owner_(owner),
        single_(program.precision == Precision::f32),
        wide_(owner.vector_bytes_ == 64),
        row_bytes_(row_bytes) {
    assemble(program.body);
    vzeroupper();
    ret();
    setProtectModeRE();
  }

 private:
  using Vector = Xbyak::Ymm;

  static size_t most_bytes(const Listing& body) {
    return 128 * (body.nodes.size() + 1) + 16 * body.results.size();
  }

  Vector vector(int index) const {
    return wide_ ? Vector(index, Xbyak::Operand::ZMM, 512) : Vector(index);
  }
  int temporary_index() const { return wide_ ? 31 : 15; }

  void assemble(const Listing& body) {
    const auto spilled = [this](int slot) { return ptr[rcx + slot * owner_.vector_bytes_]; };
    RegisterFile registers(
        body, temporary_index(),
        {.load_leaf = [&](int reg, const Node& leaf) { load(vector(reg), leaf); },
         .spill = [&](int reg, int slot) { vmovups(spilled(slot), vector(reg)); },
         .reload = [&](int reg, int slot) { vmovups(vector(reg), spilled(slot)); }});

    std::vector<std::vector<size_t>> result_rows(body.nodes.size());
    for (size_t row = 0; row < body.results.size(); ++row) {
      result_rows[body.results[row]].push_back(row);
    }
    for (int i = 0; i < std::ssize(body.nodes); ++i) {
      const Node& node = body.nodes[i];
      if (!operands_of(node).empty()) {
        std::array<Vector, 3> from;
        for (int k = 0; k < operand_count(node.op); ++k) {
          from[k] = vector(registers.fetch(node.operands[k]));
        }
        compute(node.op, vector(registers.place(i)), from[0], from[1], from[2]);
      }
      for (const size_t row : result_rows[i]) {
        vmovups(ptr[rdx + row * row_bytes_], vector(registers.fetch(i)));
      }
      registers.finish(i);
    }
    owner_.spill_bytes_ = registers.spill_slot_count() * owner_.vector_bytes_;
  }

  void broadcast(const Vector& to, const Xbyak::Address& from) {
    single_ ? vbroadcastss(to, from) : vbroadcastsd(to, from);
  }

  void load_constant(const Vector& to, double value) {
    broadcast(to, ptr[r8 + owner_.constants_.size() * sizeof(std::uint64_t)]);
    owner_.constants_.push_back(single_ ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                        : std::bit_cast<std::uint64_t>(value));
  }

  void load(const Vector& to, const Node& leaf) {
    if (leaf.op == Op::constant) load_constant(to, leaf.value);
    if (leaf.op == Op::uniform) broadcast(to, ptr[rdi + size_t{single_ ? 4U : 8U} * leaf.slot]);
    if (leaf.op == Op::input) vmovups(to, ptr[rsi + leaf.slot * row_bytes_]);
  }

  void select(const Vector& to, const Vector& test, const Vector& then, const Vector& otherwise) {
    const Vector temporary = vector(temporary_index());
    vxorps(temporary, temporary, temporary);
    if (wide_) {
      PACKED(vcmplt, k1, test, temporary);
      PACKED(vblendm, to | k1, otherwise, then);
    } else {
      PACKED(vcmplt, temporary, test, temporary);
      PACKED(vblendv, to, otherwise, then, temporary);
    }
  }

  void compute(Op op, const Vector& to, const Vector& a, const Vector& b, const Vector& c) {
    const Vector temporary = vector(temporary_index());
    if (op == Op::neg) load_constant(temporary, -0.0);
    if (op == Op::flip_if_odd) single_ ? vpslld(temporary, b, 31) : vpsllq(temporary, b, 63);
    if (op >= Op::mul_add && to != a && to != b && to != c) {
      vmovaps(to, c);
      return compute(op, to, a, b, to);
    }
    // clang-format off
    switch (op) {
      case Op::neg:
      case Op::flip_if_odd: return vxorps(to, a, temporary);
      case Op::sqrt: return PACKED(vsqrt, to, a);
      case Op::add: return PACKED(vadd, to, a, b);
      case Op::sub: return PACKED(vsub, to, a, b);
      case Op::mul: return PACKED(vmul, to, a, b);
      case Op::div: return PACKED(vdiv, to, a, b);
      case Op::min: return PACKED(vmin, to, a, b);
      case Op::max: return PACKED(vmax, to, a, b);
      case Op::select: return select(to, a, b, c);
      case Op::mul_add: return FUSED(vfmadd);
      case Op::mul_sub: return FUSED(vfmsub);
      case Op::neg_mul_add: return FUSED(vfnmadd);
      case Op::neg_mul_sub: return FUSED(vfnmsub);
      default: throw Error("Operation {} has no x86 instruction.", static_cast<int>(op));
    }
    // clang-format on
  }

  MachineCode& owner_;
  bool single_;
  bool wide_;
  size_t row_bytes_;
};

MachineCode::MachineCode(const Program& program, InstructionSet instructions, size_t row_bytes)
    : vector_bytes_(instructions == InstructionSet::avx512 ? 64 : 32),
      code_(std::make_unique<Assembler>(*this, program, row_bytes)),
      entry_(code_->getCode<decltype(entry_)>()) {}

MachineCode::~MachineCode() = default;

}  // namespace kinescope::trace
