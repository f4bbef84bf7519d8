#pragma once

#include <deque>

#include "app/view/gl.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

/// Gives the profiler a lane for OpenGL, from timestamps that are read only once they are ready.
class DrawClock {
 public:
  /// Runs `draw` as a range, on the CPU and in OpenGL's queue.
  template <class Draw>
  void time(const char* name, const Draw& draw) {
    const profiler::Range range(profiler::Domain::drawing, name);
    if (!profiler::is_recording()) return draw();
    collect();
    Span& span = spans_.emplace_back(name);
    glQueryCounter(span.start, GL_TIMESTAMP);
    draw();
    glQueryCounter(span.end, GL_TIMESTAMP);
  }

 private:
  using Query = gl::Object<&glGenQueries, &glDeleteQueries>;
  struct Span {
    const char* name;
    Query start{};
    Query end{};
  };

  void collect();

  std::deque<Span> spans_;
  double offset_ = 0;  ///< From OpenGL's clock to the profiler's.
  double next_calibration_ = 0;
};

}  // namespace kinescope
