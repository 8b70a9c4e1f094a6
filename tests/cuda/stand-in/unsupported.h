/* GStreamer's loaders give up unless every function that they know exists. */
#pragma once

#define UNSUPPORTED(name)                                                                          \
  int name(void);                                                                                  \
  __attribute__((visibility("default"))) int name(void)                                            \
  {                                                                                                \
    return 801; /* CUDA_ERROR_NOT_SUPPORTED */                                                     \
  }
