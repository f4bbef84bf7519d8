#pragma once

namespace kinescope {

/// An OpenGL 3.3 context that needs no display, current while it lives. It takes a GPU if one
/// works, and otherwise Mesa's software device.
class EglContext {
 public:
  /// Adds the environment's Mesa after the system's drivers. Call it before any thread starts.
  static void offer_own_mesa();

  EglContext();
  ~EglContext();
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

 private:
  bool start_on(void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace kinescope
