// How a generated header launches its kernels. It needs launch_shapes.cuh.

enum class Crew { thread, team, sheet };

/// A kernel's tuning, and what follows from it.
struct Setting {
  Crew crew;
  int threads, items, grid;
  size_t shared_bytes;       ///< For each item, but for each block of a sheet.
  size_t most_shared_bytes;  ///< For each block. Zero is all there is.
  size_t lanes, sections;
};

/// What a kernel may take of one GPU.
struct Fit {
  int device = -1;
  int block_shared_bytes = 0;
  Teams teams;
};

inline cudaError_t allow_shared_bytes(const void* kernel, int bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

inline cudaError_t fit_to(int device, const void* kernel, const Setting& setting, Fit& fit) {
  cudaError_t error = cudaSuccess;
  const auto ask = [&](cudaDeviceAttr attribute) {
    int value = 0;
    if (error == cudaSuccess) error = cudaDeviceGetAttribute(&value, attribute, device);
    return size_t(value);
  };
  Fit found{device,
            int(ask(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
            {ask(cudaDevAttrMultiProcessorCount)}};
  if (setting.crew == Crew::team) {
    SharedRoom room{ask(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                    ask(cudaDevAttrReservedSharedMemoryPerBlock), size_t(found.block_shared_bytes)};
    if (setting.most_shared_bytes > 0)
      room.a_block = std::min(room.a_block, setting.most_shared_bytes);
    int fitting = 0;
    if (error == cudaSuccess) error = allow_shared_bytes(kernel, found.block_shared_bytes);
    if (error == cudaSuccess) {
      error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, kernel, setting.threads,
                                                            setting.shared_bytes);
    }
    found.teams = teams_for(found.teams.multiprocessors, room, fitting, setting.grid,
                            setting.threads, setting.shared_bytes);
  }
  if (error == cudaSuccess) fit = found;
  return error;
}

/// Each kernel and setting has an `Id` of its own, under which a thread remembers its fit.
template <int Id, class Arguments>
static cudaError_t launch(void (*entry)(Arguments), const Setting& setting, Arguments arguments,
                          cudaStream_t stream) {
  const size_t count = arguments.call.count;
  if (count == 0) return cudaSuccess;
  const void* kernel = reinterpret_cast<const void*>(entry);
  static thread_local Fit fit;
  int device = 0;
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess && device != fit.device) error = fit_to(device, kernel, setting, fit);
  if (error != cudaSuccess) return error;

  const size_t multiprocessors = fit.teams.multiprocessors;
  size_t blocks = 0;
  size_t shared_bytes = setting.shared_bytes;
  if (setting.crew == Crew::thread) {
    blocks = enough(count, setting.threads * setting.items);
    if (setting.grid > 0) blocks = std::min(blocks, setting.grid * multiprocessors);
    shared_bytes *= setting.threads;
  } else if (setting.crew == Crew::team) {
    const size_t items = fit.teams.items_for(count);
    blocks = enough(count, items);
    shared_bytes *= items;
  } else {
    blocks = sheet_blocks(multiprocessors, enough(count, setting.items) * setting.sections,
                          enough(setting.items * setting.lanes, setting.threads), setting.threads);
  }
  if (count >> 40 != 0 || blocks >> 31 != 0) return cudaErrorInvalidValue;
  if (shared_bytes > 48 << 10) error = allow_shared_bytes(kernel, fit.block_shared_bytes);
  if (error != cudaSuccess) return error;
  void* argument = &arguments;
  return cudaLaunchKernel(kernel, unsigned(blocks), setting.threads, &argument, shared_bytes,
                          stream);
}
