#include "kernels/collision/rim.hpp"

#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <glm/vector_relational.hpp>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>

namespace kinescope {
namespace {

using Corners = std::vector<glm::vec3>;

/// Some cells of a face.
struct Patch {
  int face;
  int column, row;
  int size;
};

/// Without those that another passes in every direction through the patch. That is so if it does at
/// the patch's corners.
Corners contenders(const Corners& vertices, const Patch& patch, int side) {
  const int axis = patch.face / 2;
  std::array<glm::dvec3, 4> ways{};
  for (int k = 0; k < 4; ++k) {
    ways[k][axis] = patch.face % 2 == 0 ? 1 : -1;
    ways[k][(axis + 1) % 3] = 2.0 * (patch.column + (k & 1) * patch.size) / side - 1;
    ways[k][(axis + 2) % 3] = 2.0 * (patch.row + (k >> 1) * patch.size) / side - 1;
  }
  const auto reaches_of = [&](const glm::dvec3& vertex) {
    return glm::dvec4(dot(vertex, ways[0]), dot(vertex, ways[1]), dot(vertex, ways[2]),
                      dot(vertex, ways[3]));
  };
  // The leader at each corner, and in the middle.
  std::array<glm::dvec4, 5> leaders;
  leaders.fill(reaches_of(vertices.front()));
  for (const glm::vec3& vertex : vertices) {
    const glm::dvec4 own = reaches_of(vertex);
    for (int k = 0; k < 4; ++k) leaders[k] = own[k] > leaders[k][k] ? own : leaders[k];
    if (dot(own - leaders[4], glm::dvec4(1)) > 0) leaders[4] = own;
  }
  Corners kept;
  std::ranges::copy_if(vertices, std::back_inserter(kept), [&](const glm::vec3& vertex) {
    const glm::dvec4 own = reaches_of(vertex);
    return std::ranges::none_of(leaders, [&](const glm::dvec4& leader) {
      return leader != own && glm::all(glm::greaterThanEqual(leader, own));
    });
  });
  return kept;
}

void fill(const Corners& vertices, const Patch& patch, int side, std::vector<Corners>& cells) {
  Corners kept = contenders(vertices, patch, side);
  const auto [face, column, row, size] = patch;
  if (size == 1) return void(cells[(face * side + row) * side + column] = std::move(kept));
  const int half = size / 2;
  for (int k = 0; k < 4; ++k)
    fill(kept, {face, column + (k & 1) * half, row + (k >> 1) * half, half}, side, cells);
}

}  // namespace

Rim rim_of(const std::vector<glm::vec3>& vertices) {
  Rim rim{.side = vertices.size() < 16 ? 2 : vertices.size() < 1000 ? 8 : 16, .starts = {0}};
  std::vector<Corners> cells(6 * rim.side * rim.side);
  tbb::parallel_for(0, 6,
                    [&](int face) { fill(vertices, {face, 0, 0, rim.side}, rim.side, cells); });
  for (const Corners& cell : cells) {
    rim.corners.insert(rim.corners.end(), cell.begin(), cell.end());
    rim.starts.push_back(rim.corners.size());
  }
  return rim;
}

}  // namespace kinescope
