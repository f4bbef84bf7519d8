#include "engine/simulation/crowd.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>

#include "engine/robot/summary.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope {
namespace {

std::vector<Shape> coarse_shapes(const Robot& robot) {
  std::map<int, Shape> links;
  for (const Shape& visual : robot.visuals) {
    Shape& whole = links.try_emplace(visual.link, visual.link).first->second;
    for (const std::uint32_t index : visual.indices)
      whole.indices.push_back(whole.vertices.size() + index);
    whole.vertices.insert(whole.vertices.end(), visual.vertices.begin(), visual.vertices.end());
  }
  std::vector<double> sizes;
  for (const auto& [link, whole] : links) {
    Bounds bounds;
    for (const Vertex& vertex : whole.vertices) bounds.include(vertex.position);
    sizes.push_back(glm::distance(bounds.low, bounds.high));
  }
  std::vector<Shape> shapes;
  shapes.reserve(links.size());
  for (auto& [link, whole] : links) {
    shapes.push_back(
        coarsened(std::move(whole), 8 + 84 * sizes[shapes.size()] / std::ranges::max(sizes)));
  }
  return shapes;
}

}  // namespace

std::unique_ptr<Kernel> prepare_for(const Ensemble& ensemble, const char* name) {
  KernelConfig config = ensemble.config();
  config.output = Precision::f32;
  config.live_parameters = true;
  config.tuning.reset();
  const Scenario& scenario = ensemble.scenario();
  return find_kernel(name).prepare({scenario.tree, scenario.workspace.setup.tool}, config);
}

Crowd::Crowd(const Ensemble& ensemble)
    : count_(ensemble.count()),
      stream_(ensemble.config().device, {.name = "crowd", .is_urgent = true, .waits_at_end = true}),
      link_poses_(prepare_for(ensemble, "link-poses")),
      position_(prepare_for(ensemble, "position")) {
  if (count_ > 1) shapes_ = coarse_shapes(*ensemble.scenario().workspace.robot);
}

void Crowd::queue(const Tree& tree, const Snapshot& state, size_t robots, float* poses,
                  size_t tools, float* positions) {
  const std::vector<double> parameters = dynamics::live_parameters(tree);
  const auto launch = [&](Kernel& kernel, size_t count, float* results) {
    kernel.set_parameters(parameters);
    kernel.launch(
        {std::array<const void*, 1>{state.q.data()}, std::array<void*, 1>{results}, count},
        stream_);
  };
  launch(*link_poses_, robots, poses);
  launch(*position_, tools, positions);
}

}  // namespace kinescope
