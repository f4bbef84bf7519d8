// How a GPU's threads move pixels. It needs `In` and `Out`, the types of the arrays' numbers, and
// `in_channels` and `out_channels`. Arrays start on a multiple of 16 bytes.

struct Arguments {
  Call call;
  const In* input;
  Out* output;
  Settings settings;
};

using Byte = unsigned char;

constexpr int widest_access(int bytes) { return bytes % 16 == 0 ? 16 : bytes % 8 == 0 ? 8 : 4; }

/// Two levels, below two that are packed already.
inline unsigned packed(int first, int second, unsigned later) {
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(later) : "r"(second), "r"(first));
  return later;
}

/// Consecutive numbers, which fill whole words.
template <class Number, int Count>
struct alignas(widest_access(sizeof(Number) * Count)) Run {
  static constexpr bool has_bytes = sizeof(Number) == 1;
  unsigned words[sizeof(Number) * Count / 4];

  auto operator[](int i) const {
    if constexpr (has_bytes) {
      return int(__byte_perm(words[i / 4], 0, 0x4440 + i % 4));
    } else {
      return __uint_as_float(words[i]);
    }
  }

  /// `number` gives each in turn.
  template <class Numbers>
  static Run of(Numbers number) {
    Run run;
#pragma unroll
    for (int i = 0; i < Count; i += 4 / sizeof(Number)) {
      if constexpr (has_bytes) {
        run.words[i / 4] =
            packed(number(i), number(i + 1), packed(number(i + 2), number(i + 3), 0));
      } else {
        run.words[i] = __float_as_uint(number(i));
      }
    }
    return run;
  }

  /// Unless it is whole, which also says that it is aligned, only the first `count` are there.
  static Run read(const Number* from, bool is_whole, int count = Count) {
    if (is_whole) return *reinterpret_cast<const Run*>(from);
    return of([&](int i) { return i < count ? from[i] : Number(0); });
  }

  void write(Number* to, bool is_whole, int count) const {
    if (is_whole) return void(*reinterpret_cast<Run*>(to) = *this);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (i < count) to[i] = (*this)[i];
    }
  }
};

/// One pixel of an image, with its channels in a word's bytes.
inline unsigned word_at(const Byte* image, Size pixel) {
  if (in_channels == 4) return reinterpret_cast<const unsigned*>(image)[pixel];
  unsigned word = 0;
  for (int c = 0; c < in_channels; ++c) word |= image[pixel * in_channels + c] << 8 * c;
  return word;
}
