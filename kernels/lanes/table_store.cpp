#include "kernels/lanes/table_store.hpp"

#include <utility>

namespace kinescope::lanes {

Buffer TableStore::buffer_of(std::span<const std::byte> bytes) const {
  Buffer buffer(own_memory(stream_.device()), bytes.size(), stream_);
  stream_.copy(buffer.data(), bytes.data(), bytes.size());
  return buffer;
}

const std::byte* TableStore::copy_bytes(std::span<const std::byte> bytes) {
  return bytes.empty() ? nullptr : latest_.copies.emplace_back(buffer_of(bytes)).data();
}

const std::byte* TableStore::share_bytes(std::shared_ptr<const void> owner,
                                         std::span<const std::byte> bytes) {
  if (bytes.empty()) return nullptr;
  const bool is_host = stream_.device() == Device::cpu;
  latest_.shared.insert(earlier_.shared.extract(bytes.data()));
  if (!latest_.shared.contains(bytes.data()))
    latest_.shared.emplace(bytes.data(),
                           Shared{std::move(owner), is_host ? Buffer() : buffer_of(bytes)});
  return is_host ? bytes.data() : latest_.shared.at(bytes.data()).copy.data();
}

void TableStore::drop_earlier() {
  earlier_ = std::exchange(latest_, {});
  stream_.synchronize();
}

}  // namespace kinescope::lanes
