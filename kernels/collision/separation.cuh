// The distance between any two true shapes.

/// How much of the answer is needed.
enum class Want {
  any,       ///< Some distance under the limit, if there is one.
  distance,  ///< The least, or if they overlap any that is not above zero.
  depth,     ///< The least, or if they overlap the way out.
  bound,     ///< As `distance`, but a lower bound will do unless it is very small.
  hulls,     ///< Only that of the hulls.
};

/// Whether a distance that is under the limit ends the search.
inline bool suffices_for(Want want, Real distance) {
  return want == Want::any || want == Want::hulls || (want != Want::depth && distance <= 0);
}

constexpr Contact no_contact{far, {0, 0, 1}, {0, 0, 0}};

inline bool is_ball(const Shape& shape) {
  return shape.kind == Kind::box && largest(shape.half) == 0;
}

inline Contact ball_contact(const Point& centre, Real radius, const Shape& shape, Real limit) {
  const auto [distance, normal] = surface_of(shape, centre, limit + radius);
  return {distance - radius, normal, centre - scaled(distance, normal)};
}

inline Contact cloud_contact(const Shape& cloud, const Pose& cloud_in_b, const Shape& b, Real limit,
                             Want want) {
  Contact best = no_contact;
  const auto place = [&](const Point& p) { return cloud_in_b * scaled(cloud.scale, p); };
  search(
      cloud.nodes, limit,
      [&](const Point& centre, const Point& half) {
        return ball_contact(place(centre), cloud.scale * length(half) + cloud.radius, b, limit)
            .distance;
      },
      [&](int i) {
        const Contact own = ball_contact(place(widened(cloud.corners[i])), cloud.radius, b, limit);
        if (!(own.distance < limit)) return;
        best = own;
        const bool suffices = suffices_for(want, own.distance);
        limit = suffices ? -far : own.distance;
      });
  return best;
}

/// A node of a mesh at its scale, or all of a primitive.
struct Cell {
  Point centre, half;
  int first;
  bool is_leaf;
};

inline Cell cell_of(const Shape& shape, int i) {
  if (shape.kind != Kind::triangles)
    return {{}, shape.half + Point{shape.radius, shape.radius, shape.radius}, -1, true};
  const Node node = shape.nodes[i];
  return {scaled(shape.scale, widened(node.centre)), scaled(shape.scale, widened(node.half)),
          node.first, node.count > 0};
}

inline Point likely_normal(const Cell& a, const Pose& a_in_b, const Cell& b) {
  return box_surface(a_in_b * a.centre - b.centre, b.half).normal;
}

/// The width of a slab between two cells, whose direction is found in the second's frame.
inline Real slab_between(const Cell& a, const Pose& a_in_b, const Cell& b) {
  const Point way = a_in_b * a.centre - b.centre;
  const Point extent{dot(magnitudes(a_in_b.x), a.half), dot(magnitudes(a_in_b.y), a.half),
                     dot(magnitudes(a_in_b.z), a.half)};
  const Point beyond = magnitudes(way) - b.half - extent;
  const Point normal = positive_parts(beyond);
  if (!(dot(normal, normal) > tiny)) return least(largest(beyond), zero);
  return (dot(normal, magnitudes(way) - b.half) -
          dot(a.half, magnitudes(turned_back(a_in_b, with_signs(normal, way))))) /
         length(normal);
}

/// From a mesh. It descends both hierarchies, always through the larger cell, and stops at the
/// first overlap.
inline Contact surface_contact(const Shape& a, const Pose& a_in_b, const Shape& b, Real limit,
                               Want want) {
  struct Entry {
    int a, b;
    Real bound;
  };
  const Pose b_in_a = inverse(a_in_b);
  const auto entry = [&](int i, int j) {
    const Cell first = cell_of(a, i);
    const Cell second = cell_of(b, j);
    Real bound = 0;
    if (b.kind == Kind::triangles) {
      bound = slab_between(first, a_in_b, second);
    } else {
      // A convex shape's distance is never under its tangent.
      const auto [distance, normal] = primitive_surface(b, a_in_b * first.centre);
      bound = distance - dot(first.half, magnitudes(turned_back(a_in_b, normal)));
    }
    return Entry{i, j, bound < limit ? most(bound, slab_between(second, b_in_a, first)) : bound};
  };

  Contact best = no_contact;
  Real passed_over = far;
  Entry waiting[2 * most_levels];
  int count = 0;
  for (waiting[count++] = entry(0, 0); count > 0;) {
    const Entry next = waiting[--count];
    if (!(next.bound < limit)) continue;
    // To rule out every nearer triangle takes far longer than to rule out those much nearer.
    if (want == Want::bound && best.distance < far &&
        next.bound > most(Real(0.6) * limit, Real(5e-4))) {
      passed_over = least(passed_over, next.bound);
      continue;
    }
    const Cell first = cell_of(a, next.a);
    const Cell second = cell_of(b, next.b);
    if (first.is_leaf && second.is_leaf) {
      // What parts the best two so far is the likeliest way to rule these out in one step.
      const Point start = best.distance < far ? best.normal : likely_normal(first, a_in_b, second);
      const Contact own = rounded(core_contact({&a, first.first}, a_in_b, {&b, second.first}, start,
                                               limit + a.radius + b.radius),
                                  a, b);
      if (!(own.distance < limit)) continue;
      best = own;
      limit = own.distance;
      if (want == Want::any || limit <= 0) break;
      continue;
    }
    const bool splits_first =
        second.is_leaf ||
        (!first.is_leaf && dot(first.half, first.half) > dot(second.half, second.half));
    const auto child = [&](int k) {
      return entry(splits_first ? first.first + k : next.a,
                   splits_first ? next.b : second.first + k);
    };
    const Entry left = child(0);
    const Entry right = child(1);
    waiting[count++] = left.bound < right.bound ? right : left;
    waiting[count++] = left.bound < right.bound ? left : right;
  }
  best.distance = least(best.distance, passed_over);
  return best;
}

