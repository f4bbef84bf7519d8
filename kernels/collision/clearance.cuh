// How near a robot is to touching, and how that changes with its joints.

/// A force, and its moment about the origin.
struct Wrench {
  Points force{zero, zero, zero}, moment{zero, zero, zero};

  void add(const Points& more, const Points& at) {
    force = force + more;
    moment = moment + cross(at, more);
  }
};

/// Adds Jᵀf to the outputs from `row` on, for a wrench on one body and its opposite on another.
inline void add_joint_forces(const Site& site, Work& work, int row, const Wrench& wrench,
                             const Number& body, const Number& other_body) {
  for (int k = 0; k < site.world.axis_count; ++k) {
    const AxisRecord<Real> axis = site.world.axes[k];
    const auto carries = [&](const Number& which) {
      return choose(which >= Real(axis.body) && which < Real(axis.end_body), one, zero);
    };
    const Number sign = carries(body) - carries(other_body);
    if (!any(sign != zero)) continue;
    const Frame<Number> pose = site.pose_of(axis.body);
    const Number felt =
        dot(turned(pose, axis.linear), wrench.force) +
        dot(turned(pose, axis.angular), wrench.moment - cross(pose.origin, wrench.force));
    work.give(row + axis.coordinate, work.given(row + axis.coordinate) + sign * felt);
  }
}

inline void clear_joint_forces(const Site& site, Work& work, int row) {
  for (int k = 0; k < site.world.freedoms; ++k) work.give(row + k, zero);
}

/// Between one ball of a pair's part, and an obstacle or a ball of the other part.
inline Contact contact_of_ball(const Site& site, Pair pair, int lane, int ball, int other_ball) {
  const World& world = site.world;
  const Ball own = world.balls[ball];
  const Point centre = site.pose_of(world.parts[pair.part].body, lane) * own.centre;
  if (!site.is_self(pair)) {
    const Shape& shape = site.obstacle(pair);
    return moved(inverse(shape.inward),
                 ball_contact(shape.inward * centre, own.radius, shape, far));
  }
  const Ball other = world.balls[other_ball];
  const Point target = site.pose_of(site.other_body(pair), lane) * other.centre;
  const auto [apart, normal] = box_surface(centre - target, Point{});
  return {apart - own.radius - other.radius, normal, target + scaled(other.radius, normal)};
}

/// A scene's mesh may be hollow, so its hull says nothing. The deepest ball stands in for the
/// depth.
inline Contact true_contact(const Site& site, Pair pair, int lane, Real limit) {
  const bool is_mesh = !site.is_self(pair) && site.obstacle(pair).kind == Kind::triangles;
  Contact contact = is_mesh ? site.refine(pair, lane, most(limit, tiny), Want::distance)
                            : site.refine(pair, lane, limit, Want::depth);
  if (!is_mesh || contact.distance > 0) return contact;
  contact.distance = 0;
  const Part& part = site.world.parts[pair.part];
  for (int ball = part.first_ball; ball < part.end_ball; ++ball) {
    const Contact own = contact_of_ball(site, pair, lane, ball, -1);
    if (own.distance < contact.distance) contact = own;
  }
  return contact;
}

/// The nearest pair in each lane.
struct Nearest {
  Number clearance;
  Points normal{zero, zero, zero}, point{zero, zero, zero};
  Number body = zero, other_body = zero;
  Culprits culprits;

  void set(int lane, const Site& site, Pair pair, const Contact& contact) {
    set_lane(clearance, lane, contact.distance);
    set_lane(normal, lane, contact.normal);
    set_lane(point, lane, contact.point);
    set_lane(body, lane, Real(site.world.parts[pair.part].body));
    set_lane(other_body, lane, Real(site.other_body(pair)));
    culprits.set_one(lane, site, pair);
  }
};

/// The pair whose balls are nearest gives a clearance. Others are refined only if their balls are
/// nearer than that.
inline Nearest nearest_pair(const Site& site, const Mask& is_wanted) {
  constexpr Real open_space = 1000;
  const auto is_open = [&] { return is_wanted; };
  Number gap = -far;
  Number part = -one, other = -one, ball = -one, other_ball = -one;
  // Something is usually near, and is found much sooner if nothing further is looked for.
  for (Real horizon = open_space / 32768; horizon <= open_space && any(is_wanted && part < zero);
       horizon *= 8) {
    gap = choose(is_wanted && part < zero, horizon, gap);
    sweep(
        site, is_open, [&](Pair) { return gap; },
        [&](Pair pair, auto meet) {
          meet(gap, [&](const Approach& approach) {
            const Mask is_nearer = approach.gap < gap;
            gap = least(approach.gap, gap);
            part = choose(is_nearer, Real(pair.part), part);
            other = choose(is_nearer, Real(pair.other), other);
            ball = choose(is_nearer, Real(approach.ball), ball);
            other_ball = choose(is_nearer, Real(approach.other_ball), other_ball);
          });
        });
  }

  Nearest nearest{open_space};
  const auto refine = [&](int lane, const Doubt& doubt) {
    const Pair pair = doubt.pair;
    const Real limit = lane_of(nearest.clearance, lane);
    // True shapes can overlap more deeply than any two of their balls.
    if (doubt.gap >= (site.is_exact(pair) ? limit : most(limit, zero))) return;
    const Contact contact = true_contact(site, pair, lane, limit);
    if (contact.distance < limit) nearest.set(lane, site, pair, contact);
  };
  for_each_lane(part >= zero, [&](int lane) {
    const auto whole = [&](const Number& x) { return int(lane_of(x, lane)); };
    const Pair pair{whole(part), whole(other)};
    if (!site.is_exact(pair)) return refine(lane, {pair, -far, 0});
    nearest.set(lane, site, pair,
                contact_of_ball(site, pair, lane, whole(ball), whole(other_ball)));
  });
  if (site.world.is_exact != 0) return nearest;

  const Number limit = choose(is_wanted, most(nearest.clearance, zero), -far);
  const auto propose = [&](auto add) {
    sweep(
        site, is_open, [&](Pair) { return limit; },
        [&](Pair pair, auto meet) {
          const Number own = least_gap(meet, limit);
          const Mask is_new = part != Real(pair.part) || other != Real(pair.other);
          add(own < limit && is_new, pair, own, zero);
        });
  };
  refine_in_turn(propose, refine);
  return nearest;
}

