/* What a context keeps on the GPU. Only the files behind device.h see this. */
#pragma once

#include "device.h"
#include "driver.h"

enum {
  EK_UPLOAD_PAGES = 4,
};

/* Request number i of each call gets buffer i, which only ever grows. */
typedef struct EkBuffer {
  CUdeviceptr device;
  size_t device_size;
  uint8_t *pinned; /* the way to and from a staged image */
  size_t pinned_size;
  bool write_back;
  EkImage host; /* where to, if write_back */
} EkBuffer;

/* The copy of one of the context's tables. */
typedef struct EkDeviceTable {
  EkBuffer buffer;
  uint64_t made; /* as the table's, if it is up to date */
} EkDeviceTable;

/* Pinned memory for uploads. A page is filled again only when the stream has passed its event, so
 * the host waits only if it is a whole ring ahead of the device. */
typedef struct EkUploads {
  uint8_t *pinned;
  size_t size;
  int page;
  size_t page_used;
  CUevent page_sent[EK_UPLOAD_PAGES];
} EkUploads;

/* A ring of results, with the serials of the first one ever and of the next. */
typedef struct EkKept {
  CUdeviceptr device;
  int64_t first, next;
} EkKept;

typedef struct EkCuda {
  EkDriver driver;
  CUcontext context;
  bool holds_primary;
  int primary_ordinal;
  CUdevice primary_device;
  CUstream stream, own_stream;
  CUevent handover; /* for ek_context_order_streams() */

  CUmodule *modules;     /* as ek_modules */
  CUfunction *functions; /* as ek_kernels */

  EkBuffer *buffers;
  int n_buffers;
  EkDeviceTable tables[EK_TABLES];
  EkUploads ring;
  EkKept kept;

  /* Follows the last work that used the buffers. It is recorded at once, since the caller may have
   * destroyed that stream by the time that it names another. */
  CUevent buffers_idle;

  /* Of the call under way. */
  EkContext *owner;
  EkStatus status;
  bool pushed, has_host_images, has_tables;
  int n_buffers_used;
} EkCuda;

/* Keeps the call's first failure, under the printf-style description. True if there is none. */
bool ek_cuda_check(EkCuda *cuda, CUresult result, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Calls the driver unless something has failed already. True on success. */
#define EK_CUDA_CALL(cuda, function, ...)                                                          \
  ((cuda)->status == EK_OK &&                                                                      \
   ek_cuda_check(cuda, (cuda)->driver.function(__VA_ARGS__), "%s failed", #function))
