#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/runtime/port.hpp"
#include "kernels/trace/team.hpp"

namespace kinescope::trace {

/// The slot of the input that holds an item's position in its series. Ports' numbers follow it.
inline constexpr int sample_slot = 0;
/// The slot of the uniform that holds the length of a series. Parameters follow it.
inline constexpr int sample_count_slot = 0;

/// Of a function that steps each item until it is done. Its state follows the ports among the
/// inputs, and among the results, where one more then says whether to go on.
struct Iteration {
  size_t state_size = 0;
  size_t usual_steps = 1;
};

/// What one item of a kernel computes, recorded by running the algorithm on Scalars.
class Function {
 public:
  explicit Function(std::string name, bool has_team = false)
      : name_(std::move(name)), has_team_(has_team) {}

  Vector input(const Port& port);
  void output(const Port& port, const Vector& values);
  /// Uniforms that start as `values`, and can be changed with no recompile.
  Vector parameters(std::span<const double> values);
  Scalar sample() { return {graph_, {.op = Op::input, .slot = sample_slot}}; }
  Scalar sample_count() { return {graph_, {.op = Op::uniform, .slot = sample_count_slot}}; }

  /// What to hand to `spread`. Null unless the function is for a team.
  Team* team() { return has_team_ ? &team_ : nullptr; }
  /// Makes a launch run the function once for each sample. Each time, an output replaces the input
  /// of the same name.
  void repeat() { repeats_ = true; }

  /// Numbers that pass from each step to the next, and start as zeros. Ask once, after the inputs.
  Vector state(size_t count);
  /// Makes a launch step each item until `going_on` is negative, which must happen even for NaN.
  /// The outputs are those of that step. Call it after the outputs.
  void iterate(const Vector& next_state, const Scalar& going_on, size_t usual_steps);

  bool repeats() const { return repeats_; }
  const std::optional<Iteration>& iteration() const { return iteration_; }
  const Spreads& spreads() const { return team_.spreads(); }
  const std::string& name() const { return name_; }
  Graph& graph() { return graph_; }
  const std::vector<Node>& nodes() const { return graph_.nodes(); }
  const std::vector<Port>& inputs() const { return inputs_; }
  const std::vector<Port>& outputs() const { return outputs_; }
  /// The node of each number of each output.
  const std::vector<int>& results() const { return results_; }
  const std::vector<double>& initial_parameters() const { return parameters_; }

 private:
  std::string name_;
  bool has_team_;
  bool repeats_ = false;
  std::optional<Iteration> iteration_;
  Graph graph_;
  Team team_{graph_};
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
  std::vector<int> results_;
  std::vector<double> parameters_;
  int next_input_slot_ = sample_slot + 1;
};

}  // namespace kinescope::trace
