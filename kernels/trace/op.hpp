#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace kinescope::trace {

enum class Op : std::uint8_t {
  constant,
  uniform,  ///< The same for every item of a launch.
  input,    ///< Differs from item to item.
  term,     ///< Differs from lane to lane of a spread. See team.hpp.
  yielded,  ///< What one lane of a spread gave.
  neg,
  sqrt,
  sin,
  cos,
  add,
  sub,
  mul,
  div,
  min,
  max,
  atan2,
  flip_if_odd,  ///< a, negated if b's last mantissa bit is set.
  select,       ///< a < 0 ? b : c
  mul_add,      ///< a * b + c. This and the next three round once.
  mul_sub,      ///< a * b - c
  neg_mul_add,  ///< -(a * b) + c
  neg_mul_sub,  ///< -(a * b) - c
};

constexpr int operand_count(Op op) {
  return op < Op::neg ? 0 : op < Op::add ? 1 : op < Op::select ? 2 : 3;
}

/// One operation. Operands are the positions of earlier nodes.
struct Node {
  Op op = Op::constant;
  std::array<int, 3> operands{-1, -1, -1};
  int slot = 0;      ///< Which uniform, input, term or yield.
  double value = 0;  ///< A constant's value.

  bool operator==(const Node&) const = default;
};

/// What each operation means. The back ends give the same bits.
template <class Real>
Real evaluate(Op op, Real a, Real b, Real c) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  // clang-format off
  switch (op) {
    case Op::neg: return -a;
    case Op::sqrt: return std::sqrt(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::div: return a / b;
    case Op::min: return a < b ? a : b;
    case Op::max: return a > b ? a : b;
    case Op::atan2: return std::atan2(a, b);
    case Op::flip_if_odd: return (std::bit_cast<Bits>(b) & 1) != 0 ? -a : a;
    case Op::select: return a < 0 ? b : c;
    case Op::mul_add: return std::fma(a, b, c);
    case Op::mul_sub: return std::fma(a, b, -c);
    case Op::neg_mul_add: return std::fma(-a, b, c);
    case Op::neg_mul_sub: return std::fma(-a, b, -c);
    default: return a;
  }
  // clang-format on
}

}  // namespace kinescope::trace
