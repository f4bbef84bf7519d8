#include "app/panels/gpu_panel.hpp"

#include "app/ui/widgets.hpp"
#include "app/view/gl.hpp"
#include "app/view/palette.hpp"
#include "engine/compute/device_facts.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

void draw_facts(const std::vector<Fact>& facts) {
  for (const auto& [name, value] : facts) ui::fact(name, value, ui::em(9.5F));
}

void draw_device(Workbench& bench) {
  ui::heading("Device");
  std::vector<int> choices{-1};
  for (const GpuInfo& gpu : cuda_info().gpus) {
    if (cuda_info().usable()) choices.push_back(gpu.index);
  }
  const int current = bench.device() == Device::cuda ? selected_gpu().index : -1;
  int chosen = current;
  ImGui::BeginDisabled(bench.jobs.busy());
  ui::pick("Run on", chosen, choices, [](int index) {
    return index < 0 ? "CPU" : formatted("GPU {}: {}", index, cuda_info().gpus[index].name);
  });
  ImGui::EndDisabled();
  ui::tooltip("Where all kernels run. It cannot be changed while work is under way.");

  draw_facts(current < 0 ? facts_of(cpu_info()) : facts_of(selected_gpu()));
  draw_facts({{"OpenGL", std::string(gl::renderer_name())}});
  ui::note(cuda_info().usable() ? bench.fallback_reason() : cuda_info().problem,
           ui::colour(palette::goal));
  if (chosen != current) bench.use_gpu(chosen < 0 ? std::nullopt : std::optional(chosen));
}

void draw_ceilings(Lab& lab) {
  ui::heading("Measured ceilings");
  draw_facts(facts_of(lab.ceilings().value_or(Ceilings{})));
  if (ui::button("Measure again", !lab.is_busy())) lab.forget_ceilings();
  ui::tooltip("These are the roofline's ceilings. Measuring them takes about a second.");
}

}  // namespace

void GpuPanel::draw_live_state(Workbench& bench) {
  ui::heading("Now");
  if (bench.device() == Device::cpu) return ui::dim_text("Only a GPU reports its state.");
  bench.wants_refreshing = true;
  if (next_.valid() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    try {
      latest_ = next_.get();
    } catch (const Error&) {
      latest_.reset();
    }
  }
  if (!next_.valid() && (asked_at_ == 0 || ImGui::GetTime() > asked_at_ + 0.5)) {
    asked_at_ = ImGui::GetTime();
    next_ = std::async(std::launch::async, read_telemetry);
  }
  if (latest_) draw_facts(facts_of(*latest_));
}

void GpuPanel::draw(Workbench& bench) {
  // Asking about the GPUs would wait for the driver to start.
  if (bench.is_changing_device()) return ui::dim_text("Preparing the GPU…");
  ui::columns({{1.4F, [&] { draw_device(bench); }},
               {1, [&] { draw_live_state(bench); }},
               {1, [&] { draw_ceilings(bench.lab); }}});
}

}  // namespace kinescope
