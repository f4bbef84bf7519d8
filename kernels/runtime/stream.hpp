#pragma once

#include <memory>
#include <optional>

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/memory_pool.hpp"

struct CUstream_st;

namespace kinescope {

struct StreamOptions {
  const char* name = "stream";  ///< For its lane in the profiler.
  bool is_urgent = false;       ///< Its blocks go before those of other streams.
  bool waits_at_end = false;    ///< Synchronise when the last copy of it is destroyed.
  /// The GPU's shared pool unless given. With a pool of its own, a stream shares nothing with
  /// others.
  std::optional<MemoryPool> pool{};
};

/// Work in order on one device. On the CPU there is no queue: each call does its work at once.
/// Copies of a Stream are the same stream.
class Stream {
 public:
  explicit Stream(Device device, const StreamOptions& options = {});

  Device device() const { return state_ ? Device::cuda : Device::cpu; }
  // These three are for a GPU's stream.
  CUstream_st* handle() const;
  const MemoryPool& pool() const;
  const char* lane() const;

  /// Between any two kinds of memory. Pageable sources may be changed as soon as it returns.
  void copy(void* to, const void* from, size_t bytes) const;
  /// Rows that lie `pitch` bytes apart.
  template <class Byte>
  struct Pitched {
    Byte* first;
    size_t pitch;
  };
  void copy_rows(Pitched<std::byte> to, Pitched<const std::byte> from, size_t row_bytes,
                 size_t rows) const;
  void fill(void* to, int byte, size_t bytes) const;
  void synchronize() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace kinescope
