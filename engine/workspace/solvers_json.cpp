#include "engine/workspace/solvers_json.hpp"

#include <nlohmann/json.hpp>

#include "engine/workspace/json_readers.hpp"
#include "kernels/linalg/solver_names.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

using Json = nlohmann::ordered_json;
using namespace json_readers;

// No control and no option goes beyond these.
constexpr double heaviest = 1e12;
constexpr size_t largest = 1'000'000;

using Named = std::vector<std::pair<const char*, double*>>;

Named named(ControlWeights& weights) {
  auto& [position, velocity, effort, tool, limits, final_position, final_velocity, final_tool] =
      weights;
  return {{"position", &position},
          {"velocity", &velocity},
          {"effort", &effort},
          {"tool", &tool},
          {"limits", &limits},
          {"final_position", &final_position},
          {"final_velocity", &final_velocity},
          {"final_tool", &final_tool}};
}

Named named(SmoothingWeights& weights) {
  auto& [smoothness, limits, clearance, pose] = weights;
  return {
      {"smoothness", &smoothness}, {"limits", &limits}, {"clearance", &clearance}, {"pose", &pose}};
}

template <class Weights>
Json weights_json(Weights weights) {
  Json json;
  for (const auto& [name, weight] : named(weights)) json[name] = *weight;
  return json;
}

template <class Weights>
Weights weights_in(const JsonField& field) {
  Weights weights;
  JsonField::Readers readers;
  for (const auto& [name, weight] : named(weights))
    readers.emplace_back(name, number(*weight, 0, heaviest));
  field.read(readers);
  return weights;
}

}  // namespace

Json control_json(const ControlSetup& setup) {
  const auto& [duration, steps, weights, second_order, guesses, most_iterations] = setup;
  return {{"duration", duration},         {"steps", steps},     {"weights", weights_json(weights)},
          {"second_order", second_order}, {"guesses", guesses}, {"iterations", most_iterations}};
}

Json smoothing_json(const SmoothingSetup& setup) {
  const auto& [knots, weights, margin, solver, reordering, most_iterations] = setup;
  return {{"knots", knots},
          {"weights", weights_json(weights)},
          {"margin", margin},
          {"solver", to_string(solver)},
          {"reordering", to_string(reordering)},
          {"iterations", most_iterations}};
}

ControlSetup control_in(const JsonField& field) {
  ControlSetup setup;
  field.read({{"duration", number(setup.duration, 1e-6, largest)},
              {"steps", into(setup.steps, &JsonField::count, 1, largest)},
              {"weights", into(setup.weights, weights_in<ControlWeights>)},
              {"second_order", flag(setup.second_order)},
              {"guesses", into(setup.guesses, &JsonField::count, 1, largest)},
              {"iterations", into(setup.most_iterations, &JsonField::count, 1, largest)}});
  return setup;
}

SmoothingSetup smoothing_in(const JsonField& field) {
  SmoothingSetup setup;
  field.read({{"knots", into(setup.knots, &JsonField::count, 2, largest)},
              {"weights", into(setup.weights, weights_in<SmoothingWeights>)},
              {"margin", number(setup.margin, 0, largest)},
              {"solver", choice(setup.solver, linalg::sparse_solvers)},
              {"reordering", choice(setup.reordering, linalg::reorderings)},
              {"iterations", into(setup.most_iterations, &JsonField::count, 1, largest)}});
  return setup;
}

}  // namespace kinescope
