/* Buffers in system memory, and the counts in allocation queries. */
#pragma once

#include <gst/video/video.h>

/* An allocator of system memory that gives NULL when there is none. GStreamer's own aborts before
 * 1.28. The reference is not the caller's. */
GstAllocator *gst_ek_allocator(void);

/* Gives that allocator to a decided query that leaves the memory to us. */
void gst_ek_query_use_allocator(GstQuery *query);

/* The allocator that downstream proposes, or NULL for plain system memory. One that comes with a
 * pool may work in no other, and also gives NULL. `params` may be NULL. */
GstAllocator *gst_ek_query_allocator(GstQuery *query, GstAllocationParams *params);

void gst_ek_query_set_only_pool(GstQuery *query, GstBufferPool *pool, guint size);

/* How many buffers the answer to a query says are held; -1 if it has no pool to say it with. */
int gst_ek_query_buffers_held(GstQuery *query);

/* Adds to that number, for each pool of the query. */
void gst_ek_query_hold_buffers(GstQuery *query, guint count);

gboolean gst_ek_is_in_cuda_memory(GstBuffer *buffer);

/* How many buffers its pool can have, or 0 for any number. With a limit, upstream may stall if the
 * buffer is kept. CUDA memory of no pool may be one of a decoder's few surfaces. There are as many
 * of those as the decoder was asked for, and they give G_MAXINT. */
int gst_ek_buffer_pool_limit(GstBuffer *buffer);

/* Activates the pool and takes a buffer. GST_FLOW_ERROR has been posted. */
GstFlowReturn gst_ek_pool_acquire(GstElement *element, GstBufferPool *pool, GstBuffer **buffer);
