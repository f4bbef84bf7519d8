// Pairs that wait for their true shapes to be measured.

struct Doubt {
  Pair pair;
  Real gap;   ///< Between its balls.
  Real note;  ///< Whatever else the query will need.
};

/// Refines the pairs that `propose(add)` passes to `add(where, pair, gap, note)`, only once it is
/// done. A GPU's threads then refine at the same time, and the deepest pair, which comes first,
/// often spares the others. If they are many it is called again, and must propose the same ones.
template <class Propose, class Refine>
void refine_in_turn(Propose propose, Refine refine) {
  constexpr int room = 32;
  Doubt entries[lane_count][room];
  for (int done = 0;; done += room) {
    Number counts = Real(-done);
    propose([&](const Mask& where, Pair pair, const Number& gap, const Number& note) {
      for_each_lane(where && counts >= zero && counts < Real(room), [&](int lane) {
        entries[lane][int(lane_of(counts, lane))] = {pair, lane_of(gap, lane), lane_of(note, lane)};
      });
      counts = counts + choose(where, one, zero);
    });
    for_each_lane(counts > zero, [&](int lane) {
      Doubt* own = entries[lane];
      for (int count = int(least(lane_of(counts, lane), Real(room))); count > 0;) {
        int deepest = 0;
        for (int i = 1; i < count; ++i) deepest = own[i].gap < own[deepest].gap ? i : deepest;
        refine(lane, own[deepest]);
        own[deepest] = own[--count];
      }
    });
    if (!any(counts > Real(room))) return;
  }
}
