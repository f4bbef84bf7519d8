// The signed distance from a point to a shape. Points are in the shape's own frame.

/// The normal points out of the shape, and is the distance's gradient.
template <class N>
struct Surface {
  N distance;
  Triple<N> normal;
};

/// Of a box about the origin.
template <class N>
Surface<N> box_surface(const Triple<N>& p, const Point& half) {
  const Triple<N> beyond = magnitudes(p) - half;
  const Triple<N> outside = positive_parts(beyond);
  const N gap = length(outside);
  const N face = largest(beyond);

  const N per_gap = one / most(gap, tiny);
  const auto along = [&](const N& part, auto is_nearest_face) {
    return choose(gap > tiny, part * per_gap, choose(is_nearest_face, one, zero));
  };
  const Triple<N> normal{along(outside.x, beyond.x == face),
                         along(outside.y, (beyond.y == face) && (beyond.x < face)),
                         along(outside.z, most(beyond.x, beyond.y) < face)};
  return {gap + least(face, zero), with_signs(normal, p)};
}

template <class N>
Surface<N> primitive_surface(const Shape& shape, const Triple<N>& p) {
  if (shape.kind == Kind::plane) return {p.z, {zero, zero, one}};
  // A cylinder is a rectangle, spun.
  const bool is_round = shape.kind == Kind::cylinder;
  const N from_axis = is_round ? sqrt(p.x * p.x + p.y * p.y) : p.x;
  auto [distance, normal] =
      box_surface(Triple<N>{from_axis, is_round ? N(zero) : p.y, p.z}, shape.half);
  if (is_round) {
    const N outward = normal.x / most(from_axis, tiny);
    normal = {choose(from_axis > tiny, outward * p.x, normal.x), outward * p.y, normal.z};
  }
  return {distance - shape.radius, normal};
}

/// A hierarchy halves at each level, so this is more than any Mesh has.
constexpr int most_levels = 27;

/// Visits the elements of each leaf whose box, and every box above it, has a bound under `limit`,
/// the more promising first. A visit may lower the limit.
template <class Bound, class Visit>
void search(const Node* nodes, const Real& limit, Bound bound_of, Visit visit) {
  struct Entry {
    int node;
    Real bound;
  };
  const auto entry = [&](int i) {
    const Node node = nodes[i];
    return Entry{i, bound_of(widened(node.centre), widened(node.half))};
  };
  Entry waiting[most_levels];
  int count = 0;
  for (Entry next = entry(0);;) {
    if (next.bound < limit) {
      const int first = nodes[next.node].first;
      const int elements = nodes[next.node].count;
      if (elements == 0) {
        const Entry left = entry(first);
        const Entry right = entry(first + 1);
        next = left.bound < right.bound ? left : right;
        const Entry later = left.bound < right.bound ? right : left;
        if (later.bound < limit) waiting[count++] = later;
        continue;
      }
      for (int i = first; i < first + elements; ++i) visit(i);
    }
    if (count == 0) return;
    next = waiting[--count];
  }
}

/// 1 or -1 if a ray from the origin along x leaves or enters through a triangle, or else 0. Two
/// triangles do the same arithmetic on the edge that they share, so no ray slips between them.
inline int crossing(const Point& a, const Point& b, const Point& c) {
  const auto passes = [](const Point& from, const Point& to) {
    if ((from.z <= 0) == (to.z <= 0)) return 0;
    const Point low = from.z <= 0 ? from : to;
    const Point high = from.z <= 0 ? to : from;
    return low.y * high.z > low.z * high.y ? (from.z <= 0 ? 1 : -1) : 0;
  };
  const int way = passes(a, b) + passes(b, c) + passes(c, a);
  if (way == 0 || largest(Point{a.x, b.x, c.x}) < 0) return 0;
  const bool is_ahead =
      least(a.x, least(b.x, c.x)) > 0 || Real(way) * dot(cross(b - a, c - a), a) > 0;
  return is_ahead ? way : 0;
}

/// Whether a mesh's triangles wrap a point, as a ray along one axis finds. Pieces may overlap.
inline bool wraps(const Shape& mesh, const Point& point, int axis = 0) {
  const Point p = scaled(one / mesh.scale, point);
  const Node root = mesh.nodes[0];
  if (largest(magnitudes(p - widened(root.centre)) - widened(root.half)) > 0) return false;
  const auto corner = [&](int i) { return rolled(widened(mesh.corners[i]) - p, axis); };
  int windings = 0;
  search(
      mesh.nodes, tiny,
      [&](const Point& centre, const Point& half) {
        const Point way = rolled(centre - p, axis);
        return largest(Point{-way.x, fabs(way.y), fabs(way.z)} - rolled(half, axis));
      },
      [&](int i) { windings += crossing(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)); });
  return windings != 0;
}

/// From the nearest triangle or point, whichever side that is, if it is within `limit`.
__attribute__((noinline)) inline Surface<Real> nearest_element(const Shape& mesh, Point point,
                                                               Real limit) {
  const Point p = scaled(one / mesh.scale, point);
  const Real reach = least(most(limit, zero) / mesh.scale, far);
  Real squared = reach * reach;
  Point foot{};
  int nearest = -1;
  const auto corner = [&](int i) { return widened(mesh.corners[i]) - p; };
  search(
      mesh.nodes, squared,
      [&](const Point& centre, const Point& half) {
        const Point outside = positive_parts(magnitudes(p - centre) - half);
        return dot(outside, outside);
      },
      [&](int i) {
        const Point own =
            mesh.kind == Kind::points
                ? corner(i)
                : foot_on_triangle(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)).point;
        if (!(dot(own, own) < squared)) return;
        squared = dot(own, own);
        foot = own;
        nearest = i;
      });
  if (nearest < 0) return {far, {0, 0, 1}};
  const Real distance = sqrt(squared);
  return {distance * mesh.scale, squared > tiny ? scaled(-one / distance, foot) : Point{0, 0, 1}};
}

__attribute__((noinline)) inline Surface<Real> mesh_surface(const Shape& mesh, Point point,
                                                            Real limit) {
  const bool is_inside = mesh.is_closed != 0 && wraps(mesh, point);
  const auto [distance, normal] =
      nearest_element(mesh, point, is_inside ? far : limit + mesh.radius);
  return {(is_inside ? -distance : distance) - mesh.radius, is_inside ? -normal : normal};
}

/// A distance of `limit` or more may be given as `far`.
template <class N>
Surface<N> surface_of(const Shape& shape, const Triple<N>& p, const N& limit) {
  if (shape.kind > Kind::triangles) return primitive_surface(shape, p);
  const Node root = shape.nodes[0];
  const N to_box = box_surface(p - scaled(shape.scale, widened(root.centre)),
                               scaled(shape.scale, widened(root.half)))
                       .distance;
  Surface<N> surface{far, {zero, zero, one}};
  for_each_lane(to_box < limit + shape.radius, [&](int lane) {
    const auto [distance, normal] = mesh_surface(shape, lane_of(p, lane), lane_of(limit, lane));
    set_lane(surface.distance, lane, distance);
    set_lane(surface.normal, lane, normal);
  });
  return surface;
}
