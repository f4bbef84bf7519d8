#include "app/view/draw_clock.hpp"

namespace kinescope {

void DrawClock::collect() {
  if (profiler::now() >= next_calibration_) {
    GLint64 nanoseconds = 0;
    glGetInteger64v(GL_TIMESTAMP, &nanoseconds);
    offset_ = profiler::now() - nanoseconds / 1e9;
    next_calibration_ = profiler::now() + 10;
  }
  const auto read = [](GLuint query, GLenum what) {
    GLint64 value = 0;
    glGetQueryObjecti64v(query, what, &value);
    return value;
  };
  for (; !spans_.empty() && read(spans_[0].end, GL_QUERY_RESULT_AVAILABLE) != 0;
       spans_.pop_front()) {
    const GLint64 start = read(spans_[0].start, GL_QUERY_RESULT);
    const GLint64 end = read(spans_[0].end, GL_QUERY_RESULT);
    profiler::add({spans_[0].name, "OpenGL", profiler::Domain::drawing, 0, offset_ + start / 1e9,
                   (end - start) / 1e9});
  }
}

}  // namespace kinescope
