#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/runtime/stream.hpp"

// Scoped ranges, which always go to NVTX, and go to the process's own record while it is on.
namespace kinescope::profiler {

/// Each is an NVTX domain.
enum class Domain { kernel, copy, interop, drawing, interface, work };

const char* to_string(Domain domain);

/// A finished range. Its texts last as long as the process.
struct Event {
  const char* name;
  const char* lane;
  Domain domain = Domain::work;
  int depth = 0;  ///< Ranges that it lies inside.
  double start = 0;
  double seconds = 0;
};

/// Seconds on the clock that events use.
double now();

bool is_recording();
/// Keeps the latest `capacity` events, or as many as an earlier call asked for if that was more.
void start_recording(size_t capacity = 200'000);
void stop_recording();
void clear();
/// For a device with a clock of its own, such as OpenGL's.
void add(const Event& event);
/// Those that ended after `since`. It never waits: ranges that a GPU has yet to finish come later.
std::vector<Event> events(double since = 0);
/// Events that there was no room for.
size_t dropped();

/// Start and stop a capture in an Nsight tool that was told to wait for them.
void start_capture();
void stop_capture();

/// A row of the timeline, for a thread or a stream. Those that exist at once get different numbers.
class Lane {
 public:
  explicit Lane(const std::string& kind);
  ~Lane();
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  const char* name() const { return name_; }

 private:
  const char* name_;
};

class StreamSpan;

class Range {
 public:
  Range(Domain domain, const char* name);
  /// On a GPU's stream, it also marks the work that is queued during it.
  Range(Domain domain, const char* name, const Stream& stream);
  ~Range();
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;

 private:
  Event event_;  ///< It has a lane only if it is being recorded.
  std::unique_ptr<StreamSpan> span_;
};

/// Keeps this thread's ranges out of the record, where they would disturb a timing or a graph.
class Mute {
 public:
  Mute();
  ~Mute();
  Mute(const Mute&) = delete;
  Mute& operator=(const Mute&) = delete;
};

}  // namespace kinescope::profiler
