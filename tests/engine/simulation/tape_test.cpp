#include "engine/simulation/tape.hpp"

#include <catch2/catch_test_macros.hpp>

namespace kinescope::test {
namespace {

Instant instant_at(double time, size_t bytes) {
  return {std::make_shared<Moment>(Moment{.time = time}),
          std::make_shared<Snapshot>(time, Buffer(Memory::pageable, bytes), Buffer(), Buffer())};
}

TEST_CASE("A tape keeps evenly spread states within its budget, and rewinds to them") {
  Tape tape;
  for (int time = 0; time <= 1000; ++time) tape.add(instant_at(time, 8 << 20));
  CHECK(tape.instants().size() == 1001);
  int states = 1;
  for (double later = tape.now().moment->time; tape.shift(-1);
       later = tape.now().moment->time, ++states) {
    CHECK(later - tape.now().moment->time < 200);
  }
  CHECK(states == 96 / 8);
  CHECK(tape.now().moment->time == 0);

  tape.seek(500);
  const double resumed = tape.now().state->time;
  tape.add(instant_at(resumed + 0.5, 8 << 20));
  CHECK(tape.instants().back().moment->time == resumed + 0.5);
  CHECK(tape.instants().size() == resumed + 2);
}

TEST_CASE("A tape forgets its oldest moments") {
  Tape tape;
  for (size_t time = 0; time < Tape::most_moments + 10; ++time) tape.add(instant_at(time, 8));
  tape.seek(0);
  CHECK(tape.now().moment->time == 10);
}

}  // namespace
}  // namespace kinescope::test
