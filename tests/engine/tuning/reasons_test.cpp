#include "engine/tuning/reasons.hpp"

#include "tests/support/command.hpp"

namespace kinescope::test {
namespace {

const Knob block = block_x_knob({32, 64, 128, 256});

TEST_CASE("A setting's rival is the default's, or else the best beside it, or else the next") {
  TuneResult result;
  result.winner.tuning = {.block_x = 256, .items = 2};
  CHECK(rival_for(block, result) == Tuning{.block_x = 128, .items = 2});

  result.winner.tuning.block_x = 128;
  CHECK(rival_for(block, result) == Tuning{.block_x = 64, .items = 2});
  result.trials = {{.tuning = result.winner.tuning, .seconds = 1},
                   {.tuning = {.block_x = 32, .items = 2}, .seconds = 4},
                   {.tuning = {.block_x = 256, .items = 2}, .seconds = 3},
                   {.tuning = {.block_x = 64, .items = 1}, .seconds = 2},
                   {.tuning = {.block_x = 64, .items = 2}, .verdict = Verdict::wrong}};
  CHECK(rival_for(block, result) == Tuning{.block_x = 256, .items = 2});
  CHECK_FALSE(rival_for(threads_knob(1), result));
}

TEST_CASE("A cause names what differs between two launches, and nothing else") {
  const Footprint winner{
      .tuning = {.block_x = 64},
      .occupancy = Occupancy{.shape = {.blocks = 256}, .registers = 64, .share = 0.5},
      .multiprocessors = 132};
  Footprint rival = winner;
  CHECK(cause_of(block, winner, rival) == "only the generated code");
  rival.occupancy->shape.blocks = 64;
  CHECK(cause_of(block, winner, rival) ==
        "64 multiprocessors at work, not 132; 64 blocks, not 256");

  rival.occupancy = {
      .shape = {.blocks = 256}, .registers = 128, .share = 0.25, .limiter = "registers"};
  CHECK(cause_of(registers_knob({0, 64}), winner, rival) ==
        "128 registers, not 64; 25% occupancy, not 50%, limited by registers");
  rival.tuning.variant = 1;
  CHECK_THAT(cause_of(variant_knob({"direct", "staged"}), winner, rival), says("shared memory"));

  const Footprint alone{.tuning = {.threads = 1}, .batch = 100};
  const Footprint shared{.tuning = {.threads = 8}, .batch = 100};
  CHECK(cause_of(threads_knob(8), alone, shared) ==
        "13 items a thread, not 100; more threads to wake");
}

}  // namespace
}  // namespace kinescope::test
