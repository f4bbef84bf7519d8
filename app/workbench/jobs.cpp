#include "app/workbench/jobs.hpp"

#include "kernels/runtime/profiler.hpp"

namespace kinescope {

void Jobs::start(std::string label, std::function<Finish()> work, Manner manner) {
  auto result = std::async(std::launch::async, [label, work = std::move(work)] {
    const profiler::Range range(profiler::Domain::work, label.c_str());
    return work();
  });
  running_.push_back({std::move(label), manner, std::move(result)});
}

std::string Jobs::label() const {
  const auto job =
      std::ranges::find(running_.rbegin(), running_.rend(), Manner::announced, &Job::manner);
  return job != running_.rend() ? job->label : "";
}

void Jobs::poll(Messages& messages) {
  for (auto job = running_.begin(); job != running_.end();) {
    if (job->result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      ++job;
      continue;
    }
    try {
      job->result.get()();
    } catch (const std::exception& error) {
      messages.report(error.what());
    }
    job = running_.erase(job);
  }
}

void Jobs::wait(Messages& messages) {
  while (busy()) {
    running_.front().result.wait();
    poll(messages);
  }
}

}  // namespace kinescope
