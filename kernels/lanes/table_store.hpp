#pragma once

#include <map>
#include <span>
#include <vector>

#include "kernels/runtime/buffer.hpp"

namespace kinescope::lanes {

/// Owns the tables that a kernel's record points to, in the memory of the kernel's device.
class TableStore {
 public:
  explicit TableStore(Device device) : stream_(device, {.name = "tables"}) {}

  template <class Value>
  const Value* copy_of(const std::vector<Value>& values) {
    return reinterpret_cast<const Value*>(copy_bytes(std::as_bytes(std::span(values))));
  }

  /// For a large table that never changes while its owner lives. It is copied to a GPU only once.
  template <class Value>
  const void* share(std::shared_ptr<const void> owner, const std::vector<Value>& values) {
    return share_bytes(std::move(owner), std::as_bytes(std::span(values)));
  }

  /// Makes a GPU's copies and waits for them. It frees what has not been asked for since the last
  /// call.
  void drop_earlier();

 private:
  struct Shared {
    std::shared_ptr<const void> owner;
    Buffer copy;
  };
  /// Small tables lie together, and go to a GPU in one copy.
  struct Page {
    Buffer place;
    std::vector<std::byte> waiting{};
    size_t used = 0;
  };
  struct Generation {
    std::vector<Page> pages;
    std::map<const void*, Shared> shared;
  };

  Buffer buffer_of(std::span<const std::byte> bytes) const;
  const std::byte* copy_bytes(std::span<const std::byte> bytes);
  const std::byte* share_bytes(std::shared_ptr<const void> owner, std::span<const std::byte> bytes);

  Stream stream_;
  Generation earlier_;
  Generation latest_;
};

}  // namespace kinescope::lanes
