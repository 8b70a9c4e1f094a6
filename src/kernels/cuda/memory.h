/* memory.c's share of attaching, of ending a call, and of detaching. */
#pragma once

#include "state.h"

void ek_cuda_memory_init(EkCuda *cuda);
void ek_cuda_memory_end_call(EkCuda *cuda);
void ek_cuda_memory_free(EkCuda *cuda);
