#pragma once

#include <compare>
#include <span>
#include <string>
#include <vector>

namespace kinescope {

/// The choices that change a kernel's speed. Only `variant` and `method` can change its rounding.
struct Tuning {
  // On a GPU
  int block_x = 128;
  int block_y = 1;
  int items = 1;      ///< For each thread.
  int grid = 0;       ///< Blocks on each multiprocessor, which stride over the work. 0 covers it.
  int registers = 0;  ///< The most that a thread may use. 0 leaves it to the compiler.
  int variant = 0;
  int shared = 0;  ///< The most KiB of shared memory that a block may use. 0 is all there is.
  // On both
  int method = 0;
  // On the CPU
  int threads = 1;
  int tile = 32;  ///< Items that are worked on together.

  auto operator<=>(const Tuning&) const = default;
};

/// One of those choices, with the values that are worth trying for a kernel.
struct Knob {
  std::string name;
  int Tuning::* member;
  std::vector<int> values;
  /// What 0, 1 and so on are called, where they have names.
  std::vector<std::string> words{};

  std::string text_of(int value) const;
};

// Each kernel lists those of these that it has.
Knob block_x_knob(std::vector<int> values);
Knob items_knob(std::vector<int> values);
Knob grid_knob();
Knob registers_knob(std::vector<int> values);
Knob variant_knob(std::vector<std::string> words);
/// Up to `most`.
Knob threads_knob(int most);

/// "block_x=128,items=2,grid=full".
std::string tuning_text(const Tuning& tuning, std::span<const Knob> knobs);

}  // namespace kinescope
