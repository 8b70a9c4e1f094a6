/* Device memory between guard pages, pinned memory, and copies. */
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#include "driver.hpp"
#include "grid.hpp"

using namespace stand_in;

/* Null unless AddressSanitizer is in the process. */
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] void __asan_poison_memory_region(const volatile void *start, size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void *start, size_t size);
#pragma GCC visibility pop
}

namespace
{

constexpr size_t alignment = 256, pitch_alignment = 512, largest = size_t{1} << 31;
constexpr size_t guard_size = 1 << 20; /* more than a row, so that a row too far faults */

size_t round_up(size_t value, size_t multiple)
{
  return (value + multiple - 1) / multiple * multiple;
}

/* It ends as near to the guard as its alignment lets it. In the slack on both sides, a write is
 * found when the memory is freed; AddressSanitizer finds reads too, and at once. */
struct DeviceMemory : Object {
  DeviceMemory(uint8_t *mapping, size_t mapped_size, size_t wanted)
      : pages(mapping + guard_size), pages_size(mapped_size - 2 * guard_size),
        data(pages + pages_size - round_up(wanted, alignment)), size(wanted)
  {
    map(true);
    memset(pages, poison, pages_size);
    map(false);
    if (__asan_poison_memory_region) {
      __asan_poison_memory_region(pages, pages_size);
      __asan_unpoison_memory_region(data, size);
    }
  }

  ~DeviceMemory()
  {
    if (__asan_unpoison_memory_region)
      __asan_unpoison_memory_region(pages, pages_size);
    map(true);
    const auto is_poison = [](uint8_t byte) { return byte == poison; };
    if (!std::all_of(pages, data, is_poison) ||
        !std::all_of(data + size, pages + pages_size, is_poison))
      fault("something was written outside an allocation of %zu bytes", size);
    munmap(pages - guard_size, pages_size + 2 * guard_size);
  }

  void map(bool mapped) const
  {
    mprotect(pages, pages_size, mapped ? PROT_READ | PROT_WRITE : PROT_NONE);
  }

  uint8_t *pages;
  size_t pages_size;
  uint8_t *data;
  size_t size;
};

struct PinnedMemory : Object {
  std::vector<uint8_t> bytes;
  size_t size = 0;
};

struct Memory {
  std::map<uintptr_t, DeviceMemory> device;
  std::map<uintptr_t, PinnedMemory> pinned;
  size_t bytes_downloaded;
};

/* One side of a copy. */
struct Rows {
  bool on_device;
  uintptr_t start;
  size_t pitch;

  uint8_t *row(size_t y) const
  {
    return reinterpret_cast<uint8_t *>(start + y * pitch);
  }

