// Shortens a racer's path. Shortcuts are taken on probes alone, and then the whole path is proved.
// If that fails it begins again, and proves each one.

/// In radians.
constexpr Real least_saving = 0.02;

/// Puts `count` points in place of those between `before` and `after`, if the way through them is
/// free. `points` has room for those two as well, first and last.
inline bool replace_between(Crew& crew, int before, int after, Real* points, int count) {
  const int width = crew.width();
  const int new_count = crew.own.point_count - (after - before - 1) + count;
  if (new_count > most_points) return false;
  crew.copy(points, crew.point(before));
  crew.copy(points + (count + 1) * width, crew.point(after));
  // Two points cut a corner, and the lines to them are parts of the old ones.
  const int skipped = count == 2 ? 1 : 0;
  for (int line = count + 1 - skipped; line-- > skipped;) {
    const Real* from = points + line * width;
    if (free_share(crew, from, from + width, {0.15, 0.01, false}) < one) return false;
  }
  if (crew.own.is_eager != 0 && unproved_line(crew, points, count + 2) != proved) return false;

  const int shift = new_count - crew.own.point_count;
  for (int i = 0; i < crew.own.point_count - after && shift != 0; ++i) {
    const int moved = shift < 0 ? after + i : crew.own.point_count - 1 - i;
    crew.copy(crew.point(moved + shift), crew.point(moved));
  }
  crew.copy(crew.point(before + 1), points + width, count);
  crew.own.point_count = new_count;
  return true;
}

/// Leaves out each point that can be, looking a few ahead.
inline void drop_points(Crew& crew) {
  constexpr int most_ahead = 6;
  for (int before = 0; before + 2 < crew.own.point_count; ++before) {
    const int last = crew.own.point_count - 1;
    for (int after = last < before + most_ahead ? last : before + most_ahead; after > before + 1;
         --after) {
      if (replace_between(crew, before, after, crew.spare_point(0), 0)) break;
    }
  }
}

/// Draws some of a corner's coordinates toward the line between its neighbours.
inline void pull_corner(Crew& crew, int corner, Real share, Real odds) {
  const Real *before = crew.point(corner - 1), *own = crew.point(corner),
             *after = crew.point(corner + 1);
  const Real in = crew.distance(before, own), out = crew.distance(own, after);
  Real* pulled = crew.spare_point(1);
  together(crew.width(), [&](int k) {
    const Real straight = before[k] + in / most(in + out, tiny) * (after[k] - before[k]);
    pulled[k] = own[k] + (crew.random(k) < odds ? share : zero) * (straight - own[k]);
  });
  if (crew.distance(before, pulled) + crew.distance(pulled, after) < in + out - least_saving)
    replace_between(crew, corner - 1, corner + 1, crew.spare_point(0), 1);
}

inline void cut_corner(Crew& crew, int corner, Real share) {
  const Real* own = crew.point(corner);
  Real *first = crew.spare_point(1), *second = crew.spare_point(2);
  crew.mix(first, own, crew.point(corner - 1),
           least(share * (Real(0.5) + crew.random(0)), Real(0.95)));
  crew.mix(second, own, crew.point(corner + 1),
           least(share * (Real(0.5) + crew.random(1)), Real(0.95)));
  const Real saved =
      crew.distance(first, own) + crew.distance(own, second) - crew.distance(first, second);
  if (saved > least_saving) replace_between(crew, corner - 1, corner + 1, crew.spare_point(0), 2);
}

inline void take_back_shortcuts(Crew& crew) {
  crew.copy(crew.point(0), crew.point(0, 1), crew.own.first_count);
  crew.own.point_count = crew.own.first_count;
}

/// One pass over the path, or after the last of them its proof.
inline void shorten_once(Crew& crew) {
  Racer& own = crew.own;
  constexpr int passes = 17;
  const int pass = own.attempts++;
  if (pass == 0) crew.copy(crew.point(0, 1), crew.point(0), own.point_count);
  if (pass < passes) {
    enum Kind { dropping, cutting, pulling_all, straightening_some, kinds };
    const int kind = pass % kinds;
    if (kind == dropping) return drop_points(crew);
    for (int corner = own.point_count - 1; corner-- > 1;) {
      ++own.draws;
      if (kind == cutting) cut_corner(crew, corner, 0.4);
      if (kind == pulling_all) pull_corner(crew, corner, 0.4, 1);
      if (kind == straightening_some) pull_corner(crew, corner, 1, 0.3);
    }
    return;
  }
  own.is_done = own.is_eager != 0 || own.first_count == 2 ||
                unproved_line(crew, crew.point(0), own.point_count) == proved;
  if (own.is_done != 0) return;
  take_back_shortcuts(crew);
  own.is_eager = 1;
  own.attempts = 0;
}
