#include "engine/studies/kernel_probe.hpp"

#include <random>

#include "engine/collision/surround.hpp"
#include "engine/compute/suitability.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope {
namespace {

constexpr size_t series_samples = 9;
constexpr size_t rollout_steps = 100;

using Numbers = std::vector<double>;

struct Source {
  std::string words;
  std::function<Numbers(const RobotState&)> feed;
};

Source fixed(std::string words, Numbers numbers) {
  return {std::move(words), [kept = std::move(numbers)](const RobotState&) { return kept; }};
}

/// The tool's 4×4 pose, or if the port is not for poses its position.
Numbers tool_at(const Tree& tree, int tool, const Port& port, std::span<const double> q) {
  const Numbers poses = link_poses_at(tree, q);
  const auto pose = poses.begin() + ptrdiff_t{16} * tool;
  return port.space == Space::poses ? Numbers(pose, pose + 16)
                                    : Numbers{pose[3], pose[7], pose[11]};
}

/// Those on `bounded`, which is q, v or tau.
Numbers bounds_of(const Workspace& workspace, const std::string& bounded, bool is_upper) {
  Numbers bounds;
  for (const Limits& limits : workspace.limits()) {
    const double most = bounded == "v" ? limits.velocity : limits.effort;
    bounds.push_back(bounded == "q" ? (is_upper ? limits.upper : limits.lower)
                                    : (is_upper ? most : -most));
  }
  return bounds;
}

Numbers drawn_for(const Port& port) {
  if (port.draw) return port.draw(1, 0);
  std::minstd_rand random(port.width());  // The same draws each time.
  Numbers numbers(port.width());
  for (double& number : numbers)
    number = std::uniform_real_distribution(port.low, port.high)(random);
  return numbers;
}

Source source_of(const Port& port, const Signature& signature, const Workspace& workspace,
                 const TimedMove& timed) {
  const std::string& name = port.name;
  const Tree tree = workspace.tree();
  const int tool = workspace.setup.tool;
  const bool is_goal = name == "goal" || name == "q_goal" || name == "pose" || name == "target";
  if (port.space == Space::positions && port.shape.size() == 1) {
    if (is_goal) return fixed("the move's goal", timed.goal);
    return {"at the playhead", &RobotState::q};
  }
  if (port.space == Space::poses || name == "position" || name == "target") {
    if (is_goal) return fixed("the tool at the goal", tool_at(tree, tool, port, timed.goal));
    return {"the tool at the playhead",
            [=](const RobotState& state) { return tool_at(tree, tool, port, state.q); }};
  }
  if (port.space == Space::velocities) {
    for (const auto& [known, member] :
         {std::pair("v", &RobotState::v), {"a", &RobotState::a}, {"tau", &RobotState::tau}}) {
      if (name == known) return {"at the playhead", member};
    }
    if (name == "lower" || name == "upper")
      return fixed("the limits", bounds_of(workspace, signature.inputs[0].name, name == "upper"));
    if (name.ends_with("_goal")) return fixed("zeros", Numbers(port.width()));
  }
  if (name == "wrench") {
    const auto& [force, moment] = workspace.setup.wrench;
    return fixed("the setup's", {force.x, force.y, force.z, moment.x, moment.y, moment.z});
  }
  if (name == "duration" && port.width() == 1) return fixed("the move's", {timed.duration()});
  if (name.ends_with("weight")) return fixed("ones", Numbers(port.width(), 1));
  const Numbers drawn = drawn_for(port);
  return fixed(drawn.size() == 1 ? formatted("{:.4g}", drawn[0]) : "random", drawn);
}

}  // namespace

KernelProbe::KernelProbe(const KernelEntry& entry, const Workspace& workspace,
                         const TimedMove& timed) {
  check_suitability(entry, *workspace.robot);
  const Tree tree = workspace.tree();
  Subject subject = subject_of(entry, workspace, tree);
  if (workspace.setup.wrench.acts()) subject.wrenches = Wrenches::at_frame;
  kernel_ = entry.reference(subject);

  const Signature& signature = kernel_->signature();
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  for (const Port& port : signature.inputs) {
    Source source = source_of(port, signature, workspace, timed);
    if (lines.empty() || lines.back().first != source.words) lines.push_back({source.words, {}});
    lines.back().second.push_back(port.name);
    feeds_.push_back(std::move(source.feed));
  }
  for (const auto& [words, names] : lines) sources_ += formatted("{}: {}\n", join(names), words);
  if (entry.number_name == "dt") sources_ += "dt: 1 ms\n";
  if (signature.repeats) sources_ += formatted("{} steps\n", rollout_steps);
  sources_.pop_back();
}

std::vector<KernelProbe::Output> KernelProbe::run(const RobotState& state) {
  const Signature& signature = kernel_->signature();
  Arguments arguments{.count = signature.has_series() ? series_samples : 1};
  arguments.samples = signature.repeats ? rollout_steps : arguments.count;

  std::vector<Array> arrays;
  std::vector<const void*> inputs;
  for (const Feed& feed : feeds_) {
    const Numbers row = feed(state);
    arrays.push_back(
        Array({row.size()}, row).converted_to(kernel_->input_precision(inputs.size())));
    inputs.push_back(arrays.back().data());
  }
  std::vector<void*> outputs;
  for (const Port& port : signature.outputs) {
    std::vector<size_t> shape = port.shape;
    if (const size_t rows = arguments.rows_of(port); rows > 1) shape.insert(shape.begin(), rows);
    outputs.push_back(arrays.emplace_back(shape, kernel_->output_precision(outputs.size())).data());
  }
  arguments.inputs = inputs;
  arguments.outputs = outputs;
  kernel_->run(arguments);

  std::vector<Output> results;
  for (const Array& array : std::span(arrays).last(outputs.size()))
    results.push_back({signature.outputs[results.size()].name, array.shape(), array.to_doubles()});
  return results;
}

}  // namespace kinescope
