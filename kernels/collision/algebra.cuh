// Points and frames. Either side of an operation may be lanes or a single number.

using Point = Triple<Real>;
using Pose = Frame<Real>;
using Shape = ShapeRecord<Real>;

template <class A, class B>
using Either = decltype(A() + B());

template <class A, class B>
Triple<Either<A, B>> operator+(const Triple<A>& a, const Triple<B>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class A, class B>
Triple<Either<A, B>> operator-(const Triple<A>& a, const Triple<B>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class N>
Triple<N> operator-(const Triple<N>& a) {
  return {-a.x, -a.y, -a.z};
}

template <class A, class B>
Triple<Either<A, B>> scaled(const A& by, const Triple<B>& a) {
  return {by * a.x, by * a.y, by * a.z};
}

template <class A, class B>
Either<A, B> dot(const Triple<A>& a, const Triple<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class A, class B>
Triple<Either<A, B>> cross(const Triple<A>& a, const Triple<B>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class N>
N length(const Triple<N>& a) {
  return sqrt(dot(a, a));
}

template <class N>
Triple<N> magnitudes(const Triple<N>& a) {
  return {fabs(a.x), fabs(a.y), fabs(a.z)};
}

template <class N>
Triple<N> positive_parts(const Triple<N>& a) {
  return {most(a.x, zero), most(a.y, zero), most(a.z, zero)};
}

template <class N>
N largest(const Triple<N>& a) {
  return most(a.x, most(a.y, a.z));
}

template <class N>
Triple<N> with_signs(const Triple<N>& a, const Triple<N>& of) {
  return {copysign(a.x, of.x), copysign(a.y, of.y), copysign(a.z, of.z)};
}

template <class N>
Point lane_of(const Triple<N>& a, int lane) {
  return {lane_of(a.x, lane), lane_of(a.y, lane), lane_of(a.z, lane)};
}

template <class N>
void set_lane(Triple<N>& a, int lane, const Point& value) {
  set_lane(a.x, lane, value.x);
  set_lane(a.y, lane, value.y);
  set_lane(a.z, lane, value.z);
}

inline Point widened(const Triple<float>& a) { return {a.x, a.y, a.z}; }

/// With that axis first.
inline Point rolled(const Point& a, int axis) {
  return axis == 0 ? a : axis == 1 ? Point{a.y, a.z, a.x} : Point{a.z, a.x, a.y};
}

/// A direction of the inner frame, in the outer.
template <class A, class B>
Triple<Either<A, B>> turned(const Frame<A>& frame, const Triple<B>& a) {
  return {dot(frame.x, a), dot(frame.y, a), dot(frame.z, a)};
}

template <class A, class B>
Triple<Either<A, B>> turned_back(const Frame<A>& frame, const Triple<B>& a) {
  return scaled(a.x, frame.x) + scaled(a.y, frame.y) + scaled(a.z, frame.z);
}

template <class A, class B>
Triple<Either<A, B>> operator*(const Frame<A>& frame, const Triple<B>& a) {
  // In this order each row is three multiply-adds.
  const auto row = [&](const Triple<A>& axis, const A& origin) {
    return origin + axis.x * a.x + axis.y * a.y + axis.z * a.z;
  };
  return {row(frame.x, frame.origin.x), row(frame.y, frame.origin.y), row(frame.z, frame.origin.z)};
}

template <class A, class B>
Frame<Either<A, B>> operator*(const Frame<A>& outer, const Frame<B>& inner) {
  return {turned_back(inner, outer.x), turned_back(inner, outer.y), turned_back(inner, outer.z),
          outer * inner.origin};
}

template <class N>
Frame<N> inverse(const Frame<N>& frame) {
  const auto& [x, y, z, origin] = frame;
  return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, -turned_back(frame, origin)};
}

/// Of a segment or a triangle, the point that is nearest the origin, and each corner's share in it.
struct Foot {
  Point point;
  Point weights;
};

inline Foot foot_on_segment(const Point& a, const Point& b) {
  const Point edge = b - a;
  const Real per_length = one / most(dot(edge, edge), tiny);
  const Real share = -dot(a, edge) * per_length;
  if (share <= 0) return {a, {1, 0, 0}};
  if (share >= 1) return {b, {0, 1, 0}};
  // A second pass makes a short answer square to a long edge, as a separating axis must be.
  const Point rough = a + scaled(share, edge);
  return {rough - scaled(dot(rough, edge) * per_length, edge), {1 - share, share, 0}};
}

inline Foot foot_on_triangle(const Point& a, const Point& b, const Point& c) {
  const Point normal = cross(b - a, c - a);
  const Point weights{dot(cross(b, c - b), normal), dot(cross(c, a - c), normal),
                      dot(cross(a, b - a), normal)};
  if (weights.x > 0 && weights.y > 0 && weights.z > 0 && dot(normal, normal) > tiny) {
    return {scaled(dot(a, normal) / dot(normal, normal), normal),
            scaled(one / (weights.x + weights.y + weights.z), weights)};
  }
  Foot best = foot_on_segment(a, b);
  const auto is_nearer = [&](const Foot& foot) {
    return dot(foot.point, foot.point) < dot(best.point, best.point);
  };
  if (const Foot foot = foot_on_segment(a, c); is_nearer(foot))
    best = {foot.point, {foot.weights.x, 0, foot.weights.y}};
  if (const Foot foot = foot_on_segment(b, c); is_nearer(foot))
    best = {foot.point, {0, foot.weights.x, foot.weights.y}};
  return best;
}
