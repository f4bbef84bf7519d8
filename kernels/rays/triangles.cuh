// Where rays meet triangles, on both devices. Embree's own test has cracks at vertices.

/// Looks along a ray, so that it is the origin of a plane. A vertex lands on the same point for
/// every triangle that has it, and the sign of each edge's test is exact or zero: so no ray slips
/// between triangles, as in Woop, Benthin and Wald's method.
class Crosshair {
 public:
  explicit Crosshair(const Ray& ray) {
    const auto& [x, y, z] = ray.direction;
    const bool is_level = fabs(x) > fabs(z);
    across_ = {is_level ? -y : 0, is_level ? x : -z, is_level ? 0 : y};
    up_ = cross(ray.direction, across_);
    middle_ = {-dot(ray.origin, across_), -dot(ray.origin, up_)};
  }

  /// In proportion to each corner's share in the point where the ray's line meets its plane.
  Point shares_of(const Facet& facet) const {
    const Spot a = spot_of(facet.a), b = spot_of(facet.b), c = spot_of(facet.c);
    return {side(b, c), side(c, a), side(a, b)};
  }

 private:
  struct Spot {
    float x, y;
  };

  Spot spot_of(const Point& p) const {
    const auto along = [&](const Point& axis, float start) {
      return fmaf(p.x, axis.x, fmaf(p.y, axis.y, fmaf(p.z, axis.z, start)));
    };
    return {along(across_, middle_.x), along(up_, middle_.y)};
  }

  /// Neither product may be fused with the subtraction.
  static float side(Spot a, Spot b) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(a.x, b.y) - __fmul_rn(a.y, b.x);
#else
    return a.x * b.y - a.y * b.x;
#endif
  }

  Point across_, up_;
  Spot middle_;
};

inline bool is_inside(const Point& shares) {
  return (least(least(shares.x, shares.y), shares.z) >= 0) != (largest(shares) <= 0);
}

/// Sets the hit's distance and shares, if the ray meets the triangle sooner.
inline bool stops_at(const Facet& facet, Point shares, const Ray& ray, float near_limit, Hit& hit) {
  if (!is_inside(shares)) return false;
  shares = scaled(1 / (shares.x + shares.y + shares.z), shares);
  const Point point = facet.a - ray.origin + scaled(shares.y, facet.b - facet.a) +
                      scaled(shares.z, facet.c - facet.a);
  const float distance = dot(point, ray.direction) / dot(ray.direction, ray.direction);
  if (!(distance >= near_limit && distance < hit.distance)) return false;
  hit = {distance, hit.instance, hit.element, shares.y, shares.z};
  return true;
}
