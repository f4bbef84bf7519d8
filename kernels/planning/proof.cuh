// The proof that every point of a path is free. A point's clearances vouch for a stretch of its
// line on either side. What they leave is cut into spans, whose middles are looked at in turn.

constexpr int proved = -1;
constexpr Real spans_a_radian = 6;

/// Spans that wait.
class Spans {
 public:
  explicit Spans(const Crew& crew) : rows_(crew.memory + crew.layout().spans()) {}

  int count() const { return end_; }
  /// Adds a line's stretch as that many equal spans, unless there is no room.
  bool add(int line, Real begin, Real end, int pieces) {
    if (end_ + pieces > most_spans) return false;
    const Real half = (end - begin) / Real(2 * pieces);
    together(pieces, [&](int i) {
      rows_[end_ + i] = Real(line);
      rows_[pitch + end_ + i] = begin + Real(2 * i + 1) * half;
      rows_[2 * pitch + end_ + i] = half;
    });
    end_ += pieces;
    return true;
  }

  struct Taken {
    Mask is_present;
    Number line, middle, half;
  };
  /// The latest, one for each lane. That keeps few waiting.
  Taken take() {
    const int taken = count() < crew_size ? count() : crew_size;
    end_ -= taken;
    const Mask is_present = lane_numbers() < Real(taken);
    const auto row = [&](int which) {
      return choose(is_present, load_across(rows_ + which * pitch + end_), Number(zero));
    };
    return {is_present, row(0), row(1), row(2)};
  }

 private:
  static constexpr int pitch = most_spans + block_nodes;

  Real* rows_;
  int end_ = 0;
};

/// The share of its line, on either side of each span's middle, that is free.
template <bool IsPlain>
OUT_OF_LINE Number safe_reach(const Crew& crew, const Real* points, const Spans::Taken& spans) {
  WORK(work, crew.rig, true);
  const int width = crew.width();
  for (unsigned left = lanes_where(spans.is_present), is_first = 1; left != 0; is_first = 0) {
    const Real line = from_lane(spans.line, lowest_bit(left));
    const Mask is_own = spans.line == line;
    for (int k = 0; k < 2 * width; ++k) {
      const Number value = points[int(line) * width + k];
      work.set_input(k, is_first != 0 ? value : choose(is_own, value, work.input(k)));
    }
    left &= ~lanes_where(is_own);
  }
  work.place(spans.middle);
  Culprits unused;
  return safe_step({crew.world<IsPlain>(), work}, spans.half, unused, path_margin, path_graze);
}

/// Of the lines from each of those points to the next, one that is not free; or `proved`.
inline int unproved_line(Crew& crew, const Real* points, int count) {
  const auto length_of = [&](int line) {
    return crew.distance(points + line * crew.width(), points + (line + 1) * crew.width());
  };
  if (crew.heat.resolution > 0) {
    for (int line = count - 1; line-- > 0;) {
      const Real* from = points + line * crew.width();
      if (free_share(crew, from, from + crew.width(), {one / crew.heat.resolution, 0, false}) < one)
        return line;
    }
    return proved;
  }
  Spans spans(crew);
  for (int line = 0; line + 1 < count; ++line) {
    const Real pieces = least(length_of(line) * spans_a_radian, Real(most_spans / 2) / Real(count));
    spans.add(line, 0, 1, 1 + int(pieces));
  }
  // A line that runs very close to something for long is given up.
  for (int patience = 256 + 32 * count; spans.count() > 0; --patience) {
    const Spans::Taken taken = spans.take();
    if (!crew.begin_check()) return 0;
    const Number reach = crew.quest.is_plain != 0 ? safe_reach<true>(crew, points, taken)
                                                  : safe_reach<false>(crew, points, taken);
    const unsigned touching = lanes_where(taken.is_present && !(reach > zero));
    if (touching != 0 || patience == 0)
      return int(from_lane(taken.line, touching != 0 ? lowest_bit(touching) : 0));
    for (unsigned left = lanes_where(reach < taken.half); left != 0; left &= left - 1) {
      const int lane = lowest_bit(left);
      const int line = int(from_lane(taken.line, lane));
      const Real middle = from_lane(taken.middle, lane);
      const Real half = from_lane(taken.half, lane);
      const Real safe = from_lane(reach, lane);
      const int pieces = 1 + int(least((half - safe) / safe * Real(0.6), Real(3)));
      if (!spans.add(line, middle - half, middle - safe, pieces) ||
          !spans.add(line, middle + safe, middle + half, pieces))
        return line;
    }
  }
  return proved;
}
