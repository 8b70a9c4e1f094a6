#define _GNU_SOURCE
#include "mock-camera.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static const struct v4l2_frmsize_discrete sizes[] = {
    {640, 480}, {160, 120}, {320, 240}, {1280, 720}, {1920, 1080}};
static const struct v4l2_fract frame_time = {1, 30};

enum {
  N_SIZES = sizeof sizes / sizeof *sizes,
  STARVED_SLEEP = 5000, /* microseconds */
};

/* Buffers are memory files, handed out as a driver hands out DMA buffers. */
static struct {
  pthread_mutex_t lock;
  int size;
  unsigned n_buffers, sequence;
  int files[VIDEO_MAX_FRAME];
  unsigned queue[VIDEO_MAX_FRAME], n_queued, n_taken; /* a ring */
  bool streaming;
} camera = {.lock = PTHREAD_MUTEX_INITIALIZER};

static unsigned frame_bytes(int size)
{
  return sizes[size].width * sizes[size].height * 3 / 2;
}

static int describe_format(struct v4l2_format *format, int size)
{
  format->fmt.pix = (struct v4l2_pix_format){.width = sizes[size].width,
                                             .height = sizes[size].height,
                                             .pixelformat = V4L2_PIX_FMT_YUV420,
                                             .field = V4L2_FIELD_NONE,
                                             .bytesperline = sizes[size].width,
                                             .sizeimage = frame_bytes(size),
                                             .colorspace = V4L2_COLORSPACE_SMPTE170M};
  return 0;
}

static int size_of(const struct v4l2_format *format)
{
  int size = N_SIZES - 1;
  while (size > 0 && sizes[size].width != format->fmt.pix.width)
    size--;
  return size;
}

static int request_buffers(struct v4l2_requestbuffers *request)
{
  if (request->memory != V4L2_MEMORY_MMAP || request->count > VIDEO_MAX_FRAME)
    return EINVAL;
  while (camera.n_buffers > 0)
    close(camera.files[--camera.n_buffers]);
  for (; camera.n_buffers < request->count; camera.n_buffers++) {
    camera.files[camera.n_buffers] = memfd_create("frame", 0);
    if (ftruncate(camera.files[camera.n_buffers], frame_bytes(camera.size)) != 0)
      return ENOMEM;
  }
  return 0;
}

static int export_buffer(struct v4l2_exportbuffer *request)
{
  if (request->index >= camera.n_buffers)
    return EINVAL;
  request->fd = dup(camera.files[request->index]);
  return 0;
}

static int draw(int file)
{
  const unsigned size = frame_bytes(camera.size), width = sizes[camera.size].width;
  uint8_t *frame = mmap(NULL, size, PROT_WRITE, MAP_SHARED, file, 0);

  if (frame == MAP_FAILED)
    return ENOMEM;
  for (unsigned i = 0; i < size; i++)
    frame[i] = mock_camera_byte(camera.sequence, width, i);
  munmap(frame, size);
  return 0;
}

/* As on a real device, a program that holds all buffers gets no more frames. */
static int capture(struct v4l2_buffer *buffer)
{
  struct timespec now;

  while (camera.streaming && camera.n_taken == camera.n_queued) {
    pthread_mutex_unlock(&camera.lock);
    usleep(STARVED_SLEEP);
    pthread_mutex_lock(&camera.lock);
  }
  if (!camera.streaming)
    return EINVAL;

  clock_gettime(CLOCK_MONOTONIC, &now);
  buffer->index = camera.queue[camera.n_taken++ % VIDEO_MAX_FRAME];
  buffer->length = buffer->bytesused = frame_bytes(camera.size);
  buffer->flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  buffer->field = V4L2_FIELD_NONE;
  buffer->timestamp = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  const int error = draw(camera.files[buffer->index]);
  buffer->sequence = camera.sequence++;
  return error;
}

typedef union {
  struct v4l2_capability capability;
  struct v4l2_input input;
  struct v4l2_fmtdesc description;
  struct v4l2_frmsizeenum size;
  struct v4l2_frmivalenum interval;
  struct v4l2_format format;
  struct v4l2_streamparm parameters;
  struct v4l2_requestbuffers request;
  struct v4l2_exportbuffer exported;
  struct v4l2_buffer buffer;
  int number;
} __attribute__((packed)) Argument;

/* An errno, or 0. */
static int answer(unsigned request, void *data)
{
  Argument *argument = data;

  switch (request) {
  case VIDIOC_QUERYCAP:
    argument->capability = (struct v4l2_capability){
        .driver = "mock", .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
    return 0;
  case VIDIOC_ENUMINPUT:
    argument->input.type = V4L2_INPUT_TYPE_CAMERA;
    return argument->input.index ? EINVAL : 0;
  case VIDIOC_G_INPUT:
    argument->number = 0;
    return 0;
  case VIDIOC_ENUM_FMT:
    argument->description.pixelformat = V4L2_PIX_FMT_YUV420;
    return argument->description.index ? EINVAL : 0;
  case VIDIOC_ENUM_FRAMESIZES:
    argument->size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
    argument->size.discrete = sizes[argument->size.index % N_SIZES];
    return argument->size.index < N_SIZES ? 0 : EINVAL;
  case VIDIOC_ENUM_FRAMEINTERVALS:
    argument->interval.type = V4L2_FRMIVAL_TYPE_DISCRETE;
    argument->interval.discrete = frame_time;
    return argument->interval.index ? EINVAL : 0;
  case VIDIOC_S_FMT:
    camera.size = size_of(data);
    return describe_format(data, camera.size);
  case VIDIOC_G_FMT:
    return describe_format(data, camera.size);
  case VIDIOC_TRY_FMT:
    return describe_format(data, size_of(data));
  case VIDIOC_G_PARM:
  case VIDIOC_S_PARM:
    argument->parameters.parm.capture =
        (struct v4l2_captureparm){.capability = V4L2_CAP_TIMEPERFRAME, .timeperframe = frame_time};
    return 0;
  case VIDIOC_REQBUFS:
    return request_buffers(data);
  case VIDIOC_EXPBUF:
    return export_buffer(data);
  case VIDIOC_QUERYBUF:
    argument->buffer.length = frame_bytes(camera.size);
    return 0;
  case VIDIOC_QBUF:
    camera.queue[camera.n_queued++ % VIDEO_MAX_FRAME] = argument->buffer.index;
    argument->buffer.flags |= V4L2_BUF_FLAG_QUEUED;
    return 0;
  case VIDIOC_DQBUF:
    return capture(data);
  case VIDIOC_STREAMON:
    camera.streaming = true;
    return 0;
  case VIDIOC_STREAMOFF:
    camera.streaming = false;
    camera.n_queued = camera.n_taken = camera.sequence = 0;
    return 0;
  case VIDIOC_ENUMSTD:
  case VIDIOC_QUERYCTRL:
  case VIDIOC_G_CTRL:
    return EINVAL;
  default:
    return ENOTTY;
  }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int ioctl(int file, unsigned long request, ...)
{
  va_list arguments;
  va_start(arguments, request);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);

  if (_IOC_TYPE(request) != 'V')
    return ((int (*)(int, unsigned long, ...))dlsym(RTLD_NEXT, "ioctl"))(file, request, argument);

  pthread_mutex_lock(&camera.lock);
  const int error = answer((unsigned)request, argument);
  pthread_mutex_unlock(&camera.lock);
  errno = error;
  return error ? -1 : 0;
}