  template <typename Allocations>
  bool lie_in(const Allocations &allocations, size_t width, size_t height) const
  {
    auto found = allocations.upper_bound(start);
    if (found == allocations.begin())
      return false;
    --found;
    return start + (height - 1) * pitch + width <= found->first + found->second.size;
  }
};

Rows device_rows(CUdeviceptr address, size_t pitch = 0)
{
  return {true, address, pitch};
}

Rows host_rows(const void *address, size_t pitch = 0)
{
  return {false, reinterpret_cast<uintptr_t>(address), pitch};
}

void copy_now(Rows to, Rows from, size_t width, size_t height)
{
  for (size_t y = 0; y < height; y++)
    memmove(to.row(y), from.row(y), width);
}

/* As on a GPU, pageable memory is read before the call returns, and writing it waits. */
CUresult copy(Rows to, Rows from, size_t width, size_t height, CUstream stream)
{
  Memory &memory = global<Memory>();
  if (width == 0 || height == 0)
    return CUDA_SUCCESS;
  for (const Rows &rows : {to, from})
    if (rows.on_device && !rows.lie_in(memory.device, width, height))
      return CUDA_ERROR_INVALID_VALUE;
  if (from.on_device && !to.on_device)
    memory.bytes_downloaded += width * height;

  const auto is_pageable = [&](Rows rows) {
    return !rows.on_device && !rows.lie_in(memory.pinned, width, height);
  };
  if (is_pageable(from) && to.on_device) {
    std::vector<uint8_t> bytes(width * height);
    copy_now(host_rows(bytes.data(), width), from, width, height);
    return enqueue(stream, [=, kept = std::move(bytes)] {
      copy_now(to, host_rows(kept.data(), width), width, height);
    });
  }
  const CUresult result = enqueue(stream, [=] { copy_now(to, from, width, height); });
  return result == CUDA_SUCCESS && is_pageable(to) ? finish(stream) : result;
}

CUresult copy_2d(const CUDA_MEMCPY2D &c, CUstream stream)
{
  Rows from = c.srcMemoryType == CU_MEMORYTYPE_HOST ? host_rows(c.srcHost, c.srcPitch)
                                                    : device_rows(c.srcDevice, c.srcPitch);
  Rows to = c.dstMemoryType == CU_MEMORYTYPE_HOST ? host_rows(c.dstHost, c.dstPitch)
                                                  : device_rows(c.dstDevice, c.dstPitch);
  from.start += c.srcY * c.srcPitch + c.srcXInBytes;
  to.start += c.dstY * c.dstPitch + c.dstXInBytes;
  return copy(to, from, c.WidthInBytes, c.Height, stream);
}

CUresult and_wait(CUresult result)
{
  return result == CUDA_SUCCESS ? finish(nullptr) : result;
}

CUresult allocate(CUdeviceptr *address, size_t size)
{
  if (size == 0)
    return CUDA_ERROR_INVALID_VALUE;
  const size_t mapped_size = round_up(size, sysconf(_SC_PAGESIZE)) + 2 * guard_size;
  void *mapping = size > largest
                      ? MAP_FAILED
                      : mmap(nullptr, mapped_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return CUDA_ERROR_OUT_OF_MEMORY;

  *address =
      reinterpret_cast<uintptr_t>(mapping) + mapped_size - guard_size - round_up(size, alignment);
  global<Memory>().device.try_emplace(*address, static_cast<uint8_t *>(mapping), mapped_size, size);
  return CUDA_SUCCESS;
}

} // namespace

void stand_in::map_device_memory(bool mapped)
{
  for (const auto &[address, memory] : global<Memory>().device)
    memory.map(mapped);
}

size_t stand_in_bytes_downloaded()
{
  const Call call(__func__, Needs::nothing);
  return global<Memory>().bytes_downloaded;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size)
{
  STAND_IN_CALL(context);
  return allocate(address, size);
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned)
{
  STAND_IN_CALL(context);
  *pitch = round_up(width, pitch_alignment);
  return allocate(address, *pitch * height);
}

CUresult cuMemFree(CUdeviceptr address)
{
  STAND_IN_CALL(context);
  finish_all();
  return global<Memory>().device.erase(address) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAllocHost(void **address, size_t size)
{
  STAND_IN_CALL(context);
  if (size == 0 || size > largest)
    return size ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_INVALID_VALUE;
  std::vector<uint8_t> bytes(size, poison);
  *address = bytes.data();
  PinnedMemory &memory = global<Memory>().pinned[reinterpret_cast<uintptr_t>(*address)];
  memory.bytes = std::move(bytes);
  memory.size = size;
  return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *address)
{
  STAND_IN_CALL(context);
  finish_all();
  return global<Memory>().pinned.erase(reinterpret_cast<uintptr_t>(address))
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t size, CUstream stream)
{
  STAND_IN_CALL(context);
  const Rows rows = device_rows(address);
  if (!rows.lie_in(global<Memory>().device, size, 1))
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue(stream, [=] { memset(rows.row(0), value, size); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
  STAND_IN_CALL(context);
  return copy(device_rows(to), host_rows(from), size, 1, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
  STAND_IN_CALL(context);
  return copy(host_rows(to), device_rows(from), size, 1, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
  STAND_IN_CALL(context);
  return copy(device_rows(to), device_rows(from), size, 1, stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *parameters, CUstream stream)
{
  STAND_IN_CALL(context);
  return copy_2d(*parameters, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
  STAND_IN_CALL(context);
  return and_wait(copy(device_rows(to), host_rows(from), size, 1, nullptr));
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
  STAND_IN_CALL(context);
  return and_wait(copy(host_rows(to), device_rows(from), size, 1, nullptr));
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *parameters)
{
  STAND_IN_CALL(context);
  return and_wait(copy_2d(*parameters, nullptr));
}
