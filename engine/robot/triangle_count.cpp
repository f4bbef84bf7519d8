#include "engine/robot/triangle_count.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <fstream>
#include <numeric>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

constexpr size_t block_size = 256 << 10;

/// The sum of `count` over the text that follows each `mark` in a file's first `size` bytes.
template <class Count>
double sum_after(char mark, const fs::path& path, size_t size, Count count) {
  constexpr size_t overlap = 1024;
  std::vector<double> sums((size + block_size - 1) / block_size);
  tbb::parallel_for(size_t{0}, sums.size(), [&](size_t block) {
    std::string bytes(std::min(block_size, size) + overlap, '\0');
    std::ifstream file(path, std::ios::binary);
    bytes.resize(file.seekg(block * block_size).read(bytes.data(), std::ssize(bytes)).gcount());
    const std::string_view text = bytes;
    double sum = 0;
    for (size_t at = text.find(mark); at < block_size; at = text.find(mark, at + 1))
      sum += count(text.substr(at + 1, overlap));
    sums[block] = sum;
  });
  return std::reduce(sums.begin(), sums.end());
}

/// The number that comes next after `opening`, if that is there.
double number_after(std::string_view opening, std::string_view text) {
  const size_t first = text.find(opening);
  if (first == std::string_view::npos) return 0;
  const auto words = split(text.substr(first + opening.size(), 32), " \"'\r\n");
  return words.empty() ? 0 : std::max(parse_number(words[0]).value_or(0), 0.0);
}

double in_obj_line(std::string_view line) {
  if (!line.starts_with("f ")) return 0;
  int corners = 0;
  for (size_t i = 2; i < line.size() && line[i] != '\n' && line[i] != '#'; ++i)
    corners += static_cast<int>(line[i - 1] == ' ') & static_cast<int>(line[i] > ' ');
  return std::max(corners - 2, 0);
}

double in_collada_element(std::string_view element) {
  if (!element.starts_with("triangles") && !element.starts_with("poly")) return 0;
  return number_after(" count=", element.substr(0, element.find('>')));
}

double in_ply_line(std::string_view line) {
  return line.starts_with("element face ") ? number_after("face ", line) : 0;
}

}  // namespace

double least_triangles(const fs::path& path) {
  std::error_code absent;
  const size_t size = fs::file_size(path, absent);
  const std::string extension = absent ? "" : extension_of(path);
  if (extension == ".obj") return sum_after('\n', path, size, in_obj_line);
  if (extension == ".dae") return sum_after('<', path, size, in_collada_element);
  return extension == ".ply" ? sum_after('\n', path, std::min(size, block_size), in_ply_line) : 0;
}

void check_triangle_count(double count) {
  if (count > Mesh::most_elements)
    throw Error("it has more than {} triangles. Simplify it", Mesh::most_elements);
}

}  // namespace kinescope
