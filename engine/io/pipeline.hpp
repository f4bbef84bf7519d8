#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

// Large files are made and read a piece at a time, on every core, with few pieces in memory.

namespace kinescope {

/// What is left of a piece's work, to be done in order.
using Finish = std::function<void()>;

using Work = std::function<Finish()>;

/// Calls `next`, one call at a time, until it gives no work. What is thrown comes out in order too.
void run_in_order(const std::function<Work()>& next, size_t most_in_hand = SIZE_MAX);

/// Calls `work(first, end)` on runs of `grain` rows.
void for_runs(size_t rows, size_t grain, const std::function<Finish(size_t, size_t)>& work);

/// Writes what `append(text, row)` adds for each row.
void write_rows(std::ostream& stream, size_t rows,
                const std::function<void(std::string&, size_t)>& append);

/// Throws Error with the system's reason.
std::ifstream open_input(const std::filesystem::path& path);

struct TextBlock {
  std::string text;
  size_t line = 1;  ///< Its first.
};

/// Calls `work` on blocks of a file, from byte `offset`, which is on `line`. `whole_part` gives how
/// much of some text can stand alone, and may be zero.
void for_blocks(const std::filesystem::path& path, size_t offset, size_t line,
                const std::function<size_t(std::string_view)>& whole_part,
                const std::function<Finish(const TextBlock&)>& work);

/// LF, CRLF and CR each count as one.
size_t count_line_ends(std::string_view text);

}  // namespace kinescope