/// Gives `collides`, `clearance`, `normal`, `pair`, `points` and `dclearance_dq`.
inline void find_clearance(const World& world, Work& work) {
  work.place();
  const Site site{world, work};
  const Mask is_usable = work.is_present() && site.rounding() < one;
  const Nearest nearest = nearest_pair(site, is_usable);
  const Number clearance = choose(is_usable, nearest.clearance, site.rounding() * zero / zero);
  work.give(0, choose(clearance >= site.rounding(), zero, one));
  work.give(1, clearance);
  work.give(2, nearest.normal);
  nearest.culprits.give(work, 5);
  work.give(7, nearest.point + scaled(nearest.clearance, nearest.normal));
  work.give(10, nearest.point);

  Wrench push;
  push.add(nearest.normal, nearest.point);
  clear_joint_forces(site, work, 13);
  add_joint_forces(site, work, 13, push, nearest.body, nearest.other_body);
}

/// A penalty on a gap, and its derivative.
template <class N>
struct Penalty {
  N value, slope;
};

/// Adds Jᵀf to the outputs from row 1 on, for a wrench in the frame of the pair's `Approach`es.
inline void add_pair_forces(const Site& site, Work& work, Pair pair, const Wrench& local) {
  Frame<Number> frame = site.pose_of(site.other_body(pair));
  if (!site.is_self(pair)) frame = frame * inverse(site.obstacle(pair).inward);
  Wrench wrench{.moment = turned(frame, local.moment)};
  wrench.add(turned(frame, local.force), frame.origin);
  add_joint_forces(site, work, 1, wrench, Real(site.world.parts[pair.part].body),
                   Real(site.other_body(pair)));
}

/// Gives the sum of a penalty over every gap of a ball that is under `reach`, then its gradient.
template <class PenaltyOf>
void sum_penalties(const Site& site, Work& work, Real reach, PenaltyOf penalty_of) {
  Number total = site.rounding() * zero;  // A configuration that is NaN stays so.
  const Number limit = choose(work.is_present(), reach, -far);
  clear_joint_forces(site, work, 1);
  sweep(
      site, [&] { return work.is_present(); }, [&](Pair) { return limit; },
      [&](Pair pair, auto meet) {
        Wrench local;
        bool is_felt = false;
        meet(limit, [&](const Approach& approach) {
          const auto [value, slope] = penalty_of(least(approach.gap, reach));
          total = total + value;
          local.add(scaled(slope, approach.normal), approach.centre);
          is_felt = true;
        });
        if (is_felt) add_pair_forces(site, work, pair, local);
      });
  work.give(0, total);
}

/// Gives `cost`, Σ ½ (margin - gap)² over the gaps under the margin, and `dcost_dq`.
inline void find_cost(const World& world, Work& work) {
  work.place();
  sum_penalties({world, work}, work, world.margin, [&](const Number& gap) {
    const Number slope = gap - world.margin;
    return Penalty<Number>{Real(0.5) * slope * slope, slope};
  });
}

/// Adds g gᵀ to the Hessian, for one gap's gradient g.
inline void add_gap_curvature(const Site& site, Work& work, Pair pair, const Approach& approach) {
  const int freedoms = site.world.freedoms;
  Wrench push;
  push.add(scaled(choose(approach.gap < site.world.margin, one, zero), approach.normal),
           approach.centre);
  clear_joint_forces(site, work, 1);
  add_pair_forces(site, work, pair, push);
  for (int i = 0; i < freedoms; ++i) {
    const Number slope = work.given(1 + i);
    if (!any(slope != zero)) continue;
    const int row = 1 + freedoms * (1 + i);
    for (int j = 0; j < freedoms; ++j)
      work.give(row + j, work.given(row + j) + slope * work.given(1 + j));
  }
}

/// Gives Gauss-Newton's `hessian` of that cost, with each gap as a residual. It works in the rows
/// of `dcost_dq`, so it comes first.
inline void find_curvature(const World& world, Work& work) {
  work.place();
  const Site site{world, work};
  for (int k = 0; k < world.freedoms * world.freedoms; ++k)
    work.give(1 + world.freedoms + k, site.rounding() * zero);
  const Number limit = choose(work.is_present(), world.margin, -far);
  sweep(
      site, [&] { return work.is_present(); }, [&](Pair) { return limit; },
      [&](Pair pair, auto meet) {
        meet(limit,
             [&](const Approach& approach) { add_gap_curvature(site, work, pair, approach); });
      });
}

inline void find_cost_hessian(const World& world, Work& work) {
  find_curvature(world, work);
  find_cost(world, work);
}
