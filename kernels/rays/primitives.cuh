// Where rays meet true boxes, cylinders, capsules, spheres and planes, each in its own frame.

inline Ray seen_from(const Instance& instance, const Ray& ray) {
  return {instance.inward * ray.origin, turned(instance.inward, ray.direction)};
}

/// Finite, so that no product with it is NaN.
inline float reciprocal(float x) { return 1 / copysign(most(fabs(x), 1e-20F), x); }

/// The stretch of a ray's line that is inside something convex.
struct Passage {
  float entry = far, exit = -far;

  bool is_empty() const { return entry > exit; }
};

inline Passage operator&(const Passage& a, const Passage& b) {
  return {most(a.entry, b.entry), least(a.exit, b.exit)};
}

inline Passage operator|(const Passage& a, const Passage& b) {
  return a.is_empty()   ? b
         : b.is_empty() ? a
                        : Passage{least(a.entry, b.entry), most(a.exit, b.exit)};
}

inline Passage through_slab(float origin, float direction, float half) {
  const float per_step = reciprocal(direction), ahead = copysign(half, per_step);
  return {(-ahead - origin) * per_step, (ahead - origin) * per_step};
}

/// From the line's nearest point, which keeps its digits for a small ball that is far away.
inline Passage through_ball(const Point& origin, const Point& direction, float radius) {
  const float per_square = 1 / most(dot(direction, direction), tiny);
  const float middle = -dot(origin, direction) * per_square;
  const Point nearest = origin + scaled(middle, direction);
  const float room = radius * radius - dot(nearest, nearest);
  if (!(room > 0)) return {};
  const float half = sqrt(room * per_square);
  return {middle - half, middle + half};
}

inline Passage through_primitive(const Instance& shape, const Ray& ray) {
  const auto& [from, along] = ray;
  if (shape.kind == Kind::plane) return through_slab(from.z, along.z, 0);
  const Passage between_ends = through_slab(from.z, along.z, shape.half.z);
  if (shape.kind == Kind::box && shape.radius == 0) {
    return between_ends & through_slab(from.x, along.x, shape.half.x) &
           through_slab(from.y, along.y, shape.half.y);
  }
  if (shape.kind == Kind::box && shape.half.z == 0) return through_ball(from, along, shape.radius);
  const Passage tube = between_ends & through_ball({from.x, from.y, 0}, {along.x, along.y, 0},
                                                   shape.half.x + shape.radius);
  if (shape.kind == Kind::cylinder) return tube;
  const Point end{0, 0, shape.half.z};
  return tube | through_ball(from - end, along, shape.radius) |
         through_ball(from + end, along, shape.radius);
}

/// Shortens `reach` to where the passage crosses a surface, from either side, if that is sooner.
inline bool stops_at(const Passage& passage, float near_limit, float& reach) {
  const float distance = passage.entry >= near_limit ? passage.entry : passage.exit;
  if (passage.is_empty() || distance < near_limit || distance >= reach) return false;
  reach = distance;
  return true;
}

/// At a point of its surface. It has any length.
inline Point primitive_normal(const Instance& shape, const Point& point) {
  const Point beyond = magnitudes(point) - shape.half;
  if (shape.kind == Kind::plane) return {0, 0, 1};
  if (shape.radius > 0) return with_signs(positive_parts(beyond), point);
  if (shape.kind == Kind::box) {
    return beyond.x == largest(beyond) ? Point{1, 0, 0}
           : beyond.y >= beyond.z      ? Point{0, 1, 0}
                                       : Point{0, 0, 1};
  }
  const Point outwards{point.x, point.y, 0};
  return length(outwards) - shape.half.x > beyond.z ? outwards : Point{0, 0, 1};
}
