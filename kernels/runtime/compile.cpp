#include "kernels/runtime/compile.hpp"

#include <nvrtc.h>

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/runtime/cache_file.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw Error("NVRTC failed: {}.", nvrtcGetErrorString(status));
}

std::vector<std::string> options_for(const CompileRequest& request) {
  // Traced code has already chosen its fused multiply-adds.
  std::vector<std::string> options{formatted("--gpu-architecture=sm_{}", request.architecture),
                                   "--std=c++20", "--minimal",
                                   "--device-as-default-execution-space"};
  if (request.fast_math) {
    options.emplace_back("--use_fast_math");
  } else if (request.is_relaxed) {
    options.insert(options.end(), {"--prec-sqrt=false", "--prec-div=false", "--ftz=true"});
  } else {
    options.emplace_back("--fmad=false");
  }
  if (request.most_registers > 0) {
    options.push_back(formatted("--maxrregcount={}", request.most_registers));
  }
  return options;
}

std::string run_nvrtc(const CompileRequest& request, const std::vector<std::string>& options) {
  const profiler::Range range(profiler::Domain::work, "NVRTC");
  nvrtcProgram program = nullptr;
  check_nvrtc(
      nvrtcCreateProgram(&program, request.source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  const auto fetch = [&](auto get_size, auto get_bytes) {
    size_t size = 0;
    check_nvrtc(get_size(program, &size));
    std::string bytes(size, '\0');
    check_nvrtc(get_bytes(program, bytes.data()));
    return bytes;
  };

  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  if (nvrtcCompileProgram(program, std::ssize(words), words.data()) != NVRTC_SUCCESS) {
    throw Error("NVRTC could not compile a kernel:\n{}",
                fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str());
  }
  return fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

std::string cache_key(const CompileRequest& request, const std::vector<std::string>& options) {
  int major = 0;
  int minor = 0;
  check_nvrtc(nvrtcVersion(&major, &minor));
  std::string recipe = formatted("{}.{}", major, minor);
  for (const std::string& option : options) recipe += option;
  return digest(recipe + request.source);
}

}  // namespace

std::string compile_to_cubin(const CompileRequest& request, const fs::path& cache_folder) {
  const std::vector<std::string> options = options_for(request);
  if (cache_folder.empty()) return run_nvrtc(request, options);

  const fs::path path = cache_folder / (cache_key(request, options) + ".kernel");
  // Threads that want the same code wait for one of them to compile it.
  static std::array<std::mutex, 256> turns;
  const std::scoped_lock turn(turns[hash_value(path) % turns.size()]);
  if (auto cubin = read_cached(path)) return *std::move(cubin);
  std::string cubin = run_nvrtc(request, options);
  write_cached(path, cubin);
  return cubin;
}

}  // namespace kinescope
