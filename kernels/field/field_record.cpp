#include "kernels/field/field_record.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <numeric>

#include "kernels/collision/extent.hpp"

namespace kinescope::lanes {
namespace {

constexpr size_t most_loose_shapes = 16;

/// Cubes over all the places where some obstacles are felt.
class Grid {
 public:
  /// Finer cells list fewer obstacles in vain, but list each more often.
  Grid(std::span<const Extent> obstacles, double influence) : reach_(influence * (1 + 1e-4)) {
    glm::dvec3 high(-HUGE_VAL);
    for (const auto& [centre, half] : obstacles) {
      corner = glm::min(corner, centre - half - reach_);
      high = glm::max(high, centre + half + reach_);
    }
    const auto cells_in = [&](const glm::dvec3& size) {
      const glm::dvec3 along = size / side + 1.0;
      return along.x * along.y * along.z;
    };
    const double room = std::max<double>(1 << 19, 16 * obstacles.size());
    for (side = reach_ / 3;; side *= 1.25) {
      double listings = 0;
      for (const Extent& obstacle : obstacles) listings += cells_in(2.0 * (obstacle.half + reach_));
      if (listings <= room && cells_in(high - corner) <= room) break;
    }
    counts = glm::ivec3((high - corner) / side) + 1;
  }

  void for_each_cell(const Extent& obstacle, const auto& visit) const {
    const glm::dvec3 centre = (obstacle.centre - corner) / side;
    const glm::dvec3 half = obstacle.half / side;
    const double reach = reach_ / side;
    const glm::ivec3 low = glm::max(glm::ivec3(centre - half - reach), 0);
    const glm::ivec3 high = glm::min(glm::ivec3(centre + half + reach), counts - 1);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
          const glm::dvec3 gap =
              glm::max(glm::abs(glm::dvec3(x, y, z) + 0.5 - centre) - half - 0.5, 0.0);
          if (glm::dot(gap, gap) < reach * reach) visit((z * counts.y + y) * counts.x + x);
        }
      }
    }
  }

  glm::dvec3 corner{HUGE_VAL};
  double side = 1;
  glm::ivec3 counts{1};

 private:
  double reach_;
};

template <class Real>
void add_grid(const std::vector<Source<Real>>& sources, const std::vector<Extent>& extents,
              double influence, FieldRecord<Real>& record, TableStore& store) {
  const Grid grid(extents, influence);
  std::vector<int> starts(1 + grid.counts.x * grid.counts.y * grid.counts.z);
  for (const Extent& extent : extents)
    grid.for_each_cell(extent, [&](int cell) { ++starts[cell]; });
  // Each cell is filled from its end, which leaves that at its start.
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<Source<Real>> listed(starts.back());
  for (size_t i = extents.size(); i-- > 0;)
    grid.for_each_cell(extents[i], [&](int cell) { listed[--starts[cell]] = sources[i]; });
  record.cell_starts = store.copy_of(starts);
  record.sources = store.copy_of(listed);
  record.corner = triple_of<Real>(grid.corner);
  record.cells_a_metre = 1 / grid.side;
  record.cell_counts = {grid.counts.x, grid.counts.y, grid.counts.z};
}

template <class Real>
FieldRecord<Real> record_of(const Field& field, std::span<const Solid> solids, TableStore& store) {
  FieldRecord<Real> record{.gains = gains_of<Real>(field)};
  std::vector<Source<Real>> sources;
  std::vector<Extent> extents;

  std::ranges::fill(record.loose_thresholds, HUGE_VALF);
  for (const glm::dvec3& point : field.points ? *field.points : std::span<const glm::dvec3>()) {
    if (field.points->size() <= most_loose_points) {
      const double rounding = 1e-6 * std::pow(glm::length(point) + field.influence, 2);
      record.loose_thresholds[record.loose_point_count] =
          (glm::dot(point, point) - field.influence * field.influence) / 2 - rounding;
      record.loose_points[record.loose_point_count++] = triple_of<Real>(point);
    } else {
      sources.push_back({triple_of<Real>(point), -1});
      extents.push_back({point, {}});
    }
  }

  std::vector<ShapeRecord<Real>> shapes;
  for (const bool is_loose : {true, false}) {
    for (const Solid& solid : solids) {
      if (is_loose != (solids.size() <= most_loose_shapes || solid.form == Form::plane)) continue;
      if (is_loose) {
        ++record.loose_shape_count;
      } else {
        sources.push_back({{}, static_cast<int>(shapes.size())});
        extents.push_back(extent_of({&solid, 1}));
      }
      shapes.push_back(shape_record<Real>(solid, {}, 0, store));
    }
  }
  record.shapes = store.copy_of(shapes);
  if (!sources.empty()) add_grid(sources, extents, field.influence, record, store);
  return record;
}

}  // namespace

std::vector<std::byte> field_record(const Field& field, std::span<const Solid> solids,
                                    Precision precision, TableStore& store) {
  return record_bytes(precision,
                      [&]<class Real>(Real) { return record_of<Real>(field, solids, store); });
}

}  // namespace kinescope::lanes
