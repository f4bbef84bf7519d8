#include "kernels/control/ilqr.hpp"

#include "kernels/runtime/profiler.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope::control {
namespace {

size_t second_width(const Task& task, const Sizes& is) {
  return task.second_order ? size_t{1} * is.m * is.z * is.z : 0;
}

/// A GPU wants all that fit, and a CPU few enough to stay in its cache.
size_t chunk_for(const Task& task, size_t guesses, const KernelConfig& config) {
  const Sizes is = sizes_of(task.tree);
  const double knot_bytes = sizeof(double) * (task.steps + 1.0);
  const double held = knot_bytes * guesses * is.kept;
  const double each = knot_bytes * (second_width(task, is) + is.m * is.z + is.derivatives +
                                    is.gains + is.kept * trials);
  const bool is_gpu = config.device == Device::cuda;
  const double room = is_gpu ? std::min(0.5 * selected_gpu().memory_bytes, 16e9) : 4e9;
  if (held + each > room) {
    throw Error(
        "This optimisation needs {:.1f} GB, and may have {:.1f} GB. Take fewer steps or guesses{}.",
        (held + each) / 1e9, room / 1e9,
        task.second_order ? ", or leave out the second order" : "");
  }
  const size_t wanted = is_gpu ? guesses : std::min<size_t>(guesses, 4 * config.most_threads());
  return std::min<double>(wanted, (room - held) / each);
}

/// The limits on the torques, and then what a damping of 1 adds to the cost's curvatures.
std::vector<double> scales_of(const Task& task) {
  const size_t n = task.freedoms.size();
  std::vector<double> scales(4 * n);
  for (size_t k = 0; k < n; ++k) {
    const Freedom& freedom = task.freedoms[k];
    scales[k] = freedom.most_effort;
    scales[n + k] = task.step;
    scales[2 * n + k] = 0.01 * task.step;
    scales[3 * n + k] = task.step / (freedom.usual_effort * freedom.usual_effort);
  }
  return scales;
}

}  // namespace

Ilqr::Ilqr(const Task& task, size_t guesses, KernelConfig config)
    : sizes_(sizes_of(task.tree)),
      knots_(task.steps + 1),
      step_(task.step),
      chunk_(chunk_for(task, guesses, config)),
      stream_(config.device, {.name = "optimal control", .waits_at_end = true}),
      standings_(guesses),
      device_standings_(own_memory(config.device), stream_),
      q_(numbers(guesses * knots_ * sizes_.positions)),
      v_(numbers(guesses * knots_ * sizes_.n)),
      a_(numbers(v_.size())),
      tau_(numbers(v_.size())),
      stages_(numbers(guesses * knots_ * stage_numbers)),
      scales_(numbers(0)),
      by_state_(numbers(chunk_ * knots_ * sizes_.m * sizes_.m)),
      by_torque_(numbers(chunk_ * knots_ * sizes_.m * sizes_.n)),
      second_(numbers(chunk_ * knots_ * second_width(task, sizes_))),
      derivatives_(numbers(chunk_ * knots_ * sizes_.derivatives)),
      gains_(numbers(chunk_ * knots_ * sizes_.gains)),
      tried_(numbers(chunk_ * knots_ * sizes_.kept * trials)),
      room_(numbers(chunk_ * sizes_.sweep_room)) {
  config.precision = Precision::f64;
  config.batch = chunk_ * knots_;
  const Subject subject{.tree = task.tree, .number = task.step};
  gradient_ = find_kernel("step-gradient").prepare(subject, config);
  if (task.second_order) hessian_ = find_kernel("step-hessian").prepare(subject, config);
  cost_ = compile_cost_derivatives(task, config);
  passes_ = (config.device == Device::cuda ? make_gpu_passes : make_cpu_passes)(task, config);
  scales_.copy_from(scales_of(task));
  device_standings_.copy_from(standings_);
}

Ilqr::Numbers Ilqr::numbers(size_t count) const {
  Numbers buffer(own_memory(stream_.device()), stream_);
  buffer.resize(count);
  return buffer;
}

void Ilqr::set(size_t guess, const Knots& knots) {
  const auto put = [&](const std::vector<double>& from, const Numbers& to) {
    stream_.copy(to.data() + guess * from.size(), from.data(), from.size() * sizeof(double));
  };
  std::vector<double> stages(knots_ * stage_numbers);
  for (size_t knot = 0; knot < knots_; ++knot)
    write_stage({}, knots_ - 1 - knot, &stages[knot * stage_numbers]);
  put(knots.q, q_);
  put(knots.v, v_);
  put(knots.a, a_);
  put(knots.tau, tau_);
  put(stages, stages_);
}

Knots Ilqr::knots(size_t guess) const {
  const auto get = [&](const Numbers& from) {
    std::vector<double> to(from.size() / standings_.size());
    stream_.copy(to.data(), from.data() + guess * to.size(), to.size() * sizeof(double));
    stream_.synchronize();
    return to;
  };
  return {get(q_), get(v_), get(a_), get(tau_)};
}

void Ilqr::iterate() {
  const profiler::Range range(profiler::Domain::work, "an iteration of optimal control");
  const auto is_going = [&](size_t guess) { return standings_[guess].status == Status::going; };
  for (size_t first = 0; first < standings_.size(); ++first) {
    if (!is_going(first)) continue;
    size_t count = std::min(chunk_, standings_.size() - first);
    while (!is_going(first + count - 1)) --count;
    iterate(first, count);
    first += count - 1;
  }
  device_standings_.copy_to(standings_);
}

void Ilqr::iterate(size_t first, size_t count) {
  const auto own = [&](const Numbers& all) {
    return all.data() + first * (all.size() / standings_.size());
  };
  const std::array<const void*, 5> inputs{own(q_), own(v_), own(tau_), own(a_), own(stages_)};
  const auto launch = [&](Kernel& kernel, std::initializer_list<void*> outputs) {
    kernel.launch(
        {std::span(inputs).first(kernel.signature().inputs.size()), outputs, count * knots_},
        stream_);
  };
  const bool is_second =
      hessian_ && std::ranges::any_of(standings().subspan(first, count), [](const Standing& one) {
        return one.status == Status::going && one.is_near != 0;
      });
  launch(*gradient_, {by_state_.data(), by_torque_.data()});
  if (is_second) launch(*hessian_, {second_.data()});
  launch(*cost_, {derivatives_.data()});
  passes_->queue({.steps = static_cast<int>(knots_ - 1),
                  .step = step_,
                  .most_efforts = scales_.data(),
                  .damping_scales = scales_.data() + sizes_.n,
                  .standings = device_standings_.data() + first,
                  .q = own(q_),
                  .v = own(v_),
                  .a = own(a_),
                  .tau = own(tau_),
                  .stages = own(stages_),
                  .by_state = by_state_.data(),
                  .by_torque = by_torque_.data(),
                  .second = is_second ? second_.data() : nullptr,
                  .derivatives = derivatives_.data(),
                  .gains = gains_.data(),
                  .tried = tried_.data(),
                  .room = room_.data()},
                 count, stream_);
}

}  // namespace kinescope::control
