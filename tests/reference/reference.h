/* The plain reference: every operation sample by sample, on host memory, with valid arguments. It
 * shares no code with the library, so that it shares none of its faults. */
#pragma once

#include "edgekit.h"

int ref_sample_size(EkSampleType type);
int ref_depth(const EkFormat *format);
int ref_width(const EkImage *image, int component);
int ref_height(const EkImage *image, int component);

/* A sample's bits in the host's byte order. The format's shift is not undone. */
uint64_t ref_get(const EkImage *image, int component, int x, int y);
void ref_set(const EkImage *image, int component, int x, int y, uint64_t bits);
uint32_t ref_color(const EkFormat *format, const EkColor *color, int component);

/* Which of n samples position i shows, or -1 for the constant. */
int ref_border_index(int64_t i, int n, EkBorderMode mode);

/* A view of a part of an image. Each component starts at the sample that covers the corner. */
EkImage ref_crop(const EkImage *image, EkRect rect);

/* Field 0 or 1 of a frame. A frame of one row is both. */
EkImage ref_field(const EkImage *frame, int field);

/* The rows of `rect` in that field. One row is in both. */
EkRect ref_field_rect(EkRect rect, int field);

/* Site 0 to 3 of a mosaic, row by row, as a grey image. */
EkImage ref_site(const EkImage *mosaic, int site);

/* The operations below take one field or one site at a time. */

/* src may be NULL, for an empty slot. */
void ref_copy_with_border(const EkImage *dst, const EkImage *src, int left, int top,
                          const EkBorderParams *params);

bool ref_is_grey(const EkImage *image);
bool ref_has_alpha(const EkImage *image);

/* The bits that a component of `dst` gets from the source's pixel (x, y). Alpha that dst cannot
 * keep lays it over `ground`. */
int ref_converted(const EkPicture *picture, const EkImage *dst, const EkColor *ground,
                  int component, int x, int y);

/* From a signal of 12 bits to sRGB, in place. Grey takes the result's green. */
void ref_tone_map(int rgb[3], EkTransfer transfer);

/* One slot. */
void ref_scale(const EkImage *dst, const EkPicture *picture, const EkScaleParams *params);

/* Writes as many bytes as ref_tensor_size() gives. */
size_t ref_tensor_size(const EkImage *src, const EkTensorParams *params);
void ref_to_tensor(void *tensor, const EkImage *src, int count, const EkTensorParams *params);

/* One value that has been normalised, in the tensor's type. */
void ref_store_value(void *to, float value, const EkTensorParams *params);

/* dst must not be src. */
EkCannyStats ref_canny(const EkImage *dst, const EkImage *src, const EkCannyParams *given);
EkRange ref_canny_survey(const EkImage *src);
/* The detector's gradients, into S16 or S32 images. */
void ref_canny_gradients(const EkImage *gx, const EkImage *gy, const EkImage *src,
                         const EkCannyParams *params);
void ref_canny_polar(const EkImage *magnitude, const EkImage *direction, const EkImage *gx,
                     const EkImage *gy, EkNorm norm);
void ref_canny_suppress(const EkImage *candidates, const EkImage *magnitude,
                        const EkImage *direction, uint64_t low, uint64_t high);
void ref_canny_trace(const EkImage *edges, const EkImage *candidates);

void ref_rank_filter(const EkImage *dst, const EkImage *src, const EkRankParams *params);
