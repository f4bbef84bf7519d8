// What one crew does in a launch.

inline Crew crew_of(const Heat& heat, const Rig& rig, int quest, int racer) {
  const int index = quest * heat.racers_each + racer;
  const unsigned stream =
      (heat.quests[quest].seed * 0x2545F491U + heat.round * most_racers + racer) * 0xD1B54A33U;
  return {heat,
          heat.quests[quest],
          rig,
          heat.racers[index],
          heat.memory + 1LL * index * heat.layout.size(),
          stream ^ stream >> 15};
}

/// A racer that can no longer win stops, whenever it sees that. Who wins does not depend on when.
inline void race(const Heat& heat, const Rig& rig, int quest, int racer) {
  Crew crew = crew_of(heat, rig, quest, racer);
  const auto finish_after = [&](unsigned checks) { return checks * most_racers + racer; };
  if (crew.own.is_done != 0) return;
  const unsigned checks = search(crew, [&] {
    return crew.own.checks < heat.horizon &&
           finish_after(crew.own.checks) < read_shared(heat.finishes[quest]);
  });
  crew.own.first_count = crew.own.point_count;
  together(1, [&](int) {
    heat.racers[quest * heat.racers_each + racer] = crew.own;
    if (crew.own.point_count > 0) lower_shared(heat.finishes[quest], finish_after(checks));
  });
}

/// Hands the host a winner's path, shortened if the stage asks for that.
inline void deliver(const Heat& heat, const Rig& rig, int quest) {
  if (heat.finishes[quest] == no_finish) return;
  const int racer = int(heat.finishes[quest] % most_racers);
  Crew crew = crew_of(heat, rig, quest, racer);
  Racer& own = crew.own;
  if (own.is_delivered != 0) return;
  own.is_done = heat.stage != Stage::shorten;
  if (heat.stage == Stage::prove && unproved_line(crew, crew.point(0), own.point_count) != proved)
    own.point_count = 0;
  if (own.is_done != 0 && own.attempts > 0 && own.is_eager == 0) take_back_shortcuts(crew);
  for (const unsigned pause = own.checks + heat.horizon; own.is_done == 0 && own.checks < pause;)
    shorten_once(crew);
  own.is_delivered = own.is_done;
  if (own.is_done != 0)
    crew.copy(heat.paths + 1LL * quest * most_points * crew.width(), crew.point(0),
              own.point_count);
  together(1, [&](int) { heat.racers[quest * heat.racers_each + racer] = own; });
}

inline void run_crew(const Heat& heat, const Rig& rig, int quest, int racer) {
  heat.stage == Stage::search ? race(heat, rig, quest, racer) : deliver(heat, rig, quest);
}
