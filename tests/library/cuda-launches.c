/* How many launches and uploads scaling takes. It needs the stand-in, which counts them. Each
 * result is compared with the CPU's, so that no count is low for work that was left out. */
#include "gpu.h"

#include "edgekit.h"

enum {
  SIDE = 96, /* of the NV12 source */
  MOST_SLOTS = 300,
  ROOM = 1 << 18,
};

typedef struct {
  uint8_t source[SIDE * 3 / 2][SIDE];
  uint8_t result[ROOM];
} Memory;

typedef struct Case {
  EkPicture (*place)(const EkImage *source, int side, int slot, int frame);
  int count, side;
  EkFilter filter;
  enum {
    TO_RGB,
    TO_NV12,
    TO_TENSOR
  } output;
} Case;

typedef struct {
  unsigned launches, uploads;
} Cost;

static EkImage nv12_at(uintptr_t address, int width, int height, EkMemory memory)
{
  return (EkImage){
      {.n_components = 3, .components = {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}},
      width,
      height,
      memory,
      .planes = {{(void *)address, width}, {(void *)(address + (size_t)width * height), width}}};
}

static void draw(EkContext *context, const Case *own, int frame, uintptr_t base, EkMemory memory)
{
  static EkPicture pictures[MOST_SLOTS];
  const EkImage source = nv12_at(base, SIDE, SIDE, memory);
  const uintptr_t result = base + offsetof(Memory, result);
  const int side = own->side;
  const EkScaleParams params = {own->filter, .border_color = {{10, 20, 30}}};
  const EkImage slot = ek_image(NULL, 0, side, side, 3, EK_SAMPLE_U8);
  EkImage stack = own->output == TO_NV12 ? nv12_at(result, side, side * own->count, memory)
                                         : ek_image((void *)result, (ptrdiff_t)3 * side, side,
                                                    side * own->count, 3, EK_SAMPLE_U8);

  stack.memory = memory;
  for (int i = 0; i < own->count; i++)
    pictures[i] = own->place(&source, side, i, frame);
  CHECK_OK(context, own->output == TO_TENSOR
                        ? ek_scale_to_tensor(context, &(EkTensor){(void *)result, ROOM, memory},
                                             &slot, pictures, own->count, &params,
                                             &(EkTensorParams)EK_TENSOR_PARAMS_INIT)
                        : ek_scale(context, &stack, pictures, own->count, &params));
}

static Cost cost_so_far(void)
{
  return (Cost){DRIVER(stand_in_calls)("cuLaunchKernel"), DRIVER(stand_in_calls)("cuMemcpyHtoD")};
}

/* The cost is that of the second frame. */
static void expect_cost(Case own, Cost expected)
{
  static Memory on_host, from_card;
  EkContext *cpu = ek_context_new(), *card = ek_context_new();
  CUdeviceptr on_card;

  check_describe("%d slots, filter %d, output %d", own.count, own.filter, own.output);
  for (int i = 0; i < (int)sizeof on_host.source; i++)
    on_host.source[i / SIDE][i % SIDE] = (uint8_t)(i * i / 7);
  memset(on_host.result, 0xa5, ROOM);
  CU(cuMemAlloc, &on_card, sizeof on_host);
  CU(cuMemcpyHtoD, on_card, &on_host, sizeof on_host);
  CHECK_OK(card, ek_context_use_cuda(card, NULL, NULL));

  draw(card, &own, 0, on_card, EK_MEMORY_CUDA);
  const Cost before = cost_so_far();
  draw(card, &own, 1, on_card, EK_MEMORY_CUDA);
  CHECK(cost_so_far().launches - before.launches == expected.launches);
  CHECK(cost_so_far().uploads - before.uploads == expected.uploads);

  draw(cpu, &own, 1, (uintptr_t)&on_host, EK_MEMORY_HOST);
  CU(cuMemcpyDtoH, &from_card, on_card, sizeof from_card);
  CHECK(memcmp(&from_card, &on_host, sizeof on_host) == 0);
  ek_context_free(card);
  ek_context_free(cpu);
  CU(cuMemFree, on_card);
}

static EkPicture letterbox(const EkImage *source, int side, int slot, int frame)
{
  return ek_picture(source, (EkRect){0, 2, side, side - 4});
}

static EkPicture new_box(const EkImage *source, int side, int slot, int frame)
{
  return (EkPicture){source,
                     {slot % 8 * 2, frame * 2, 9 + slot % 31, 9 + slot / 31 + 20 * frame},
                     .to = {0, 0, side, side}};
}

static EkPicture box_copy_or_nothing(const EkImage *source, int side, int slot, int frame)
{
  const int width = side - 2 * (slot / 3 % 3);
  const EkPicture copy = {source, {2, 2, width, side}, .to = {2, 0, width, side}};

  return slot % 3 == 0 ? new_box(source, side, slot, frame) : slot % 3 == 1 ? copy : (EkPicture){0};
}

static EkPicture oriented_box(const EkImage *source, int side, int slot, int frame)
{
  EkPicture picture = new_box(source, side, slot, frame);
  picture.angle = 0.1 * (slot + 1);
  return picture;
}

static void a_letterbox_takes_one_launch(void)
{
  for (int output = TO_RGB; output <= TO_TENSOR; output++)
    expect_cost((Case){letterbox, 1, 40, EK_FILTER_LINEAR, output}, (Cost){1, 0});
}

static void a_batch_also_takes_one_upload(void)
{
  for (int output = TO_RGB; output <= TO_TENSOR; output++) {
    expect_cost((Case){letterbox, 8, 16, EK_FILTER_LINEAR, output}, (Cost){1, 1});
    expect_cost((Case){box_copy_or_nothing, 8, 8, EK_FILTER_LINEAR, output}, (Cost){1, 1});
    expect_cost((Case){box_copy_or_nothing, 32, 8, EK_FILTER_LINEAR, output}, (Cost){1, 1});
  }
}

/* More than a context keeps tables for. */
static void so_do_new_boxes_with_any_filter(void)
{
  for (EkFilter filter = 0; filter <= EK_FILTER_OPENCV_LINEAR; filter++)
    expect_cost((Case){new_box, filter == EK_FILTER_LINEAR ? 128 : 70, 8, filter, TO_RGB},
                (Cost){1, 1});
}

/* One converts what lies under the boxes, and one samples that. */
static void oriented_boxes_take_two(void)
{
  expect_cost((Case){oriented_box, 32, 8, EK_FILTER_LINEAR, TO_RGB}, (Cost){2, 2});
}

static void a_list_that_is_full_is_sent(void)
{
  expect_cost((Case){new_box, MOST_SLOTS, 2, EK_FILTER_OPENCV_NEAREST, TO_RGB}, (Cost){2, 2});
}

int main(void)
{
  gpu_open();
  RUN(a_letterbox_takes_one_launch);
  RUN(a_batch_also_takes_one_upload);
  RUN(so_do_new_boxes_with_any_filter);
  RUN(oriented_boxes_take_two);
  RUN(a_list_that_is_full_is_sent);
  return check_done();
}
