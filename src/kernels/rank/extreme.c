/* The minimum or maximum of any window, at a few loads per run.
 *
 * The window is cut into rectangles. A table holds, for every position, the extreme of a rectangle
 * of one size; it is a ring of rows, and a few taps into a smaller table make each new row. So a
 * box of 63x63 takes 24 taps, and a disk about one for each row. */
#include "method.h"

enum {
  MAX_PARTS = 5, /* along one side of a rectangle */
  /* Any width, with a height that part_length() gives. */
  MAX_TABLES = 3 * EK_MAX_MASK_SIDE,
  MAX_TAPS = EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE,
};

typedef struct {
  uint8_t table, age, x;
} Tap;

typedef struct {
  uint8_t width, height;
  uint8_t depth; /* rows that its users reach back */
  uint8_t n_taps;
  Tap taps[MAX_PARTS];
} Table;

/* Table 0 is the source. Each of the others depends only on earlier ones. */
typedef struct {
  int n_tables, n_taps;
  Table tables[MAX_TABLES];
  Tap taps[MAX_TAPS];
} Plan;

/* `age` is the number of rows from its bottom to the window's. */
typedef struct {
  int x, age, width, height;
} Rectangle;

static int table_for(Plan *plan, int width, int height);

/* Only 1, 4 and 16, which bounds the number of tables. */
static int part_length(int length)
{
  return length <= MAX_PARTS ? 1 : length <= 4 * MAX_PARTS ? 4 : 16;
}

static int table_of_parts(Plan *plan, Rectangle whole)
{
  if (whole.height > 1)
    return table_for(plan, whole.width, part_length(whole.height));

  int best = table_for(plan, part_length(whole.width), 1);
  for (int i = 0; i < plan->n_tables; i++) {
    const Table *table = &plan->tables[i];
    if (table->height == 1 && table->width <= whole.width &&
        table->width > plan->tables[best].width)
      best = i;
  }
  return best;
}

/* Writes taps whose rectangles cover `whole`, and returns their number. They may overlap. */
static int cover(Plan *plan, Tap *taps, Rectangle whole)
{
  const int index = table_of_parts(plan, whole);
  Table *part = &plan->tables[index];
  const int last_x = whole.width - part->width, last_age = whole.height - part->height;
  int n_taps = 0;

  for (int age = 0; age < whole.height; age += part->height)
    for (int x = 0; x < whole.width; x += part->width)
      taps[n_taps++] = (Tap){index, whole.age + ek_min(age, last_age), whole.x + ek_min(x, last_x)};
  part->depth = ek_max(part->depth, whole.age + last_age + 1);
  return n_taps;
}

static int table_for(Plan *plan, int width, int height)
{
  for (int i = 0; i < plan->n_tables; i++)
    if (plan->tables[i].width == width && plan->tables[i].height == height)
      return i;

  Table table = {.width = width, .height = height, .depth = 1};
  table.n_taps = cover(plan, table.taps, (Rectangle){0, 0, width, height});
  plan->tables[plan->n_tables] = table;
  return plan->n_tables++;
}

/* A run that several rows have is worth a table. The narrow come first, to serve the wide. */
static void add_shared_widths(Plan *plan, const EkWindow *window)
{
  int uses[EK_MAX_MASK_SIDE + 1] = {0};
  for (int y = 0; y < ek_window_height(window); y++)
    for (uint64_t row = window->rows[y]; row;)
      uses[ek_take_run(&row).length]++;
  for (int width = 2; width <= EK_MAX_MASK_SIDE; width++)
    if (uses[width] > 1)
      table_for(plan, width, 1);
}

static void make_plan(Plan *plan, EkWindow window)
{
  const int height = ek_window_height(&window);
  plan->tables[0] = (Table){.width = 1, .height = 1, .depth = 1};
  plan->n_tables = 1;
  plan->n_taps = 0;
  add_shared_widths(plan, &window);

  for (int top = 0; top < height; top++)
    while (window.rows[top]) {
      const EkRun run = ek_take_run(&window.rows[top]);
      const uint64_t cells = ((UINT64_C(1) << run.length) - 1) << run.x;
      const uint64_t around = cells << 1 | cells | cells >> 1;
      int bottom = top + 1;
      for (; bottom < height && (window.rows[bottom] & around) == cells; bottom++)
        window.rows[bottom] &= ~cells;
      plan->n_taps += cover(plan, plan->taps + plan->n_taps,
                            (Rectangle){run.x, height - bottom, run.length, bottom - top});
    }
}

typedef struct {
  _Alignas(EK_ALIGN) Plan plan;
  EkRing rings[MAX_TABLES];
  const uint8_t *rows[MAX_TAPS];
} State;

static void combine(State *state, const EkStrip *strip, uint8_t *dst, const Tap *taps, int n_taps,
                    size_t size)
{
  for (int i = 0; i < n_taps; i++)
    state->rows[i] = ek_ring_row(&state->rings[taps[i].table], taps[i].age) +
                     taps[i].x * strip->view->pixel_size;
  (strip->window->rank ? strip->kernels->max : strip->kernels->min)(dst, state->rows, n_taps, size);
}

static void filter(const EkStrip *strip, uint8_t *scratch)
{
  const EkWindow *window = strip->window;
  State *state = (State *)scratch;
  const Plan *plan = &state->plan;
  make_plan(&state->plan, *window);

  scratch += sizeof *state;
  state->rings[0] = ek_strip_ring(strip, scratch, plan->tables[0].depth);
  scratch += ek_strip_ring_size(strip, plan->tables[0].depth);
  for (int i = 1; i < plan->n_tables; i++) {
    state->rings[i] = (EkRing){scratch, ek_strip_pitch(strip), plan->tables[i].depth, 0};
    scratch += plan->tables[i].depth * ek_strip_pitch(strip);
  }

  for (int y = strip->top - 2 * window->radius_y; y < strip->bottom; y++) {
    ek_strip_read(strip, ek_ring_push(&state->rings[0]), y + window->radius_y);
    for (int i = 1; i < plan->n_tables; i++) {
      const Table *table = &plan->tables[i];
      const int extra_pixels = ek_window_width(window) - table->width;
      combine(state, strip, ek_ring_push(&state->rings[i]), table->taps, table->n_taps,
              strip->size + extra_pixels * strip->view->pixel_size);
    }
    if (y >= strip->top) {
      combine(state, strip, ek_strip_target(strip, y), plan->taps, plan->n_taps, strip->size);
      ek_strip_commit(strip, y);
    }
  }
}

static size_t scratch_size(const EkStrip *strip)
{
  Plan plan;
  make_plan(&plan, *strip->window);
  int rows = 0;
  for (int i = 0; i < plan.n_tables; i++)
    rows += plan.tables[i].depth;
  return sizeof(State) + ek_strip_ring_size(strip, rows);
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (!ek_window_wants_extreme(window))
    return (EkRankOffer){0};
  return (EkRankOffer){(float)(8 + window->runs / 2) / (float)kernels->lanes, 2048};
}

const EkRankMethod ek_rank_extreme = {offer, scratch_size, filter};
