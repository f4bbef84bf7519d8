// What the vector kernels do to one element, for both devices.

enum class Operation {
  copy,
  add,
  min,
  max,
  abs,
  sign,
  inverse,
  square,
  power,
  multiply,
  divide,
  multiply_add,
  difference  ///< Its second input is the number after its first.
};

/// A NaN loses to any number in `min` and `max`, as in fmin and fmax.
template <Operation Op, class Number>
inline Number apply(Number x, Number y, Number z) {
  // clang-format off
  if constexpr (Op == Operation::copy) return x;
  if constexpr (Op == Operation::add) return x + y;
  if constexpr (Op == Operation::min) return ((x < y) | (y != y)) ? x : y;
  if constexpr (Op == Operation::max) return ((x > y) | (y != y)) ? x : y;
  if constexpr (Op == Operation::abs) return fabs(x);
  if constexpr (Op == Operation::sign) return x > 0 ? Number(1) : x < 0 ? Number(-1) : x;
  if constexpr (Op == Operation::inverse) return 1 / x;
  if constexpr (Op == Operation::square) return x * x;
  if constexpr (Op == Operation::power) return pow(x, y);
  if constexpr (Op == Operation::multiply) return x * y;
  if constexpr (Op == Operation::divide) return x / y;
  if constexpr (Op == Operation::multiply_add) return fma(x, y, z);
  if constexpr (Op == Operation::difference) return y - x;
  // clang-format on
}
