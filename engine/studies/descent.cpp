#include "engine/studies/descent.hpp"

#include <random>

#include "kernels/dynamics/algebra.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope {
namespace {

/// The last heading, the share of a full stride that was taken, and the seconds left to live.
constexpr size_t memory_size = 5;

std::unique_ptr<Kernel> compile_step(const KernelConfig& config) {
  using namespace dynamics;
  trace::Function function("descend");
  const Vector position = function.input({"position", {3}});
  const Vector memory = function.input({"memory", {memory_size}});
  const Vector birth = function.input({"birth", {4}});  // Each from 0 to 1.
  const Scalar potential = function.input({"potential"})[0];
  const Vec3 gradient = Vec3::from(function.input({"gradient", {3}}), 0);
  const Vector low = function.parameters(std::array<double, 3>{});
  const Vector size = function.parameters(std::array<double, 3>{});
  const Scalar stride = function.parameters(std::array{0.0})[0];
  const Scalar seconds = function.parameters(std::array{0.0})[0];

  const Vec3 heading = (-1 / max(sqrt(dot(gradient, gradient)), 1e-18)) * gradient;
  // A turn back means that it has stepped over a valley's floor.
  const Scalar share = if_negative(dot(heading, Vec3::from(memory, 0)), 0.5 * memory[3],
                                   min(1.25 * memory[3] + 1e-6, 1));
  // Those at rest age sooner, or most would lie at the goal.
  const Scalar left = memory[4] - seconds * if_negative(share - 0.01, 8, 1);
  Vector moved(3);
  (Vec3::from(position, 0) + (stride * share) * heading).store(moved, 0);
  for (size_t k = 0; k < 3; ++k)
    moved[k] = if_negative(left, low[k] + birth[k] * size[k], moved[k]);

  function.output({"next_position", {3}}, moved);
  function.output({"next_memory", {memory_size}},
                  {heading.x, heading.y, heading.z, if_negative(left, 1, share),
                   if_negative(left, 1 + 5 * birth[3], left)});
  function.output({"point", {4}}, {position[0], position[1], position[2], potential});
  return trace::compile(function, config);
}

}  // namespace

Descent::Descent(size_t count, const KernelConfig& config, Stream stream)
    : count_(count),
      stream_(std::move(stream)),
      step_(compile_step(config)),
      births_(floats(4)),
      potentials_(floats(1)),
      gradients_(floats(3)),
      now_{floats(3), floats(memory_size)},
      next_{floats(3), floats(memory_size)} {
  std::mt19937 random(count);  // The same places each time.
  std::vector<float> births(births_.size());
  for (float& share : births) share = std::ldexp(random(), -32);
  births_.copy_from(births);
  restart();
}

TypedBuffer<float> Descent::floats(size_t each) const {
  TypedBuffer<float> buffer(own_memory(stream_.device()), stream_);
  buffer.resize(each * count_);
  return buffer;
}

void Descent::restart() {
  for (const TypedBuffer<float>* buffer : {&now_.positions, &now_.memories})
    stream_.fill(buffer->data(), 0, buffer->size() * sizeof(float));
}

void Descent::queue_step(const SituatedKernel& field, const Bounds& region, double stride,
                         double seconds, glm::vec4* points) {
  field.queue(now_.positions.data(), {potentials_.data(), gradients_.data()}, count_);
  const glm::dvec3& low = region.low;
  const glm::dvec3 size = region.high - low;
  step_->set_parameters(std::array{low.x, low.y, low.z, size.x, size.y, size.z, stride, seconds});
  step_->launch(
      {std::array<const void*, 5>{now_.positions.data(), now_.memories.data(), births_.data(),
                                  potentials_.data(), gradients_.data()},
       std::array<void*, 3>{next_.positions.data(), next_.memories.data(), points}, count_},
      stream_);
  std::swap(now_, next_);
}

}  // namespace kinescope
