#include "kernels/runtime/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdlib>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/host_memory.hpp"

namespace kinescope {
namespace {

void* allocate_pageable(size_t size) {
  // First touching ordinary pages takes longer than a kernel takes to fill them.
  constexpr size_t huge_page = 2 << 20;
  const bool large = size >= 2 * huge_page;
  void* data = nullptr;
  if (posix_memalign(&data, large ? huge_page : 64, size) != 0) {
    throw Error("There is not enough memory for an array of {} MB.", size >> 20);
  }
  if (large) madvise(data, size, MADV_HUGEPAGE);
  return data;
}

std::byte* allocate(Memory memory, size_t size, const Stream& stream) {
  void* data = nullptr;
  if (size == 0) return nullptr;
  if (memory != Memory::device) check_host_room(size);
  if (memory == Memory::pageable) data = allocate_pageable(size);
  if (memory == Memory::pinned) CUDA_CHECK(cudaMallocHost, &data, size);
  if (memory == Memory::device) {
    if (stream.device() == Device::cpu) throw Error("Device memory needs a GPU's stream.");
    CUDA_CHECK(cudaMallocFromPoolAsync, &data, size, stream.pool().handle(), stream.handle());
  }
  return static_cast<std::byte*>(data);
}

}  // namespace

std::string_view to_string(Memory memory) {
  return std::array{"pageable", "pinned", "device"}[static_cast<size_t>(memory)];
}

Buffer::Buffer(Memory memory, size_t size, const Stream& stream)
    : data_(allocate(memory, size, stream), {memory, stream}), size_(size) {}

void Buffer::reserve(size_t size, size_t kept) {
  if (size <= size_) return;
  // A dragged slider asks for a little more at every frame.
  constexpr size_t small = 16 << 20;
  Buffer larger(memory(), size < small ? std::bit_ceil(size) : size, stream());
  stream().copy(larger.data(), data(), kept);
  if (memory() != Memory::device) stream().synchronize();
  *this = std::move(larger);
}

void Buffer::Release::operator()(std::byte* data) const {
  if (memory == Memory::pageable) std::free(data);
  if (memory == Memory::pinned) cudaFreeHost(data);
  if (memory == Memory::device) cudaFreeAsync(data, stream.handle());
}

}  // namespace kinescope
