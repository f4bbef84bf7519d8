#include "app/workbench/jobs.hpp"

namespace kinescope {

void Jobs::start(std::string label, std::function<Finish()> work) {
  running_.push_back({std::move(label), std::async(std::launch::async, std::move(work))});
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
