/* The minimum or maximum of any window, at a few loads per run.
 *
 * The window is cut into rectangles. A table holds, for every position, the extreme of a rectangle
 * of one size, in a ring of rows. It is made from a few taps into a narrower table, or by stacking
 * the rows of one that is a row high. The result takes about one tap for each rectangle. */
#include "method.h"

enum {
  STEP = EK_STACKS,
  MAX_TAPS = EK_MAX_MASK_SIDE * EK_MAX_MASK_SIDE,
  /* One for each width, and a window has no room for 128 stacked rectangles of different sizes. */
  MAX_TABLES = EK_MAX_MASK_SIDE + 128,
};

typedef struct {
  uint8_t table, age, x;
} Tap;

typedef struct {
  uint8_t width, height;
  uint8_t depth; /* rows that its users reach back */
  uint8_t n_taps;
  Tap taps[EK_MAX_PARTS]; /* if it is stacked, the first names the table of its rows */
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

static int table_of_parts(Plan *plan, Rectangle whole)
{
  if (whole.height >= STEP)
    return table_for(plan, whole.width, whole.height);

  const int narrowest = whole.width <= EK_MAX_PARTS ? 1 : ek_max(3, ek_div_up(whole.width, 4));
  int best = -1, best_width = narrowest - 1;
  for (int i = 0; i < plan->n_tables; i++) {
    const Table *table = &plan->tables[i];
    if (table->height == 1 && table->width <= whole.width && table->width > best_width) {
      best = i;
      best_width = table->width;
    }
  }
  return best >= 0 ? best : table_for(plan, narrowest, 1);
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
  part->depth = ek_max(part->depth, whole.age + last_age + STEP);
  return n_taps;
}

static int table_for(Plan *plan, int width, int height)
{
  for (int i = 0; i < plan->n_tables; i++)
    if (plan->tables[i].width == width && plan->tables[i].height == height)
      return i;

  Table table = {.width = width, .height = height, .depth = STEP};
  if (height > 1) {
    Table *row = &plan->tables[table_for(plan, width, 1)];
    row->depth = ek_max(row->depth, height - 1 + STEP);
    table.taps[0].table = row - plan->tables;
  } else {
    table.n_taps = cover(plan, table.taps, (Rectangle){0, 0, width, height});
  }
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
  plan->tables[0] = (Table){.width = 1, .height = 1, .depth = STEP};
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

static int total_depth(const EkWindow *window)
{
  Plan plan;
  make_plan(&plan, *window);
  int depth = plan.tables[0].depth;
  for (int i = 1; i < plan.n_tables; i++)
    depth += plan.tables[i].depth;
  return depth;
}

typedef struct {
  _Alignas(EK_ALIGN) Plan plan;

  EkSource source;
  EkRing rings[MAX_TABLES];
  const uint8_t *rows[MAX_TAPS];
} State;

/* `age` is that of the row being made, within its step. */
static void combine(State *state, uint8_t *dst, const Tap *taps, int n_taps, int age, size_t size)
{
  const int pixel_size = state->source.strip->view->pixel_size;
  for (int i = 0; i < n_taps; i++)
    state->rows[i] =
        ek_ring_row(&state->rings[taps[i].table], taps[i].age + age) + taps[i].x * pixel_size;
  ek_extreme_kernels(state->source.strip)->of_taps(dst, state->rows, n_taps, size);
}

static void stack(State *state, const Table *table, const EkRing *ring, size_t size)
{
  EkStacks stacks = {.rows = state->rows, .height = table->height, .spread = EK_SPREAD_NONE};
  for (int age = 0; age < STEP; age++)
    stacks.results[age] = ek_ring_row(ring, age);
  for (int age = 0; age < table->height + STEP - 1; age++)
    state->rows[age] = ek_ring_row(&state->rings[table->taps[0].table], age);
  ek_extreme_kernels(state->source.strip)->of_stacks(&stacks, size);
}

static void extend_table(State *state, int index)
{
  const EkStrip *strip = state->source.strip;
  const Table *table = &state->plan.tables[index];
  const size_t size =
      strip->size + (ek_window_width(strip->window) - table->width) * strip->view->pixel_size;

  for (int age = STEP - 1; age >= 0; age--) {
    uint8_t *row = ek_ring_push(&state->rings[index]);
    if (table->height == 1)
      combine(state, row, table->taps, table->n_taps, age, size);
  }
  if (table->height > 1)
    stack(state, table, &state->rings[index], size);
}

static void open_state(State *state, const EkStrip *strip, EkCarver *carver)
{
  const Plan *plan = &state->plan;

  make_plan(&state->plan, *strip->window);
  ek_source_open(&state->source, strip, carver, plan->tables[0].depth, false);
  for (int i = 1; i < plan->n_tables; i++)
    state->rings[i] = ek_strip_carve_ring(strip, carver, plan->tables[i].depth);
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  State *state = ek_carve(carver, sizeof *state);
  if (ek_is_measuring(carver)) {
    ek_strip_carve_ring(strip, carver, total_depth(strip->window));
    return;
  }

  open_state(state, strip, carver);
  const Plan *plan = &state->plan;
  const int radius = strip->window->radius_y;

  for (int y = strip->top - (int)ek_round_up(2 * radius, STEP); y < strip->bottom; y += STEP) {
    for (int i = 0; i < STEP; i++)
      ek_source_push(&state->source, y + i + radius);
    state->rings[0] = state->source.ring;
    for (int i = 1; i < plan->n_tables; i++)
      extend_table(state, i);

    for (int i = 0; y >= strip->top && i < STEP; i++) {
      combine(state, ek_strip_target(strip, y + i), plan->taps, plan->n_taps, STEP - 1 - i,
              strip->size);
      ek_strip_commit(strip, y + i);
    }
  }
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (!ek_window_wants_extreme(window))
    return (EkRankOffer){0};
  const int cycles = 10 + window->runs / 2;
  return (EkRankOffer){(float)cycles / (float)kernels->lanes,
                       ek_max(1024, EK_RANK_CACHE_SIZE / total_depth(window)), STEP};
}

const EkRankMethod ek_rank_extreme = {"extreme", offer, filter};