/// For surfaces that do not meet: whether a piece of one is inside the other.
inline bool lies_inside(const Shape& inner, const Pose& inner_in_outer, const Shape& outer) {
  if (outer.is_closed == 0) return false;
  const bool is_mesh = inner.kind == Kind::triangles;
  for (int i = 0; i < (is_mesh ? inner.piece_count : 1); ++i) {
    const Point piece = is_mesh ? scaled(inner.scale, widened(inner.pieces[i])) : Point{};
    if (wraps(outer, inner_in_outer * piece)) return true;
  }
  return false;
}

inline bool lies_on(const Shape& shape, const Point& point) {
  constexpr Real slack = is_single ? 2e-6 : 1e-10;
  return shape.kind != Kind::triangles || nearest_element(shape, point, slack).distance < slack;
}

/// Hulls are much quicker to measure, and most links are nearly convex. They settle it if they are
/// far enough apart, or if their nearest points are on the shapes themselves.
inline bool hulls_settle(const Shape& a, const Pose& a_in_b, const Shape& b, Real limit, Want want,
                         Contact& contact) {
  const Point start = likely_normal(cell_of(a, 0), a_in_b, cell_of(b, 0));
  contact = rounded(core_contact({&a}, a_in_b, {&b}, start, limit + a.radius + b.radius), a, b);
  if (a.kind != Kind::triangles || !(contact.distance < limit)) return true;
  if (want == Want::hulls || (want == Want::bound && contact.distance > Real(0.002))) return true;
  return contact.distance > 0 && lies_on(b, contact.point) &&
         lies_on(a, inverse(a_in_b) * (contact.point + scaled(contact.distance, contact.normal)));
}

/// The first is a ball, or of no later kind than the second.
inline Contact ordered_contact(const Shape& a, const Pose& a_in_b, const Shape& b, Real limit,
                               Want want) {
  if (is_ball(a)) return ball_contact(a_in_b.origin, a.radius, b, limit);
  if (a.kind == Kind::points) return cloud_contact(a, a_in_b, b, limit, want);
  if (b.kind == Kind::plane) {
    const Point lowest = a_in_b * support({&a}, -a_in_b.z);
    return {lowest.z - a.radius, {0, 0, 1}, {lowest.x, lowest.y, 0}};
  }
  limit = most(limit, tiny);
  Contact contact = no_contact;
  if (!hulls_settle(a, a_in_b, b, limit, want, contact)) {
    const bool hulls_meet = contact.distance <= 0;
    contact = surface_contact(a, a_in_b, b, limit, want);
    const bool suffices = contact.distance <= 0 || (want == Want::any && contact.distance < limit);
    if (hulls_meet && !suffices &&
        (lies_inside(a, a_in_b, b) || lies_inside(b, inverse(a_in_b), a)))
      contact.distance = 0;
  }
  if (want != Want::depth || contact.distance > 0) return contact;
  return way_out(a, a_in_b, b, likely_normal(cell_of(a, 0), a_in_b, cell_of(b, 0)));
}

inline Contact moved(const Pose& pose, const Contact& contact) {
  return {contact.distance, turned(pose, contact.normal), pose * contact.point};
}

/// The shapes that a body carries, and where it is.
struct Cargo {
  const Shape* first;
  const Shape* end;
  Pose pose;
};

/// In the world. A distance of `limit` or more is given as `far`.
FLATTENED __attribute__((noinline)) inline Contact separation(const Cargo& a, const Cargo& b,
                                                              Real limit, Want want) {
  Contact best = no_contact;
  for (const Shape* own = a.first; own != a.end; ++own) {
    const Pose own_pose = a.pose * inverse(own->inward);
    for (const Shape* other = b.first; other != b.end; ++other) {
      const Pose other_pose = b.pose * inverse(other->inward);
      const bool swaps = !is_ball(*own) && (is_ball(*other) || other->kind < own->kind);
      const Pose& frame = swaps ? own_pose : other_pose;
      const Contact found =
          ordered_contact(swaps ? *other : *own, inverse(frame) * (swaps ? other_pose : own_pose),
                          swaps ? *own : *other, limit, want);
      if (!(found.distance < limit)) continue;
      best = moved(frame, found);
      if (swaps)
        best = {best.distance, -best.normal, best.point + scaled(best.distance, best.normal)};
      limit = best.distance;
      if (suffices_for(want, limit)) return best;
    }
  }
  return best;
}
