#include "kernels/runtime/gpu_kernel.hpp"

#include <cstring>

#include "kernels/dynamics/model.hpp"
#include "kernels/lanes/back_ends.hpp"
#include "kernels/lanes/lane_text.hpp"
#include "kernels/trace/function_source.hpp"
#include "kernels/trace/item_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::lanes {
namespace {

constexpr std::string_view item_text =
#include "kernels/lanes/thread_item.cuh.inc"
    ;

size_t placed_count(const Plan& plan) { return plan.placing.body.results.size(); }
size_t uniform_count(const Plan& plan) { return plan.placing.prologue.results.size() + 1; }

std::string kernel_text(const Plan& plan, std::string_view record) {
  const Signature& signature = plan.signature;
  const auto moves = [](const std::vector<Port>& ports, std::string_view verb,
                        std::string_view side, size_t row) {
    std::string text;
    for (size_t i = 0; i < ports.size(); row += ports[i++].width()) {
      if (ports[i].width() == 0) continue;
      text += formatted("    {0}_row<{1}>(item, arguments.{2}[{3}], {2} + {4});\n", verb,
                        ports[i].width(), side, i, row);
    }
    return text;
  };
  return formatted(R"(
extern "C" __global__ void {}(const __grid_constant__ Arguments arguments) {{
  for_each_item(arguments.call, [&](const Item& item) __attribute__((always_inline)) {{
    Real inputs[{}], outputs[{}], placed[places_in_shared ? 1 : placed_count + 1];
{}
    Work work{{inputs, places_in_shared ? shared_rows() : placed, outputs, !item.is_spare(), {{arguments}}}};
    {}({}, work);
    if (staged) __syncwarp();
{}  }});
  arguments.call.announce();
}}
)",
                   entry_name(signature.name), 1 + width_of(signature.inputs),
                   width_of(signature.outputs), moves(signature.inputs, "read", "inputs", 1),
                   function_of(plan.recipe.query), record,
                   moves(signature.outputs, "write", "outputs", 0));
}

class CudaKernel final : public GpuKernel {
 public:
  CudaKernel(Plan plan, const Subject& subject, const KernelConfig& config,
             const trace::CudaSource& source)
      : GpuKernel(plan.signature, config, source.request,
                  std::max(sizeof(WorldRecord<double>), sizeof(FieldRecord<double>)) +
                      uniform_count(plan) * sizeof(double)),
        recipe_(std::move(plan.recipe)),
        placing_(std::move(plan.placing)),
        shared_bytes_an_item_(source.shared_bytes_an_item) {
    follow(subject);
  }

  void set_parameters(std::span<const double> parameters) override {
    placing_.set_parameters(parameters);
  }

  void follow(const Subject& subject) override {
    set_parameters(dynamics::live_parameters(subject.tree));
    record_ = recipe_.record(subject, placing_->precision, store_);
    store_.drop_earlier();
  }

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    const int threads = tuning().block_x;
    return {blocks_for(arguments.count, threads * tuning().items), threads, 1,
            threads * shared_bytes_an_item_};
  }

  void write_extras(const Arguments& /*arguments*/, std::byte* place) override {
    std::memcpy(place, record_.data(), record_.size());
    placing_.refresh_uniforms(1, place + record_.size());
  }

  Recipe recipe_;
  trace::LiveProgram placing_;
  size_t shared_bytes_an_item_;
  TableStore store_{Device::cuda};
  std::vector<std::byte> record_;
};

}  // namespace

Tuning default_gpu_tuning(const Plan& plan) {
  if (placed_count(plan) == 0)
    return {.block_x = 256, .grid = 8, .registers = 64, .variant = in_local};
  return {.block_x = 32,
          .registers = plan.placing.precision == Precision::f64 ? 168 : 80,
          .variant = in_local};
}

std::string_view function_of(Query query) {
  return std::array{
      "find_verdict",   "find_motion_verdict", "find_clearance",   "find_cost",
      "find_potential", "find_joint_field",    "find_cost_hessian"}[static_cast<size_t>(query)];
}

trace::CudaSource cuda_source(const Plan& plan, const KernelConfig& config,
                              std::string_view world) {
  const Signature& signature = plan.signature;
  size_t widest = 0;
  for (const auto* ports : {&signature.inputs, &signature.outputs})
    widest = std::max(widest, std::ranges::max(*ports, {}, &Port::width).width());
  const bool uses_shared = config.tuning->variant == in_shared;
  const bool is_staged = uses_shared && config.layout == Layout::batch_first && widest <= 64;
  const size_t pitch = uses_shared ? std::max(placed_count(plan), is_staged ? widest | 1 : 0) : 0;

  const bool takes_record = world.empty();
  const std::string record = formatted("  {}Record<Real> record;\n",
                                       plan.recipe.query == Query::potential ? "Field" : "World");
  const std::string arguments = formatted(
      "struct Arguments {{\n  Call call;\n  const Given* inputs[{}];\n  Stored* outputs[{}];\n"
      "{}  Real uniforms[{}];\n}};\n"
      "constexpr int placed_count = {};\nconstexpr bool places_in_shared = {};\n",
      signature.inputs.size(), signature.outputs.size(), takes_record ? record : "",
      uniform_count(plan), placed_count(plan), uses_shared);
  CompileRequest request = gpu_source(
      config, formatted("{}{}{}{}{}{}{}{}{}", trace::item_mover_source(config, is_staged, pitch),
                        takes_record ? records_text : "", arguments,
                        trace::function_source(plan.placing, "place_item", config.fast_math),
                        thread_text, item_text, collision_text, queries_text,
                        kernel_text(plan, takes_record ? "arguments.record" : world)));
  request.is_relaxed = true;
  return {std::move(request), pitch * size_of(plan.placing.precision)};
}

std::unique_ptr<Kernel> make_gpu_kernel(Plan plan, const Subject& subject,
                                        const KernelConfig& config) {
  const trace::CudaSource source = cuda_source(plan, config);
  return std::make_unique<CudaKernel>(std::move(plan), subject, config, source);
}

}  // namespace kinescope::lanes
