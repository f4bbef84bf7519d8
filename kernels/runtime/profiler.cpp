#include "kernels/runtime/profiler.hpp"

#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <list>
#include <mutex>
#include <set>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/stream_span.hpp"

namespace kinescope::profiler {
namespace {

constexpr std::array domain_names{"kernel", "copy", "interop", "drawing", "interface", "work"};

struct Record {
  std::mutex mutex;
  std::set<std::string, std::less<>> texts;
  std::set<const char*> lanes_in_use;
  std::deque<Event> events;
  std::list<std::pair<Event, std::unique_ptr<StreamSpan>>> unfinished;
  size_t capacity = 0;
  size_t dropped = 0;

  const char* keep(std::string_view text) {
    const auto found = texts.find(text);
    return (found != texts.end() ? found : texts.emplace(text).first)->c_str();
  }

  void append(Event event) {
    event.name = keep(event.name);
    events.push_back(event);
    for (; events.size() > capacity; ++dropped) events.pop_front();
  }

  void collect() {
    unfinished.remove_if([this](auto& entry) {
      if (!entry.second->is_over()) return false;
      if (entry.second->measure(entry.first)) append(entry.first);
      return true;
    });
  }
};

/// Never destroyed, since threads' lanes outlive static objects.
Record& record() {
  static auto* one = new Record;
  return *one;
}

std::atomic<bool> recording = false;
thread_local int mutes = 0;
thread_local int depth = 0;

nvtxDomainHandle_t nvtx_domain(Domain domain) {
  static const auto handles = [] {
    std::array<nvtxDomainHandle_t, domain_names.size()> made{};
    std::ranges::transform(domain_names, made.begin(), [](const char* name) {
      return nvtxDomainCreateA(formatted("Kinescope {}", name).c_str());
    });
    return made;
  }();
  return handles[static_cast<size_t>(domain)];
}

const char* thread_lane() {
  thread_local const Lane lane(gettid() == getpid() ? "CPU main" : "CPU worker");
  return lane.name();
}

}  // namespace

const char* to_string(Domain domain) { return domain_names[static_cast<size_t>(domain)]; }

double now() {
  static const auto origin = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin).count();
}

bool is_recording() { return recording.load(std::memory_order_relaxed); }

void start_recording(size_t capacity) {
  const std::scoped_lock lock(record().mutex);
  record().capacity = std::max(record().capacity, capacity);
  recording = true;
}

void stop_recording() { recording = false; }

void clear() {
  const std::scoped_lock lock(record().mutex);
  record().events.clear();
  record().unfinished.clear();
  record().dropped = 0;
}

void add(const Event& event) {
  const std::scoped_lock lock(record().mutex);
  record().append(event);
}

std::vector<Event> events(double since) {
  const std::scoped_lock lock(record().mutex);
  record().collect();
  std::vector<Event> found;
  std::ranges::copy_if(record().events, std::back_inserter(found),
                       [=](const Event& event) { return event.start + event.seconds >= since; });
  return found;
}

size_t dropped() {
  const std::scoped_lock lock(record().mutex);
  return record().dropped;
}

void start_capture() { check_cuda(cudaProfilerStart(), "cudaProfilerStart"); }
void stop_capture() { check_cuda(cudaProfilerStop(), "cudaProfilerStop"); }

Lane::Lane(const std::string& kind) {
  const std::scoped_lock lock(record().mutex);
  name_ = record().keep(kind);
  for (int number = 2; !record().lanes_in_use.insert(name_).second; ++number) {
    name_ = record().keep(formatted("{} {}", kind, number));
  }
}

Lane::~Lane() {
  const std::scoped_lock lock(record().mutex);
  record().lanes_in_use.erase(name_);
}

Range::Range(Domain domain, const char* name) : event_{name, nullptr, domain} {
  const nvtxEventAttributes_t attributes{.version = NVTX_VERSION,
                                         .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                         .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                         .message = {name}};
  nvtxDomainRangePushEx(nvtx_domain(domain), &attributes);
  if (is_recording() && mutes == 0) event_ = {name, thread_lane(), domain, depth++, now()};
}

Range::Range(Domain domain, const char* name, const Stream& stream) : Range(domain, name) {
  if (event_.lane != nullptr && stream.device() == Device::cuda) {
    span_ = std::make_unique<StreamSpan>(stream);
  }
}

Range::~Range() {  // NOLINT(bugprone-exception-escape): only running out of memory throws.
  nvtxDomainRangePop(nvtx_domain(event_.domain));
  if (event_.lane == nullptr) return;
  if (span_) span_->close();
  event_.seconds = now() - event_.start;
  --depth;

  const std::scoped_lock lock(record().mutex);
  record().append(event_);
  if (!span_) return;
  record().unfinished.emplace_back(record().events.back(), std::move(span_));
  constexpr size_t worth_collecting = 64;
  if (record().unfinished.size() % worth_collecting == 0) record().collect();
}

Mute::Mute() { ++mutes; }
Mute::~Mute() { --mutes; }

}  // namespace kinescope::profiler
