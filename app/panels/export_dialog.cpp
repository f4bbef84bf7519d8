#include "app/panels/export_dialog.hpp"

#include <format>

#include "app/panels/notices.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {

void ExportDialog::show(const Workbench& bench) {
  ignore_limits_ = false;
  dialog_.show(bench.robot().path.stem().string() + "_trajectory.csv");
}

void ExportDialog::draw(Workbench& bench) {
  const auto draw_verdict = [&] {
    const TimedMove& timed = bench.timed();
    ui::dim_text(std::format("{} samples over {:.4g} s, in SI units, as .csv or .npz.",
                             timed.samples, timed.line.duration));
    draw_remarks(timed);
    if (timed.violations.empty()) return true;
    ui::checkbox("Export it although it breaks limits", ignore_limits_);
    return ignore_limits_;
  };
  if (const auto path = dialog_.draw(draw_verdict)) bench.export_to(*path, ignore_limits_);
}

}  // namespace kinescope
