#include "engine/io/pipeline.hpp"

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

[[noreturn]] void refuse_to_read(const std::filesystem::path& path) {
  throw Error("{}: cannot read it: {}.", path.string(), std::strerror(errno));
}

}  // namespace

void run_in_order(const std::function<Work()>& next, size_t most_in_hand) {
  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  // A pipeline that an exception cuts short leaks what it has in hand, so this one runs dry.
  std::exception_ptr failure;
  std::atomic<bool> is_over = false;
  const auto deal = [&](tbb::flow_control& control) -> Work {
    try {
      Work work = is_over ? Work() : next();
      if (!work) control.stop();
      return work;
    } catch (...) {
      is_over = true;
      return [error = std::current_exception()]() -> Finish { std::rethrow_exception(error); };
    }
  };
  const auto conclude = [&](const Finish& finish) {
    try {
      if (!failure) finish();
    } catch (...) {
      failure = std::current_exception();
      is_over = true;
    }
  };
  const auto attempt = [](const Work& work) -> Finish {
    try {
      return work();
    } catch (...) {
      return [error = std::current_exception()] { std::rethrow_exception(error); };
    }
  };
  tbb::parallel_pipeline(
      std::clamp<size_t>(most_in_hand, 1, size_t{2} * tbb::this_task_arena::max_concurrency()),
      tbb::make_filter<void, Work>(in_order, deal) &
          tbb::make_filter<Work, Finish>(tbb::filter_mode::parallel, attempt) &
          tbb::make_filter<Finish, void>(in_order, conclude));
  if (failure) std::rethrow_exception(failure);
}

void for_runs(size_t rows, size_t grain, const std::function<Finish(size_t, size_t)>& work) {
  size_t next = 0;
  run_in_order([&]() -> Work {
    if (next >= rows) return {};
    const size_t first = std::exchange(next, std::min(next + grain, rows));
    return [&work, first, end = next] { return work(first, end); };
  });
}

void write_rows(std::ostream& stream, size_t rows,
                const std::function<void(std::string&, size_t)>& append) {
  for_runs(rows, 1024, [&](size_t first, size_t end) {
    std::string text;
    for (size_t row = first; row < end; ++row) append(text, row);
    return [&stream, text = std::move(text)] {
      if (!(stream << text)) throw Error("{}", std::strerror(errno));
    };
  });
}

std::ifstream open_input(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse_to_read(path);
  return file;
}

void for_blocks(const std::filesystem::path& path, size_t offset, size_t line,
                const std::function<size_t(std::string_view)>& whole_part,
                const std::function<Finish(const TextBlock&)>& work) {
  constexpr size_t block_bytes = 1 << 20;
  std::ifstream file = open_input(path);
  file.seekg(offset);
  std::string rest;
  run_in_order([&]() -> Work {
    TextBlock block{std::exchange(rest, {}), line};
    std::string& text = block.text;
    size_t whole = 0;
    while (whole == 0 && !file.eof()) {
      const size_t held = text.size();
      text.resize(held + std::max(held, block_bytes));
      if (!file.read(&text[held], text.size() - held) && !file.eof()) refuse_to_read(path);
      text.resize(held + file.gcount());
      whole = file.eof() ? text.size() : whole_part(text);
    }
    if (text.empty()) return {};
    rest = text.substr(whole);
    text.resize(whole);
    line += count_line_ends(text);
    return [&work, block = std::move(block)] { return work(block); };
  });
}

size_t count_line_ends(std::string_view text) {
  size_t count = 0;
  for (const char end : {'\n', '\r'}) {
    for (size_t at = text.find(end); at < text.size(); at = text.find(end, at + 1))
      count += !text.substr(at).starts_with("\r\n");
  }
  return count;
}

}  // namespace kinescope
