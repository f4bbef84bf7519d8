#include "kernels/linalg/nvidia_library.hpp"

#include <dlfcn.h>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_fault.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::linalg {

NvidiaLibrary::NvidiaLibrary(std::string name, const std::string& file) : name_(std::move(name)) {
  const profiler::Range range(profiler::Domain::work, "load a library");
  handle_ = dlopen(file.c_str(), RTLD_LAZY);
  if (handle_ == nullptr)
    throw Error("{} could not be loaded ({}). Install it, or use --device cpu.", name_, dlerror());
}

void* NvidiaLibrary::find(const char* function) const {
  void* found = dlsym(handle_, function);
  if (found == nullptr) throw Error("This version of {} has no {}.", name_, function);
  return found;
}

void NvidiaLibrary::check(int status, const char* function) const {
  if (status != 0)
    throw_gpu_fault({formatted("{} failed with {}'s status {}.", function, name_, status)});
}

}  // namespace kinescope::linalg
