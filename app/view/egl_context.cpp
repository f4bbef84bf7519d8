#include "app/view/egl_context.hpp"

#include <epoxy/egl.h>

#include <array>
#include <span>

#include "engine/io/folders.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

void EglContext::offer_own_mesa() {
  const std::string folders = "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:" +
                              (share_folder() / "egl_vendor.d").string();
  setenv("__EGL_VENDOR_LIBRARY_DIRS", folders.c_str(), 0);
}

EglContext::EglContext() {
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
  }
  // Software comes last in the list.
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    if (start_on(device)) return;
  }
  throw Error("No EGL device offers OpenGL 3.3, so nothing can be drawn. Install Mesa's EGL.");
}

bool EglContext::start_on(void* device) {
  // With epoxy, eglGetPlatformDisplay aborts.
  display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (eglInitialize(display_, nullptr, nullptr) != EGL_TRUE) return false;
  eglBindAPI(EGL_OPENGL_API);
  constexpr std::array wanted{EGL_CONTEXT_MAJOR_VERSION,
                              3,
                              EGL_CONTEXT_MINOR_VERSION,
                              3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                              EGL_NONE};
  context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
  return context_ != EGL_NO_CONTEXT &&
         eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
}

EglContext::~EglContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace kinescope
