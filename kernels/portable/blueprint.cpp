#include "kernels/portable/blueprint.hpp"

#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/cuda_kernel.hpp"
#include "kernels/trace/sheet_kernel.hpp"
#include "kernels/trace/sheet_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::portable {
namespace {

Launch launch_of(const trace::Program& program, const KernelConfig& config) {
  auto [request, shared_bytes, scatters] = emit_cuda(program, config);
  return {config.tuning->variant == trace::team ? Launch::Crew::team : Launch::Crew::thread,
          entry_name(program.name),
          std::move(request),
          *config.tuning,
          shared_bytes,
          program.uniforms(1)};
}

std::vector<Launch> launches_of(const trace::SheetProgram& sheet, KernelConfig config) {
  config.layout = Layout::batch_first;
  trace::Program head = sheet.head;
  head.name += "-terms";
  return {launch_of(head, config_for_head(head, config)),
          {.crew = Launch::Crew::sheet,
           .entry = entry_name(sheet.tail.name),
           .request = emit_sheet_cuda(sheet, config),
           .tuning = *config.tuning,
           .shared_bytes = shared_bytes(sheet, *config.tuning),
           .lanes = sheet.lanes(),
           .sections = sheet.sections()}};
}

CompileRequest source_of(const std::vector<Launch>& launches) {
  CompileRequest request = launches.back().request;
  if (launches.size() > 1) {
    request.source =
        formatted("namespace first_launch {{\n{}}}\n\nnamespace second_launch {{\n{}}}\n",
                  launches.front().request.source, request.source);
  }
  return request;
}

}  // namespace

void draft_with(KernelEntry& entry, const KernelEntry::Step<Blueprint>& draft) {
  entry.drafter = std::make_shared<Drafter>(Drafter{draft});
  entry.cuda_source = [draft](const Subject& subject, const KernelConfig& config) {
    return source_of(launches_of(draft(subject, config), config));
  };
}

std::vector<Launch> launches_of(const Blueprint& blueprint, const KernelConfig& config,
                                std::string_view world) {
  if (const auto* program = std::get_if<trace::Program>(&blueprint))
    return {launch_of(*program, config)};
  if (const auto* sheet = std::get_if<trace::SheetProgram>(&blueprint))
    return launches_of(*sheet, config);
  const auto& plan = std::get<lanes::Plan>(blueprint);
  auto [request, shared_bytes, scatters] = cuda_source(plan, config, world);
  return {{Launch::Crew::thread, entry_name(plan.signature.name), std::move(request),
           *config.tuning, shared_bytes, plan.placing.uniforms(1)}};
}

}  // namespace kinescope::portable
