/* What an operation needs of the GPU. */
#pragma once

#include "core/context.h"

typedef enum EkAccess {
  EK_ACCESS_READ = 1,
  EK_ACCESS_WRITE = 2,
  EK_ACCESS_UPDATE = EK_ACCESS_READ | EK_ACCESS_WRITE,
} EkAccess;

/* Every kernel is extern "C", takes one struct by value, and has only static shared memory. */
typedef struct EkLaunch {
  const char *kernel; /* a string that lives as long as the program */
  unsigned grid[3];   /* 0 counts as 1, here and in `block` */
  unsigned block[3];
} EkLaunch;

enum {
  EK_KEPT_SIZE = 32, /* bytes */
  EK_KEPT_COUNT = 1 << 16,
};

/* Names a result that ek_cuda_keep() made room for. Zeros name none. */
typedef struct EkTicket {
  int64_t issuer, serial;
} EkTicket;

/* Calls `queue`, which may use the functions below, and then copies written host images back. The
 * first failure sticks, turns the later calls into no-ops, and is returned. Everything is ordered
 * on the context's stream. */
EkStatus ek_cuda_run(EkContext *context, void (*queue)(EkContext *context, const void *job),
                     const void *job);

/* The context's EK_SCRATCH_FRAME. NULL is a failure. */
void *ek_cuda_host_scratch(EkContext *context, size_t size);

/* The image in device memory: itself, or a staged copy whose rows are 256-byte aligned. */
EkImage ek_cuda_image(EkContext *context, const EkImage *image, EkAccess access);

/* Device memory with any contents, 256-byte aligned, valid until the end. Each request gets its
 * own. Callers may compute with the address, which means nothing after a failure. */
uintptr_t ek_cuda_scratch(EkContext *context, size_t size);

/* The same, holding a copy of host data, which may be freed on return. It does not wait. */
uintptr_t ek_cuda_upload(EkContext *context, const void *data, size_t size);

/* The first `size` bytes of one of the context's tables, copied only if it is new. NULL, as from an
 * ek_table() that failed, is a failure. */
uintptr_t ek_cuda_table(EkContext *context, const EkTable *table, size_t size);

/* EK_KEPT_SIZE bytes that outlast the call, so that a later one can use a result which the host has
 * never seen. Nothing has to be freed, so a ticket may be copied or dropped. */
uintptr_t ek_cuda_keep(EkContext *context, EkTicket *ticket);

/* Those bytes again. It is 0 if the ticket is another context's, or if it is the oldest of
 * EK_KEPT_COUNT, since the next ek_cuda_keep() takes its place. */
uintptr_t ek_cuda_kept(const EkContext *context, EkTicket ticket);

void ek_cuda_clear(EkContext *context, uintptr_t address, size_t size);

/* Waits for the stream. */
void ek_cuda_download(EkContext *context, void *data, uintptr_t address, size_t size);

/* `arguments` is the kernel's struct, of at most 4096 bytes. */
void ek_cuda_launch(EkContext *context, EkLaunch launch, const void *arguments);

/* The same for a kernel that begins with ek_follow_last_kernel(). With EK_LAUNCHES_EARLY, from
 * Hopper on, it is set up while the kernel before it still runs. */
void ek_cuda_launch_early(EkContext *context, EkLaunch launch, const void *arguments);
