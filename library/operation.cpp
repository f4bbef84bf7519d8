#include <algorithm>

#include "kernels/runtime/fixed_scratch.hpp"
#include "kernels/runtime/guest.hpp"
#include "library/operation_state.hpp"
#include "library/refusal.hpp"
#include "library/robot_state.hpp"

namespace kinescope::v1 {

Operation::State::State(std::string operation, Prepared made, Memory arrays_in,
                        std::optional<int> chosen_gpu)
    : name(std::move(operation)),
      prepared(std::move(made)),
      memory(arrays_in),
      gpu(chosen_gpu),
      arrays(name, prepared, memory, gpu) {
  if (memory == Memory::host) return;
  stream = Stream(kinescope::Device::cuda, {.name = "library"});
  if (auto* scratch = dynamic_cast<FixedScratch*>(prepared.kernel.get()))
    most_rows_a_launch = scratch->fix_scratch(stream);
}

Operation::State::~State() {
  const GpuVisit visit(gpu);
  prepared.kernel.reset();
  stream = Stream(kinescope::Device::cpu);
}

void Operation::State::run(std::span<const Input> inputs, std::span<const Output> outputs) {
  with_public_errors([&] {
    if (memory != Memory::host) {
      refuse("{} was prepared for device arrays. Call `launch`, or prepare it with Memory::host.",
             name);
    }
    const GpuVisit visit(gpu);
    const size_t batch = arrays.take(inputs, outputs);
    if (has_work(batch)) prepared.kernel->run(arrays.arguments(0, batch));
    if (prepared.next_frame) prepared.next_frame();
  });
}

void Operation::State::launch(std::span<const Input> inputs, std::span<const Output> outputs,
                              CUstream_st* onto) {
  with_public_errors([&] {
    if (memory != Memory::device) {
      refuse("{} was prepared for host arrays. Call `run`, or prepare it with Memory::device.",
             name);
    }
    const GpuVisit visit(gpu);
    const size_t batch = arrays.take(inputs, outputs);
    if (!has_work(batch)) return;
    const StreamDiversion diversion(stream, onto);
    size_t first = 0;
    do {
      const size_t rows = std::min(most_rows_a_launch, batch - first);
      prepared.kernel->launch(arrays.arguments(first, rows), stream);
      first += rows;
    } while (first < batch);
    if (prepared.next_frame) prepared.next_frame();
  });
}

Operation::Operation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Operation::Operation(Operation&&) noexcept = default;
Operation& Operation::operator=(Operation&&) noexcept = default;
Operation::~Operation() = default;

const std::vector<Port>& Operation::inputs() const { return state_->prepared.inputs; }
const std::vector<Port>& Operation::outputs() const { return state_->prepared.outputs; }
std::vector<std::string> Operation::part_names() const { return state_->prepared.part_names; }
std::vector<std::string> Operation::warnings() const { return state_->prepared.warnings; }

void Operation::follow(const Robot& changed) {
  with_public_errors([&] {
    Prepared& prepared = state_->prepared;
    if (!prepared.follow)
      refuse("{} has its robot compiled in. Prepare it with the option `live`.", state_->name);
    if (changed.state_->loaded != state_->loaded)
      refuse("{} can follow only what `with` makes of its own robot.", state_->name);
    const GpuVisit visit(state_->gpu);
    prepared.follow(prepared, changed.state_->workspace);
  });
}

void Operation::run(std::initializer_list<Input> inputs, std::initializer_list<Output> outputs) {
  state_->run(inputs, outputs);
}

void Operation::run(const std::vector<Input>& inputs, const std::vector<Output>& outputs) {
  state_->run(inputs, outputs);
}

void Operation::launch(std::initializer_list<Input> inputs, std::initializer_list<Output> outputs,
                       CUstream_st* stream) {
  state_->launch(inputs, outputs, stream);
}

void Operation::launch(const std::vector<Input>& inputs, const std::vector<Output>& outputs,
                       CUstream_st* stream) {
  state_->launch(inputs, outputs, stream);
}

}  // namespace kinescope::v1
