// The torques that move an arm with a 2 kg payload, on host arrays.
#include <kinescope/kinescope.hpp>

#include "states.hpp"

int main(int argc, char** argv) try {
  const kinescope::Robot arm(argc > 1 ? argv[1] : "ur5", {.payload = 2.0});
  const kinescope::Context cpu;
  kinescope::Operation inverse_dynamics = cpu.prepare(arm, "inverse-dynamics");

  const auto [q, v, a] = States(arm);
  std::vector<double> tau(v.size());
  inverse_dynamics.run({q, v, a}, {tau});
  print("tau", tau);
} catch (const kinescope::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
