#include <algorithm>
#include <cstring>
#include <map>

#include "engine/io/number_text.hpp"
#include "engine/scene/point_table.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// LZF, after its two sizes. A byte under 32 starts a run of literals, and any other a copy.
std::string decompressed(std::string_view data, size_t size) {
  const auto require = [](bool holds) {
    if (!holds) throw Error("its compressed data is damaged or cut short. Save it again");
  };
  std::array<std::uint32_t, 2> sizes{};
  require(data.size() >= sizeof sizes);
  std::memcpy(sizes.data(), data.data(), sizeof sizes);
  data = data.substr(sizeof sizes, sizes[0]);
  constexpr size_t best_ratio = 88;
  require(sizes[1] == size && size <= best_ratio * data.size());

  std::string bytes(size, '\0');
  size_t read = 0;
  const auto next = [&]() -> size_t {
    require(read < data.size());
    return static_cast<unsigned char>(data[read++]);
  };
  for (size_t written = 0; written < size;) {
    const size_t control = next();
    size_t length = control < 32 ? control + 1 : (control >> 5) + 2;
    if (control >> 5 == 7) length += next();
    const size_t back = control < 32 ? 0 : ((control & 31) << 8) + next() + 1;
    require(length <= size - written && back <= written);
    for (; length > 0; --length, ++written)
      bytes[written] = back > 0 ? bytes[written - back] : static_cast<char>(next());
  }
  return bytes;
}

struct Entry {
  size_t line = 0;
  std::vector<std::string_view> words;
};

using PcdHeader = std::map<std::string, Entry>;

PointTable table_of(PcdHeader header) {
  PointTable table;
  const std::vector<std::string_view>& names = header["fields"].words;
  const auto word = [&](const char* key, size_t field, std::string_view usual) {
    const auto& [line, words] = header[key];
    if (words.empty()) return usual;
    if (words.size() != names.size()) throw Error("line {}: it needs a word for each field", line);
    return words[field];
  };
  for (size_t i = 0; i < names.size(); ++i) {
    table.fields.push_back({std::string(names[i]), word("type", i, "F")[0],
                            count_in(word("size", i, "4"), header["size"].line),
                            count_in(word("count", i, "1"), header["count"].line)});
  }
  if (table.fields.size() > 1000 || table.row_bytes() == 0 || table.row_bytes() > 1 << 20)
    throw Error("its FIELDS and SIZE do not describe a point");
  const auto count = [&](const char* key) -> std::optional<size_t> {
    const auto& [line, words] = header[key];
    return words.empty() ? std::nullopt : std::optional(count_in(words[0], line));
  };
  const size_t grid = count("width").value_or(0) * count("height").value_or(1);
  table.count = count("points").value_or(grid);
  if (grid > 0 && grid != table.count)
    throw Error("it has {} POINTS, and its WIDTH and HEIGHT make {}", table.count, grid);
  return table;
}

}  // namespace

Points read_pcd(std::string_view file) {
  PcdHeader header;
  size_t offset = 0;
  for (size_t line = 1; !header.contains("data"); ++line) {
    const std::vector<std::string_view> words = take_header_line(file, offset, "DATA");
    if (words.size() > 1) header[lowered(words[0])] = {line, {words.begin() + 1, words.end()}};
  }
  const PointTable table = table_of(header);
  const auto& [line, words] = header["data"];
  const std::string_view body = file.substr(offset);
  if (words[0] == "binary") return table.from_bytes(body, false, false);
  if (words[0] == "binary_compressed")
    return table.from_bytes(decompressed(body, table.count * table.row_bytes()), false, true);
  if (words[0] != "ascii")
    throw Error("line {}: DATA must be ascii, binary or binary_compressed", line);
  const std::string text = with_spaces(body);
  CsvRows rows(text, ' ', line + 1);
  Points points = table.from_rows(rows);
  require_end(rows);
  return points;
}

}  // namespace kinescope
