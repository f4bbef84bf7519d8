// The rays of a camera's pixel and of a lidar's sample, and what they make of their hits. Each is
// asked for `passes` directions in turn, takes each one's hit, and then stores its outputs.

inline Point unit(const Point& a) { return scaled(1 / sqrt(most(dot(a, a), tiny)), a); }

/// In the world, with any length, and to either side.
inline Point true_normal(const Instance& instance, const Ray& ray, const Hit& hit) {
  if (instance.kind == Kind::triangles) {
    const Triple<unsigned> corners = instance.triangles[hit.element];
    const Point a = instance.positions[corners.x];
    return turned_back(instance.inward,
                       cross(instance.positions[corners.y] - a, instance.positions[corners.z] - a));
  }
  const Point point = instance.inward * (ray.origin + scaled(hit.distance, ray.direction));
  return turned_back(instance.inward, instance.kind == Kind::points
                                          ? point - instance.positions[hit.element]
                                          : primitive_normal(instance, point));
}

/// sRGB, for which squaring stands here, as it does in the 3D view.
inline Point painted(const PaintRecord& paint, float u, float v) {
  Point colour = paint.colour;
  if (paint.texels != nullptr) {
    const auto wrapped = [](float x, int size) {
      return int(least(most(x - floorf(x), 0) * size, size - 1));
    };
    const unsigned texel =
        paint.texels[wrapped(v, paint.height) * paint.width + wrapped(u, paint.width)];
    colour = scaled(1 / 255.0F, Point{colour.x * (texel & 255), colour.y * (texel >> 8 & 255),
                                      colour.z * (texel >> 16 & 255)});
  }
  return {colour.x * colour.x, colour.y * colour.y, colour.z * colour.z};
}

/// Matt surfaces under a sky, a sun that casts no shadows, and a lamp at the camera.
inline Point light_along(const SceneryRecord& scenery, const Ray& ray, const Hit& hit) {
  const Point ahead = unit(ray.direction);
  if (hit.instance < 0) return scaled(1 + 0.6F * ahead.z, Point{0.10F, 0.125F, 0.17F});
  const Instance& instance = scenery.instances[hit.instance];
  Point normal, albedo;
  if (instance.looks != nullptr) {
    const Triple<unsigned> corners = instance.triangles[hit.element];
    const VertexLook &a = instance.looks[corners.x], &b = instance.looks[corners.y],
                     &c = instance.looks[corners.z];
    const float w = 1 - hit.u - hit.v;
    normal = turned_back(instance.inward,
                         scaled(w, a.normal) + scaled(hit.u, b.normal) + scaled(hit.v, c.normal));
    albedo = painted(scenery.paints[instance.first_paint + instance.paint_numbers[hit.element]],
                     w * a.u + hit.u * b.u + hit.v * c.u, w * a.v + hit.u * b.v + hit.v * c.v);
  } else {
    normal = true_normal(instance, ray, hit);
    albedo = painted(scenery.paints[instance.first_paint], 0, 0);
  }
  normal = unit(dot(normal, ahead) > 0 ? -normal : normal);
  const float sun = most(dot(normal, Point{-0.24F, -0.42F, 0.875F}), 0);
  return scaled(0.17F + 0.07F * normal.z + 0.5F * sun - 0.26F * dot(normal, ahead),
                Point{most(albedo.x, 0.015F), most(albedo.y, 0.015F), most(albedo.z, 0.015F)});
}

/// Its outputs are colour, depth and labels. The last two are always those of its very middle.
struct CameraPixel {
  int column, row;
  Point light{};
  float depth = 0, label = 0;

  static int passes(const ShotRecord& shot) { return shot.side * shot.side | 1; }

  /// Its x is 1, so that distances along it are depths.
  Point direction(const ShotRecord& shot, int pass) const {
    float across = 0.5F, down = 0.5F;
    if (shot.side > 1 && pass < shot.side * shot.side) {
      const int sample_row = pass / shot.side;
      across = (pass % shot.side + 0.5F) / shot.side;
      down = (sample_row + 0.5F) / shot.side;
    }
    return turned(shot.pose, Point{1, (0.5F * shot.width - column - across) * shot.pitch,
                                   (0.5F * shot.height - row - down) * shot.pitch});
  }

  void take(const ShotRecord& shot, int pass, const Ray& ray, const Hit& hit) {
    const int samples = shot.side * shot.side;
    if (pass < samples) light = light + light_along(shot.scenery, ray, hit);
    if (hit.instance < 0 || pass != (samples % 2 == 1 ? samples / 2 : samples)) return;
    depth = hit.distance;
    label = shot.scenery.instances[hit.instance].label;
  }

  void store(const ShotRecord& shot, void* const* outputs) const {
    const float share = 1.0F / (shot.side * shot.side);
    const auto level = [&](float sum) {
      return unsigned(rintf(255 * sqrt(least(sum * share, 1))));
    };
    const int index = row * shot.width + column;
    static_cast<unsigned*>(outputs[0])[index] =
        level(light.x) | level(light.y) << 8 | level(light.z) << 16 | 255U << 24;
    static_cast<float*>(outputs[1])[index] = depth;
    static_cast<float*>(outputs[2])[index] = label;
  }
};

/// Its outputs are returns and labels. Intensity is the cosine of the angle of incidence.
struct LidarSample {
  int column, row;
  struct alignas(8) {
    float range, intensity;
  } found{};
  float label = 0;

  static int passes(const ShotRecord& /*shot*/) { return 1; }

  /// Of unit length. A beam's samples are the middles of equal parts of its square.
  Point direction(const ShotRecord& shot, int /*pass*/) const {
    const bool is_thin = shot.side == 1;
    const Turn azimuth = turn_of(shot.sweep.azimuth(is_thin ? column : column / shot.side));
    const Turn elevation = turn_of(shot.sweep.elevation(is_thin ? row : row / shot.side));
    const Point axis{elevation.cosine * azimuth.cosine, elevation.cosine * azimuth.sine,
                     elevation.sine};
    if (is_thin) return turned(shot.pose, axis);
    const Point left{-azimuth.sine, azimuth.cosine, 0};
    const auto offset = [&](int place) {
      return (place % shot.side - 0.5F * (shot.side - 1)) * shot.pitch;
    };
    return turned(shot.pose, unit(axis + scaled(offset(column), left) +
                                  scaled(offset(row), cross(axis, left))));
  }

  void take(const ShotRecord& shot, int /*pass*/, const Ray& ray, const Hit& hit) {
    if (hit.instance < 0) return;
    const Instance& instance = shot.scenery.instances[hit.instance];
    const float cosine = fabs(dot(unit(true_normal(instance, ray, hit)), ray.direction));
    found = {hit.distance, least(most(cosine, least_intensity), 1)};
    label = instance.label;
  }

  void store(const ShotRecord& shot, void* const* outputs) const {
    const int index = row * shot.width + column;
    static_cast<decltype(found)*>(outputs[0])[index] = found;
    static_cast<float*>(outputs[1])[index] = label;
  }
};
