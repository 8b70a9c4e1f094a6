/* A pool of tensors, whose memory comes from a pool of frames that are a little larger.
 *
 * That pool cannot serve itself: it would give each buffer its size back on return, which for CUDA
 * memory that a tensor meta or a copy still holds crashes. */
#pragma once

#include <gst/gst.h>

/* `carriers` has been configured. */
GstBufferPool *to_tensor_pool_new(GstBufferPool *carriers, guint size);
