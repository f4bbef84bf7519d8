// From coarse to fine through a posed robot: each part's bound, then its balls. A query says how
// near a pair must be to matter, and what to do with those that are.

/// A ball that is near the pair's other, in the frame of that one's body or shape.
struct Approach {
  Number gap;
  Points normal, centre;
  int ball, other_ball;
};

/// Negative if a way is shorter than a reach, which may itself be negative.
inline Number surplus(const Points& way, const Number& reach) {
  return -reach * fabs(reach) + way.x * way.x + way.y * way.y + way.z * way.z;
}

// Each stage tests up to 32 candidates before it visits any. A GPU's threads then each visit their
// own at once, where they would otherwise take turns.
template <class Visit>
void for_each_bit(unsigned bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

/// Visits those of a part's balls whose `surplus_of` is negative, until `limit` is `-far`.
template <class SurplusOf, class Visit>
void for_each_near_ball(const Site& site, const Part& part, const Number& limit,
                        SurplusOf surplus_of, Visit visit) {
  for (int first = part.first_ball; first < part.end_ball; first += 32) {
    const Ball* balls = site.world.balls + first;
    unsigned near = 0;
    for (int i = part.end_ball - first < 32 ? part.end_ball - first : 32; i-- > 0;)
      near = shifted_in_sign(near, surplus_of(Ball(balls[i])));
    for (; near != 0 && any(limit > -far); near &= near - 1)
      visit(first + lowest_bit(near), Ball(balls[lowest_bit(near)]));
  }
}

template <class Visit>
void meet_part(const Site& site, const Part& part, const Frame<Number>& pose, const Part& other,
               const Number& limit, Visit visit) {
  const auto near_to = [&](const Points& centre, Real radius) {
    return [centre, reach = limit + radius](const Ball& ball) {
      return surplus(centre - ball.centre, reach + ball.radius);
    };
  };
  const Frame<Number> other_pose = site.pose_of(other.body);
  const Points bound = turned_back(pose, other_pose * other.bound.centre - pose.origin);
  for_each_near_ball(
      site, part, limit, near_to(bound, other.bound.radius), [&](int i, const Ball& ball) {
        const Points centre = turned_back(other_pose, pose * ball.centre - other_pose.origin);
        for_each_near_ball(site, other, limit, near_to(centre, ball.radius),
                           [&](int j, const Ball& target) {
                             const Points way = centre - target.centre;
                             const Number apart = length(way);
                             visit(Approach{apart - ball.radius - target.radius,
                                            scaled(one / most(apart, tiny), way), centre, i, j});
                           });
      });
}

/// Negative if a point is within reach of a box about the origin, or inside it.
inline Number box_surplus(const Points& point, const Point& half, const Number& reach) {
  return surplus(positive_parts(magnitudes(point) - half), most(reach, Real(1e-6)));
}

template <class Measure, class Visit>
void meet_obstacle(const Site& site, const Part& part, const Shape& shape,
                   const Frame<Number>& relative, Measure measure, const Number& limit,
                   Visit visit) {
  const Point half =
      shape.kind == Kind::box || shape.kind == Kind::cylinder ? shape.half : Point{far, far, far};
  const auto near_box = [&, reach = limit + shape.radius](const Ball& ball) {
    return box_surplus(relative * ball.centre, half, reach + ball.radius);
  };
  for_each_near_ball(site, part, limit, near_box, [&](int i, const Ball& ball) {
    const Points centre = relative * ball.centre;
    const auto [distance, normal] = measure(centre, limit + ball.radius);
    const Number gap = distance - ball.radius;
    if (any(gap < limit)) visit(Approach{gap, normal, centre, i, -1});
  });
}

template <class LimitOf, class Look>
void sweep_parts(const Site& site, int index, LimitOf limit_of, Look look) {
  const World& world = site.world;
  const Part part = world.parts[index];
  const Frame<Number> pose = site.pose_of(part.body);
  const Points centre = pose * part.bound.centre;
  for (int word = 0; word < world.part_words; ++word) {
    unsigned near = 0;
    for_each_bit(world.part_checks[index * world.part_words + word], [&](int bit) {
      const Part other = world.parts[32 * word + bit];
      const Points way = centre - site.pose_of(other.body) * other.bound.centre;
      const Number reach =
          limit_of(Pair{index, 32 * word + bit}) + (part.bound.radius + other.bound.radius);
      if (any(surplus(way, reach) < zero)) near |= 1U << bit;
    });
    for_each_bit(near, [&](int bit) {
      look(Pair{index, 32 * word + bit}, [&](const Number& limit, auto visit) {
        meet_part(site, part, pose, Part(world.parts[32 * word + bit]), limit, visit);
      });
    });
  }
}

/// A bit for each of up to 32 boxes that is within reach. They are in order of their distance from
/// the robot's base, so the first that is past `horizon` ends the search, which `goes_on` then
/// says.
inline unsigned near_boxes(const BoxRecord<Real>* boxes, const Points& centre, const Number& reach,
                           const Number& horizon, bool& goes_on) {
  unsigned near = 0;
  for (int first = 0; first < 32; first += box_group) {
    goes_on = any(BoxRecord<Real>(boxes[first]).remoteness < horizon);
    if (!goes_on) break;
    unsigned group = 0;
    for (int k = box_group; k-- > 0;) {
      const BoxRecord<Real> box = boxes[first + k];
      group = shifted_in_sign(group, box_surplus(box.inward * centre, box.half, reach));
    }
    near |= group << first;
  }
  return near;
}

/// With no meshes there is no call, across which a GPU would have to save its registers.
template <bool HasMeshes, class LimitOf, class Look>
void sweep_obstacles(const Site& site, const Cluster& cluster, LimitOf limit_of, Look look) {
  const World& world = site.world;
  const Frame<Number> pose = site.pose_of(cluster.body);
  const Points centre = pose * cluster.bound.centre;
  const Number from_base = length(centre - world.base);
  bool goes_on = true;
  for (int word = 0; word < world.obstacle_words && goes_on; ++word) {
    const Number reach = most(
        limit_of(Pair{cluster.furthest_part, world.part_count}) + cluster.bound.radius, Real(1e-6));
    const unsigned near =
        near_boxes(world.boxes + 32 * word, centre, reach, from_base + reach, goes_on);
    for_each_bit(near, [&](int bit) {
      const Shape* original = world.shapes + 32 * word + bit;
      const Shape shape = *original;
      const Frame<Number> relative = shape.inward * pose;
      const auto measure = [&](const Points& point, const Number& limit) {
        return HasMeshes ? surface_of(*original, point, limit) : primitive_surface(shape, point);
      };
      for (int index = cluster.first_part; index < cluster.end_part; ++index) {
        if ((world.obstacle_checks[index * world.obstacle_words + word] >> bit & 1) == 0) continue;
        const Part part = world.parts[index];
        const Pair pair{index, world.part_count + 32 * word + bit};
        const Number own_reach = limit_of(pair) + part.bound.radius;
        if (!any(measure(relative * part.bound.centre, own_reach).distance < own_reach)) continue;
        look(pair, [&](const Number& limit, auto visit) {
          meet_obstacle(site, part, shape, relative, measure, limit, visit);
        });
      }
    });
  }
}

/// Calls `look(pair, meet)` for each checked pair whose bounds are nearer than `limit_of(pair)`,
/// which for obstacles may depend only on the part's lever. `meet(limit, visit)` visits the pair's
/// balls that are nearer than `limit` in some lane, and a visit may lower that, or end the visits
/// with `-far`. Tips come before the base, as they are likelier to be near. So is the robot itself
/// in a random pose, but not along a planner's line.
template <bool IsSelfFirst = true, class IsOpen, class LimitOf, class Look>
void sweep(const Site& site, IsOpen is_open, LimitOf limit_of, Look look) {
  const World& world = site.world;
  const auto sweep_self = [&] {
    for (const int* next = world.self_checked; *next >= 0 && any(is_open()); ++next)
      sweep_parts(site, *next, limit_of, look);
  };
  if (IsSelfFirst) sweep_self();
  const auto for_each_cluster = [&](auto visit) {
    for (int i = world.cluster_count; i-- > 0 && any(is_open());) visit(Cluster(world.clusters[i]));
  };
  if (world.has_meshes != 0) {
    for_each_cluster([&](const Cluster& own) { sweep_obstacles<true>(site, own, limit_of, look); });
  } else {
    for_each_cluster(
        [&](const Cluster& own) { sweep_obstacles<false>(site, own, limit_of, look); });
  }
  if (!IsSelfFirst) sweep_self();
}

/// The least gap between a pair's balls, or `limit` if that is less.
template <class Meet>
Number least_gap(Meet meet, Number limit) {
  meet(limit, [&](const Approach& approach) { limit = least(limit, approach.gap); });
  return limit;
}
