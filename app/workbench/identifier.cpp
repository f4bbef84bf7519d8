#include "app/workbench/identifier.hpp"

#include "engine/identification/example_log.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

using Purpose = ui::FileDialog::Purpose;

Identifier::Identifier(Workbench& bench)
    : log_dialog("Open a log with torques", Purpose::open, log_extensions()),
      urdf_dialog("Write the identified robot", Purpose::save, {".urdf"}),
      bench_(bench) {}

Identifier::Question Identifier::question() const {
  const Workspace& workspace = bench_.workspace;
  const auto& last = errand_.answer();
  const bool is_ours =
      errand_.answers(asked_) && (*last)->found && (*last)->found->setup == workspace.setup;
  Question now{workspace.robot->source, workspace.log, is_ours ? asked_.setup : workspace.setup,
               options};
  if (now != asked_) now.setup = workspace.setup;
  return now;
}

void Identifier::follow() {
  const Question now = question();
  if (errand_.is_busy() && now != asked_) stop();
  if (!now.log) errand_.forget();
  if (!now.log || example_.use_count() > 1) return;
  errand_.ask(bench_.jobs, "Identifying", now, [&] {
    asked_ = now;
    progress_ = std::make_shared<Progress>();
    return [of = bench_.workspace, wanted = options, compute = bench_.options().compute,
            progress = progress_] {
      const auto outcome = std::make_shared<Outcome>();
      try {
        outcome->found = identify(of, wanted, compute, [&](double share) {
          if (progress->is_stopped) throw Error("The fit was stopped.");
          progress->share = share;
        });
        const auto& [time, measured, before, after] = outcome->found->traces;
        outcome->measured = {measured, time.size()};
        outcome->before = {before, time.size()};
        outcome->after = {after, time.size()};
      } catch (const Error& error) {
        outcome->problem = error.what();
      }
      return std::shared_ptr<const Outcome>(outcome);
    };
  });
}

const Identifier::Outcome* Identifier::outcome() const {
  return errand_.answers(question()) ? errand_.answer()->get() : nullptr;
}

const Identification* Identifier::found() const {
  const Outcome* latest = outcome();
  return latest != nullptr && latest->found ? &*latest->found : nullptr;
}

std::optional<double> Identifier::progress() const {
  return errand_.is_busy() ? std::optional(progress_->share.load()) : std::nullopt;
}

void Identifier::open_example() {
  bench_.jobs.start(
      "Simulating a log", [&bench = bench_, example = example_, of = bench_.workspace,
                           with_payload = options.payload_only, seed = bench_.random(),
                           compute = bench_.options().compute] {
        return [&bench, example, robot = of.robot,
                log = std::make_shared<const Log>(example_log(of, with_payload, seed, compute))] {
          if (bench.workspace.robot != robot) return;
          bench.commit();
          *example = bench.workspace.log = log;
          bench.refresh();
          bench.wants_framing = true;
          bench.playback.seek(0);
          bench.playback.toggle();
        };
      });
}

void Identifier::seek_payload(bool only) {
  const bool is_changed = std::exchange(options.payload_only, only) != only;
  if (is_changed && bench_.workspace.log && bench_.workspace.log == example_->lock())
    open_example();
}

void Identifier::apply() {
  if (const Identification* latest = found()) kinescope::apply(*latest, bench_.workspace);
}

void Identifier::write_urdf(const std::filesystem::path& path) {
  if (found() == nullptr)
    return bench_.messages.report("Nothing was written, as the log or the setup has changed.");
  bench_.write_with_notes(
      path, [latest = *errand_.answer(), of = bench_.workspace](const std::filesystem::path& to) {
        return write_identified_urdf(to, *latest->found, of);
      });
}

}  // namespace kinescope
