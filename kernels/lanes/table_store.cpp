#include "kernels/lanes/table_store.hpp"

#include <utility>

namespace kinescope::lanes {

Buffer TableStore::buffer_of(std::span<const std::byte> bytes) const {
  Buffer buffer(own_memory(stream_.device()), bytes.size(), stream_);
  stream_.copy(buffer.data(), bytes.data(), bytes.size());
  return buffer;
}

const std::byte* TableStore::copy_bytes(std::span<const std::byte> bytes) {
  constexpr size_t line = 64;
  if (bytes.empty()) return nullptr;
  std::vector<Page>& pages = latest_.pages;
  if (pages.empty() || pages.back().used + bytes.size() > pages.back().place.size()) {
    const size_t size = std::max(bytes.size(), size_t{16384} << std::min<size_t>(pages.size(), 6));
    pages.push_back({Buffer(own_memory(stream_.device()), size, stream_)});
  }
  auto& [place, waiting, used] = pages.back();
  const size_t first = std::exchange(used, (used + bytes.size() + line - 1) / line * line);
  const bool is_host = stream_.device() == Device::cpu;
  if (!is_host) waiting.resize(first + bytes.size());
  std::ranges::copy(bytes, (is_host ? place.data() : waiting.data()) + first);
  return place.data() + first;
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
  for (const Page& page : latest_.pages) {
    if (!page.waiting.empty())
      stream_.copy(page.place.data(), page.waiting.data(), page.waiting.size());
  }
  earlier_ = std::exchange(latest_, {});
  stream_.synchronize();
}

}  // namespace kinescope::lanes
