#include "kernels/collision/mesh.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

struct Element {
  glm::vec3 low{HUGE_VALF};
  glm::vec3 high{-HUGE_VALF};
  unsigned index = 0;

  void add(const glm::vec3& least, const glm::vec3& most) {
    low = glm::min(low, least);
    high = glm::max(high, most);
  }
};

/// Halving each box's elements bounds the depth, and so the stack that a search needs.
class Builder {
 public:
  Builder(std::span<Element> elements, size_t leaf_size)
      : elements_(elements), leaf_size_(leaf_size), nodes_(count_nodes(elements.size())) {}

  std::vector<MeshNode> build() {
    split(0, 1, elements_);
    return std::move(nodes_);
  }

 private:
  size_t count_nodes(size_t elements) const {
    return 2 * ((elements + leaf_size_ - 1) / leaf_size_) - 1;
  }

  /// The node's descendants go from `children` on.
  void split(size_t node, size_t children, std::span<Element> own) {
    Element box;
    Element middles;
    for (const auto& [low, high, index] : own) {
      box.add(low, high);
      middles.add(low + high, low + high);
    }
    const glm::vec3 centre = (box.low + box.high) / 2.F;
    const glm::vec3 half = glm::max(box.high - centre, centre - box.low) * (1 + 1e-6F);
    if (own.size() <= leaf_size_) {
      nodes_[node] = {centre, static_cast<int>(own.data() - elements_.data()), half,
                      static_cast<int>(own.size())};
      return;
    }
    nodes_[node] = {centre, static_cast<int>(children), half, 0};
    const glm::vec3 spread = middles.high - middles.low;
    const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    const size_t left = (own.size() / 2 + leaf_size_ - 1) / leaf_size_ * leaf_size_;
    std::ranges::nth_element(own, own.begin() + left, {},
                             [&](const Element& one) { return one.low[axis] + one.high[axis]; });
    const auto first = [&] { split(children, children + 2, own.first(left)); };
    const auto second = [&] {
      split(children + 1, children + 1 + count_nodes(left), own.subspan(left));
    };
    if (own.size() > 8192) return tbb::parallel_invoke(first, second);
    first();
    second();
  }

  std::span<Element> elements_;
  size_t leaf_size_;
  std::vector<MeshNode> nodes_;
};

/// With one index for all the vertices at a place.
std::vector<glm::uvec3> welded(const std::vector<glm::vec3>& vertices,
                               std::vector<glm::uvec3> triangles) {
  std::vector<unsigned> order(vertices.size());
  std::iota(order.begin(), order.end(), 0);
  const auto place = [&](unsigned i) {
    return std::tuple(vertices[i].x, vertices[i].y, vertices[i].z);
  };
  tbb::parallel_sort(order, [&](unsigned a, unsigned b) { return place(a) < place(b); });
  std::vector<unsigned> first(vertices.size());
  for (unsigned same = order[0]; const unsigned i : order) {
    if (place(i) != place(same)) same = i;
    first[i] = same;
  }
  for (glm::uvec3& corners : triangles)
    corners = {first[corners.x], first[corners.y], first[corners.z]};
  return triangles;
}

/// Whether each edge is run as often one way as the other.
bool edges_cancel(const std::vector<glm::uvec3>& triangles) {
  std::array<std::vector<std::pair<unsigned, unsigned>>, 2> edges;
  for (const glm::uvec3& corners : triangles) {
    for (const int k : {0, 1, 2}) {
      const unsigned from = corners[k];
      const unsigned to = corners[(k + 1) % 3];
      if (from != to) edges[from < to ? 0 : 1].emplace_back(std::minmax(from, to));
    }
  }
  for (auto& one_way : edges) tbb::parallel_sort(one_way);
  return edges[0] == edges[1];
}

/// A closed surface that faces inward is a room, or a container, and is hollow.
bool faces_outward(const std::vector<glm::vec3>& corners) {
  double volume = 0;
  for (size_t i = 0; i < corners.size(); i += 3) {
    const auto corner = [&](int k) { return glm::dvec3(corners[i + k]) - glm::dvec3(corners[0]); };
    volume += glm::dot(corner(0), glm::cross(corner(1), corner(2)));
  }
  return volume > 0;
}

std::vector<glm::vec3> find_pieces(const std::vector<glm::vec3>& vertices,
                                   const std::vector<glm::uvec3>& triangles) {
  std::vector<unsigned> leaders(vertices.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](unsigned i) {
    while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
    return i;
  };
  for (const glm::uvec3& corners : triangles) {
    for (const int k : {1, 2}) leaders[leader_of(corners[k])] = leader_of(corners.x);
  }
  std::vector<glm::vec3> pieces;
  std::vector<bool> is_listed(vertices.size());
  for (const glm::uvec3& corners : triangles) {
    const unsigned leader = leader_of(corners.x);
    if (!is_listed[leader]) pieces.push_back(vertices[leader]);
    is_listed[leader] = true;
  }
  return pieces;
}

std::vector<glm::vec3> used_vertices(const std::vector<glm::vec3>& vertices,
                                     const std::vector<glm::uvec3>& triangles) {
  std::vector<bool> is_listed(vertices.size());
  std::vector<glm::vec3> used;
  for (const glm::uvec3& corners : triangles) {
    for (const unsigned i : {corners.x, corners.y, corners.z}) {
      if (!is_listed[i]) used.push_back(vertices[i]);
      is_listed[i] = true;
    }
  }
  return used;
}

void check(const std::vector<glm::vec3>& vertices, const std::vector<glm::uvec3>& triangles) {
  if (vertices.empty()) throw Error("it has no points");
  if ((triangles.empty() ? vertices.size() : triangles.size()) > Mesh::most_elements)
    throw Error("it has more than {} triangles or points", Mesh::most_elements);
  for (const glm::vec3& vertex : vertices) {
    if (!glm::all(glm::lessThan(glm::abs(vertex), glm::vec3(1e9))))
      throw Error("a point of it is NaN or huge");
  }
  for (const glm::uvec3& corners : triangles) {
    if (std::max({corners.x, corners.y, corners.z}) >= vertices.size())
      throw Error("a triangle uses a vertex that is not there");
  }
}

}  // namespace

Mesh::Mesh(std::vector<glm::vec3> vertices, std::vector<glm::uvec3> triangles)
    : vertices_(std::move(vertices)), triangles_(std::move(triangles)) {
  const profiler::Range range(profiler::Domain::work, "index a mesh");
  check(vertices_, triangles_);
  const bool is_cloud = triangles_.empty();
  const int corner_count = is_cloud ? 1 : 3;
  const auto corner = [&](unsigned i, int k) { return vertices_[is_cloud ? i : triangles_[i][k]]; };

  std::vector<Element> elements(is_cloud ? vertices_.size() : triangles_.size());
  for (unsigned i = 0; i < elements.size(); ++i) {
    elements[i].index = i;
    for (int k = 0; k < corner_count; ++k) elements[i].add(corner(i, k), corner(i, k));
  }
  nodes_ = Builder(elements, is_cloud ? 8 : 1).build();
  corners_.reserve(corner_count * elements.size());
  for (const Element& element : elements) {
    for (int k = 0; k < corner_count; ++k) corners_.push_back(corner(element.index, k));
  }
  if (is_cloud) return;
  const std::vector<glm::uvec3> joined = welded(vertices_, triangles_);
  is_closed_ = edges_cancel(joined) && faces_outward(corners_);
  pieces_ = find_pieces(vertices_, joined);
  rim_ = rim_of(used_vertices(vertices_, joined));
}

}  // namespace kinescope
