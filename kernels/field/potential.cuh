// The potential field of Khatib (1986), at points and at a robot's joints.

using Field = FieldRecord<Real>;

/// Nearer than 0.1 mm, and inside a shape, it follows its tangent, and so stays finite.
template <class N>
Penalty<N> repulsion_at(const N& distance, const Gains<Real>& gains) {
  constexpr Real closest = 1e-4;
  const N inverse = one / most(distance, closest);
  const N excess = most(inverse - gains.inverse_influence, zero);
  const N slope = -gains.repulsion * excess * inverse * inverse;
  return {Real(0.5) * gains.repulsion * excess * excess + slope * least(distance - closest, zero),
          slope};
}

template <class N>
struct Potential {
  N value;
  Triple<N> gradient;

  static Potential of_goal(const Triple<N>& p, const Gains<Real>& gains) {
    const Triple<N> way = p - gains.goal;
    return {Real(0.5) * gains.attraction * dot(way, way), scaled(gains.attraction, way)};
  }

  void add_point(const Triple<N>& p, const Point& obstacle, const Gains<Real>& gains) {
    const Triple<N> way = p - obstacle;
    const N distance = length(way);
    const auto [more, slope] = repulsion_at(distance, gains);
    value = value + more;
    gradient = gradient + scaled(slope / most(distance, Real(1e-12)), way);
  }

  void add_shape(const Triple<N>& p, const Shape& shape, const Gains<Real>& gains) {
    const auto [distance, normal] = surface_of(shape, shape.inward * p, N(gains.influence));
    if (!any(distance < gains.influence)) return;
    const auto [more, slope] = repulsion_at(distance, gains);
    value = value + more;
    gradient = gradient + scaled(slope, turned_back(shape.inward, normal));
  }
};

inline void add_grid(const Field& field, const Points& p, const Mask& is_present,
                     Potential<Number>& potential) {
  const Points cell = scaled(field.cells_a_metre, p - field.corner);
  const auto [columns, rows, layers] = field.cell_counts;
  const Mask is_inside = largest(-cell) <= zero && cell.x < Real(columns) && cell.y < Real(rows) &&
                         cell.z < Real(layers);
  for_each_lane(is_inside && is_present, [&](int lane) {
    const Point own = lane_of(p, lane);
    const Point place = lane_of(cell, lane);
    const int* start = field.cell_starts +
                       (int(place.z) * field.cell_counts.y + int(place.y)) * field.cell_counts.x +
                       int(place.x);
    Potential<Real> sum{lane_of(potential.value, lane), lane_of(potential.gradient, lane)};
    for (int i = start[0], end = start[1]; i < end; ++i) {
      const Source<Real> source = field.sources[i];
      if (source.shape >= 0) {
        sum.add_shape(own, field.shapes[source.shape], field.gains);
      } else {
        sum.add_point(own, source.point, field.gains);
      }
    }
    set_lane(potential.value, lane, sum.value);
    set_lane(potential.gradient, lane, sum.gradient);
  });
}

/// Unrolled, each point takes three multiply-adds and a comparison.
inline unsigned near_loose_points(const Field& field, const Points& p) {
  const Number start = Real(-0.5) * dot(p, p);
  unsigned near = 0;
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int i = 0; i < most_loose_points; ++i) {
    if (i % 8 == 0 && i >= field.loose_point_count) break;
    const Point& o = field.loose_points[i];
    if (any(start + p.x * o.x + p.y * o.y + p.z * o.z > field.loose_thresholds[i])) near |= 1U << i;
  }
  return near;
}

/// Gives `potential` and `gradient`.
inline void find_potential(const Field& field, Work& work) {
  const Points p{work.input(0), work.input(1), work.input(2)};
  auto potential = Potential<Number>::of_goal(p, field.gains);
  for_each_bit(near_loose_points(field, p),
               [&](int i) { potential.add_point(p, field.loose_points[i], field.gains); });
  for (int i = 0; i < field.loose_shape_count; ++i)
    potential.add_shape(p, field.shapes[i], field.gains);
  if (field.cell_starts != nullptr) add_grid(field, p, work.is_present(), potential);
  work.give(0, potential.value);
  work.give(1, potential.gradient);
}

/// The goal pulls on the tool, and the obstacles push on each ball. Gives `potential` and
/// `gradient`.
inline void find_joint_field(const World& world, Work& work) {
  work.place();
  const Site site{world, work};
  sum_penalties(site, work, world.gains.influence,
                [&](const Number& gap) { return repulsion_at(gap, world.gains); });
  const Points tool = site.pose_of(world.tool_body) * world.tool;
  const auto [value, gradient] = Potential<Number>::of_goal(tool, world.gains);
  Wrench pull;
  pull.add(gradient, tool);
  add_joint_forces(site, work, 1, pull, Real(world.tool_body), zero);
  work.give(0, work.given(0) + value);
}
