#include "app/panels/export_dialog.hpp"

#include <format>

#include "app/panels/notices.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {

void ExportDialog::show(const Workbench& bench) {
  if (bench.simulator.is_shown) {
    if (bench.simulator.now() == nullptr || bench.rollouts_progress()) return;
    rollout_duration_ = std::max(std::ceil(bench.simulator.now()->moment->time), 1.0);
    return rollouts_dialog_.show(bench.robot().path.stem().string() + "_rollout.npz");
  }
  ignore_limits_ = false;
  dialog_.show(bench.robot().path.stem().string() + "_trajectory.csv");
}

void ExportDialog::draw(Workbench& bench) {
  const auto draw_verdict = [&] {
    const TimedMove& timed = bench.timed();
    ui::dim_text(std::format("{} samples over {:.4g} s, in SI units, as .csv or .npz.",
                             timed.samples, timed.duration()));
    draw_remarks(timed);
    if (timed.violations.empty()) return true;
    ui::checkbox("Export it although it breaks limits", ignore_limits_);
    return ignore_limits_;
  };
  if (const auto path = dialog_.draw(draw_verdict)) bench.export_to(*path, ignore_limits_);

  const auto draw_duration = [&] {
    ui::dim_text("Simulated afresh from the start, with the present settings and no pull.");
    ui::dim_text("A large ensemble gets fewer samples, to keep the file small.");
    ui::label("Duration");
    ui::number("Rollout duration", rollout_duration_, {1e-3, 1e4}, 0.05F, "%.3f s");
    return true;
  };
  if (const auto path = rollouts_dialog_.draw(draw_duration))
    bench.export_rollouts_to(*path, rollout_duration_);
}

}  // namespace kinescope
