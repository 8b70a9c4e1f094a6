/* The kernel test program: every path against the reference, on seeded random input.
 *
 *   test-kernels [--path NAME] [--suite NAME] [--effort quick|normal|full] [--seed N] [--bench]
 *
 * Without --path it runs all CPU paths. It prints TAP, in which a path that this machine or build
 * lacks is skipped. --list names the suites that run on CUDA. --bench makes the suite `rows` time
 * each kernel too. */
#pragma once

#include "edgekit.h"
#include "reference.h"

typedef enum {
  EFFORT_QUICK, /* for emulators and sanitizers: a few seconds there */
  EFFORT_NORMAL,
  EFFORT_FULL, /* adds frames of 1080p and more */
} Effort;

/* One way to run the library: an instruction set; threads (the best of those, in many small bands);
 * cuda (on device memory); cuda-staged (on host memory). */
typedef struct {
  const char *name;
  EkContext *context;
  bool on_device;
  Effort effort;
  bool bench;
} Path;

/* A suite is an array that ends in {0}. */
typedef struct {
  const char *name;
  void (*run)(const Path *path);
  bool once; /* it tests the reference or a table, so it runs on the scalar path alone */
} Test;

extern const Test border_tests[], canny_tests[], contour_tests[], edge_tests[], part_tests[],
    peer_tests[], rank_tests[], row_tests[], scale_tests[], tensor_tests[];

/* Names the case under way, for the message of a failure or a crash. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the test, and frees its pictures. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends a test that has nothing to do here. One that checks nothing and does not say so fails. */
_Noreturn void skip(const char *reason);
extern long n_checks;

#define CHECK(condition)                                                                           \
  ((n_checks++, condition) ? (void)0 : fail("%s:%d: %s", __FILE__, __LINE__, #condition))
#define CHECK_OK(path, call)                                                                       \
  ((n_checks++, call) == EK_OK                                                                     \
       ? (void)0                                                                                   \
       : fail("%s:%d: %s", __FILE__, __LINE__, ek_context_error((path)->context)))

/* Each test starts from the seed, so it fails alone as it does among others. */
void random_start(uint64_t seed);
uint32_t random_bits(void);
int random_in(int low, int high); /* both included */
EkColor random_color(void);

/* Picks one of three values by the path's effort. */
int by_effort(const Path *path, int quick, int normal, int full);

typedef struct {
  const char *name;
  EkFormat format;
} NamedFormat;

/* One of each kind of layout that video has, all with 8- or 16-bit unsigned samples. */
extern const NamedFormat video_formats[];
extern const int n_video_formats;
const EkFormat *video_format(const char *name); /* by GStreamer's name */
EkFormat packed_format(int channels, EkSampleType type);

/* An image of random bytes with random strides, some odd and some negative. Each plane touches a
 * guard page, at its start or at its end, and has another close to its other end. */
typedef struct Picture Picture;

/* Device memory needs it; on the host, wide samples may lie at odd addresses. */
extern bool pictures_keep_samples_aligned;

/* Rows are then as well aligned as their size, up to 16 bytes. */
extern bool pictures_keep_rows_aligned;

Picture *picture_new(const EkFormat *format, int width, int height);
Picture *picture_clone(const Picture *picture); /* the same bytes, row padding included */
void pictures_free(void);                       /* all of them: call it after each case */

/* With the extra chroma row that interleaved fields may take. The rest can be changed later. */
Picture *picture_new_meaning(const EkFormat *format, int width, int height, EkMeaning meaning);
EkMeaning *picture_meaning(Picture *picture);

/* The view in host memory, for the reference and for ref_get() and ref_set(). */
const EkImage *picture_host(const Picture *picture);

/* The view to give the library. For a path on the device, that is a copy with the same strides and
 * misalignment; picture_fetch() brings it back. */
const EkImage *picture_send(const Path *path, Picture *picture);
void picture_fetch(const Path *path, Picture *picture);

/* Fetches `actual` and compares every byte, row padding included, with a clone that the reference
 * has written. */
void picture_expect(const Path *path, Picture *actual, const Picture *expected);

/* The contents of a file in tests/kernels/fixtures, valid until pictures_free(). */
const uint8_t *fixture_load(const char *name, size_t *size);

/* The first device's primary context, made current, and memory in it. */
void *device_context(void);
uint8_t *device_alloc(size_t size);
void device_free(uint8_t *memory);
void device_upload(uint8_t *to, const uint8_t *from, size_t size);
void device_download(uint8_t *to, const uint8_t *from, size_t size);
