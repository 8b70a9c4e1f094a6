/* A V4L2 camera for the real v4l2src. Linked into a program, it answers V4L2's
 * ioctls on any character device. It has I420 in five sizes, and cannot add buffers once it runs.
 */
#pragma once

#include <stdint.h>

#define MOCK_CAMERA "v4l2src device=/dev/zero"

/* Byte `index` of its frame number `sequence`: squares that move, with a little texture. */
static inline uint8_t mock_camera_byte(unsigned sequence, unsigned width, unsigned index)
{
  const unsigned x = index % width + 3 * sequence, y = index / width;
  return (uint8_t)(((x / 16 + y / 16) % 2 ? 180 : 60) + x * y % 7);
}
