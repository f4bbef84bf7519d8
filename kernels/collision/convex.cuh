// Distances between convex shapes, by GJK (Gilbert, Johnson and Keerthi, 1988).

/// In the second shape's frame.
struct Contact {
  Real distance;
  Point normal;  ///< The way that the first should go.
  Point point;   ///< On the second. The first's is `distance` along the normal from it.
};

/// One of a mesh's triangles, or with none of those a primitive's core or a mesh's hull.
struct Convex {
  const Shape* shape;
  int triangle = -1;
};

/// From the few that its Rim lists for that direction.
inline Point furthest_corner(const Shape& mesh, const Point& way) {
  const Point size = magnitudes(way);
  const int axis = size.x >= most(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const auto [along, u, v] = rolled(way, axis);
  const int side = mesh.rim_side;
  const Real depth = fabs(along);  // Before version 16, clang's lambdas cannot capture a binding.
  const auto cell_of = [&](Real across) {
    const Real place = (across / depth + 1) * Real(0.5) * Real(side);
    return place > 0 ? int(least(place, Real(side - 1))) : 0;
  };
  const int* start =
      mesh.rim_starts + ((2 * axis + (along < 0 ? 1 : 0)) * side + cell_of(v)) * side + cell_of(u);
  Real reach = -far;
  Point furthest{};
  for (int i = start[0], end = start[1]; i < end; ++i) {
    const Point corner = widened(mesh.rim_corners[i]);
    if (dot(corner, way) > reach) furthest = corner;
    reach = most(dot(corner, way), reach);
  }
  return furthest;
}

/// Its furthest point in a direction.
inline Point support(const Convex& convex, const Point& way) {
  const Shape& shape = *convex.shape;
  if (convex.triangle >= 0) {
    const auto corner = [&](int k) { return widened(shape.corners[3 * convex.triangle + k]); };
    const auto further = [&](const Point& a, const Point& b) {
      return dot(a - b, way) > 0 ? a : b;
    };
    return scaled(shape.scale, further(corner(0), further(corner(1), corner(2))));
  }
  if (shape.kind == Kind::triangles) return scaled(shape.scale, furthest_corner(shape, way));
  const Point corner = with_signs(shape.half, way);
  if (shape.kind == Kind::box) return corner;
  const Real squared = way.x * way.x + way.y * way.y;
  const Real across = squared > tiny ? shape.half.x / sqrt(squared) : 0;
  return {across * way.x, across * way.y, corner.z};
}

/// A point of the first shape less one of the second.
struct Difference {
  Point gap;
  Point on_second;
};

/// Of those two points that are furthest along `normal` on the second, and against it on the first.
inline Difference facing(const Convex& a, const Pose& a_in_b, const Convex& b,
                         const Point& normal) {
  const Point on_second = support(b, normal);
  return {a_in_b * support(a, -turned_back(a_in_b, normal)) - on_second, on_second};
}

/// Up to three differences, and the point between them that is nearest the origin.
struct Simplex {
  Difference corners[3];
  int count = 0;
  Difference nearest;

  bool has(const Point& gap) const {
    for (int i = 0; i < count; ++i) {
      if (largest(magnitudes(corners[i].gap - gap)) == 0) return true;
    }
    return false;
  }

  /// Whether a corner on the origin's far side would close a tetrahedron around it.
  bool would_enclose(const Point& gap) const {
    const auto side = [&](int i, int j) { return dot(gap, cross(corners[i].gap, corners[j].gap)); };
    if (count < 3) return false;
    const Point sides{side(0, 1), side(1, 2), side(2, 0)};
    return largest(sides) < 0 || largest(-sides) < 0;
  }

  /// Keeps only the corners that the new nearest point needs.
  void add(const Difference& fresh) {
    Difference first = count > 0 ? corners[0] : fresh;
    Difference second = count > 1 ? corners[1] : first;
    Foot foot = count > 1 ? foot_on_triangle(fresh.gap, first.gap, second.gap)
                          : foot_on_segment(fresh.gap, first.gap);
    for (int i = 0; count == 3 && i < 2; ++i) {
      const Difference other = i == 0 ? corners[0] : corners[1];
      const Foot rival = foot_on_triangle(fresh.gap, other.gap, corners[2].gap);
      if (!(dot(rival.point, rival.point) < dot(foot.point, foot.point))) continue;
      foot = rival;
      first = other;
      second = corners[2];
    }
    nearest = {foot.point, scaled(foot.weights.x, fresh.on_second) +
                               scaled(foot.weights.y, first.on_second) +
                               scaled(foot.weights.z, second.on_second)};
    count = 0;
    const auto keep = [&](const Difference& corner, Real weight) {
      if (!(weight > 0)) return;
      corners[2] = corners[1];
      corners[1] = corners[0];
      corners[0] = corner;
      ++count;
    };
    keep(second, foot.weights.z);
    keep(first, foot.weights.y);
    keep(fresh, foot.weights.x);
  }
};

constexpr Real convex_tolerance = is_single ? 1e-6 : 1e-12;

/// Between the cores, starting from the unit vector `normal`. The distance is the width of a slab
/// that lies between them, so rounding or a lack of steps can only make it too small. It is not
/// above zero if they meet, and is `far` if it is `limit` or more.
FLATTENED __attribute__((noinline)) inline Contact core_contact(Convex a, const Pose& a_in_b,
                                                                Convex b, Point normal,
                                                                Real limit) {
  Contact contact{-far, normal, {}};
  Simplex simplex{};
  Real at_most = far;
  for (int step = 0; step < (is_single ? 32 : 64); ++step) {
    const Difference fresh = facing(a, a_in_b, b, normal);
    const Real slab = dot(fresh.gap, normal);
    if (slab >= limit) return {far, normal, {}};
    if (slab > contact.distance - convex_tolerance) contact = {slab, normal, {}};
    if (at_most - slab < convex_tolerance || simplex.has(fresh.gap)) break;
    if (contact.distance < 0 && simplex.would_enclose(fresh.gap)) break;
    simplex.add(fresh);
    at_most = length(simplex.nearest.gap);
    if (!(at_most > convex_tolerance)) break;
    normal = scaled(one / at_most, simplex.nearest.gap);
  }
  contact.point = simplex.nearest.on_second;
  return contact;
}

/// From between the cores to between the shapes.
inline Contact rounded(const Contact& contact, const Shape& a, const Shape& b) {
  return {contact.distance - a.radius - b.radius, contact.normal,
          contact.point + scaled(b.radius, contact.normal)};
}

/// The shortest move that parts two hulls. From the best of some likely ways out, it sets them just
/// apart, and takes the way between their nearest points, which is never longer.
__attribute__((noinline)) inline Contact way_out(const Shape& a, const Pose& a_in_b, const Shape& b,
                                                 Point hint) {
  const auto slab_along = [&](const Point& normal) {
    return dot(facing({&a}, a_in_b, {&b}, normal).gap, normal);
  };
  Contact best{slab_along(hint), hint, {}};
  const auto axis = [](int k) { return Point{Real(k == 0), Real(k == 1), Real(k == 2)}; };
  // Each frame's axes, and the normals to one of each, are all the ways out between two boxes.
  const int ways = a.kind == Kind::triangles ? 6 : 15;
  for (int k = 0; k < 2 * ways; ++k) {
    const int i = k / 2;
    const Point own = turned(a_in_b, axis(i % 3));
    const Point way = i < 3 ? axis(i) : i < 6 ? own : cross(own, axis(i / 3 - 2));
    if (dot(way, way) < Real(1e-6)) continue;
    const Point normal = scaled((k % 2 == 0 ? one : -one) / length(way), way);
    if (const Real slab = slab_along(normal); slab > best.distance) best = {slab, normal, {}};
  }
  constexpr Real apart = 1e-3;
  for (int step = 0; step < 24; ++step) {
    Pose parted = a_in_b;
    parted.origin = parted.origin + scaled(most(apart - best.distance, zero), best.normal);
    const Contact next = core_contact({&a}, parted, {&b}, best.normal, far);
    const Contact before = best;
    best.point = next.point;
    // Deep in a round shape each turn is slight, so it is doubled for as long as that gains.
    for (Real times = 1; times < 1000; times += times) {
      const Point way = before.normal + scaled(times, next.normal - before.normal);
      const Point normal = scaled(one / length(way), way);
      const Real slab = slab_along(normal);
      if (!(slab > best.distance)) break;
      best = {slab, normal, next.point};
    }
    if (best.distance < before.distance + convex_tolerance) break;
  }
  return rounded(best, a, b);
}
