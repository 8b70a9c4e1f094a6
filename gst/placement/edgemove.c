#include "edgemove.h"

#include <math.h>

enum {
  RUN = 64 /* the most points in a run */
};

typedef struct {
  float x, y;
} Point;

typedef struct {
  double left, top, right, bottom;
} Extent;

/* A run of a contour also covers the line to the next run. */
typedef struct {
  Extent extent;
  int first, count; /* among all points, or within its contour */
  guint contour;
} Run;

/* How one picture moves. */
typedef struct {
  Extent from, to;
  GstEkAffine map;
} Window;

static gconstpointer items_of(GBytes *bytes, gsize item_size, gsize *count)
{
  gconstpointer items = g_bytes_get_data(bytes, count);

  *count /= item_size;
  return items;
}

/* Extents ====================================================================================== */

static Extent extent_of_rect(EkRect rect)
{
  return (Extent){rect.x, rect.y, (double)rect.x + rect.width, (double)rect.y + rect.height};
}

/* It reaches a pixel further, which covers all rounding. */
static EkRect rect_around(Extent extent)
{
  const int left = gst_ek_round_position(extent.left) - 1,
            top = gst_ek_round_position(extent.top) - 1;

  return (EkRect){left, top, gst_ek_round_position(extent.right) + 1 - left,
                  gst_ek_round_position(extent.bottom) + 1 - top};
}

/* Of `count` points, each of which starts `step` floats after the last, and of one more. */
static Extent extent_of_points(const float *xy, gsize count, gsize step, Point more)
{
  Point least = more, most = more;

  for (const float *point = xy; point < xy + count * step; point += step) {
    least = (Point){MIN(least.x, point[0]), MIN(least.y, point[1])};
    most = (Point){MAX(most.x, point[0]), MAX(most.y, point[1])};
  }
  return (Extent){least.x, least.y, most.x, most.y};
}

static Extent mapped_extent(GstEkAffine map, Extent extent)
{
  const double width = extent.right - extent.left, height = extent.bottom - extent.top;
  const double across = (fabs(map.xx) * width + fabs(map.xy) * height) / 2;
  const double down = (fabs(map.yx) * width + fabs(map.yy) * height) / 2;
  double x = extent.left + width / 2, y = extent.top + height / 2;

  gst_ek_affine_point(map, &x, &y);
  return (Extent){x - across, y - down, x + across, y + down};
}

static gboolean meet(Extent a, Extent b)
{
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static gboolean contains(Extent outer, Extent inner)
{
  return outer.left <= inner.left && inner.right < outer.right && outer.top <= inner.top &&
         inner.bottom < outer.bottom;
}

static gboolean shows_all_of(const Window *window, Extent extent)
{
  return contains(window->from, extent) && contains(window->to, mapped_extent(window->map, extent));
}

/* Runs ========================================================================================= */

static GArray *runs_of_points(GBytes *bytes)
{
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
  gsize n_points;
  const EkEdgePoint *points = items_of(bytes, sizeof *points, &n_points);

  for (gsize first = 0; first < n_points; first += RUN) {
    const EkEdgePoint *start = &points[first];
    const gsize count = MIN(RUN, n_points - first);
    const Run run = {extent_of_points((const float *)start, count, sizeof *start / sizeof(float),
                                      (Point){start->x, start->y}),
                     (int)first, (int)count, 0};

    g_array_append_val(runs, run);
  }
  return runs;
}

static GArray *runs_of_contours(const GstEkEdges *edges)
{
  gsize n_contours;
  const EkContour *contours = items_of(edges->contours, sizeof *contours, &n_contours);
  const Point *all_points = g_bytes_get_data(edges->contour_points, NULL);
  GArray *runs = g_array_sized_new(FALSE, FALSE, sizeof(Run), (guint)n_contours);

  for (guint i = 0; i < n_contours; i++) {
    const EkContour contour = contours[i];
    const Point *points = all_points + contour.first;

    for (int first = 0, end; first < contour.count; first = end) {
      end = first + MIN(RUN, contour.count - first);

      const int next = end < contour.count ? end : contour.closed ? 0 : first;
      const Run run = {
          extent_of_points((const float *)&points[first], end - first, 2, points[next]), first,
          end - first, i};
      g_array_append_val(runs, run);
    }
  }
  return runs;
}

/* It takes the runs. */
static GstEkEdgeRuns index_runs(GArray *runs, int n_pictures)
{
  if (n_pictures <= 1)
    return (GstEkEdgeRuns){runs, NULL};

  g_autofree EkRect *rects = g_new(EkRect, runs->len);
  for (guint i = 0; i < runs->len; i++)
    rects[i] = rect_around(g_array_index(runs, Run, i).extent);
  return (GstEkEdgeRuns){runs, gst_ek_box_tree_new(rects, runs->len)};
}

static void clear_runs(GstEkEdgeRuns *runs)
{
  g_clear_pointer(&runs->runs, g_array_unref);
  g_clear_pointer(&runs->tree, gst_ek_box_tree_free);
}

/* The numbers of those that may show, in ascending order. */
static GArray *find_runs(const GstEkEdgeRuns *runs, const Window *window)
{
  GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
  EkRect near = rect_around(mapped_extent(gst_ek_affine_invert(window->map), window->to));

  gst_ek_clip_rect(&near, rect_around(window->from));
  if (runs->tree)
    gst_ek_box_tree_find(runs->tree, near, found);
  for (guint i = 0; !runs->tree && i < runs->runs->len; i++)
    if (meet(g_array_index(runs->runs, Run, i).extent, extent_of_rect(near)))
      g_array_append_val(found, i);
  return found;
}

GstEkEdgeSource gst_ek_edge_source_of(GstBuffer *input, int n_pictures)
{
  GstEkEdgeSource source = {.edges = gst_ek_edges_of(input)};

  if (source.edges.points)
    source.of_points = index_runs(runs_of_points(source.edges.points), n_pictures);
  if (source.edges.contours)
    source.of_contours = index_runs(runs_of_contours(&source.edges), n_pictures);
  return source;
}

void gst_ek_edge_source_clear(GstEkEdgeSource *source)
{
  gst_ek_edges_clear(&source->edges);
  clear_runs(&source->of_points);
  clear_runs(&source->of_contours);
}

/* Points ======================================================================================= */

static Point mapped(const GstEkAffine *map, double x, double y)
{
  return (Point){(float)(map->xx * x + map->xy * y + map->x0),
                 (float)(map->yx * x + map->yy * y + map->y0)};
}

static gboolean is_mirror(const GstEkAffine *map)
{
  return map->xx * map->yy < map->xy * map->yx;
}

static gboolean holds(Extent extent, Point point)
{
  return contains(extent, (Extent){point.x, point.y, point.x, point.y});
}

/* A gradient stays at a right angle to its edge, so it follows the inverse of the map, transposed.
 * This is scaled to keep areas. */
static GstEkAffine gradient_map(GstEkAffine map)
{
  const double area = map.xx * map.yy - map.xy * map.yx, side = copysign(sqrt(fabs(area)), area);

  return (GstEkAffine){map.yy / side, -map.yx / side, 0, -map.xy / side, map.xx / side, 0};
}

/* For a map that keeps areas. */
static gboolean keeps_lengths(GstEkAffine map)
{
  return map.xx * map.xx + map.xy * map.xy + map.yx * map.yx + map.yy * map.yy < 2 + 1e-12;
}

static Point as_long_as(Point vector, float x, float y)
{
  const float square = vector.x * vector.x + vector.y * vector.y;
  const float scale = square > 0 ? sqrtf((x * x + y * y) / square) : 0;

  return (Point){vector.x * scale, vector.y * scale};
}

static void add_run(GArray *moved, const EkEdgePoint *points, gsize count, const Window *window,
                    gboolean is_all_shown)
{
  const GstEkAffine map = window->map, turn = gradient_map(map);
  const gboolean stretches = !keeps_lengths(turn);
  EkEdgePoint kept[RUN];
  guint n_kept = 0;

  for (const EkEdgePoint *point = points; point < points + count; point++) {
    const Point at = mapped(&map, point->x, point->y), turned = mapped(&turn, point->gx, point->gy);
    const Point gradient = stretches ? as_long_as(turned, point->gx, point->gy) : turned;

    if (is_all_shown || (holds(window->from, (Point){point->x, point->y}) && holds(window->to, at)))
      kept[n_kept++] = (EkEdgePoint){at.x, at.y, gradient.x, gradient.y};
  }
  g_array_append_vals(moved, kept, n_kept);
}

static void add_points(GstEkMovedEdges *moved, const GstEkEdgeSource *source, const Window *window)
{
  const EkEdgePoint *points = g_bytes_get_data(source->edges.points, NULL);
  g_autoptr(GArray) found = find_runs(&source->of_points, window);

  if (!moved->points)
    moved->points = g_array_sized_new(FALSE, FALSE, sizeof(EkEdgePoint), found->len * RUN);
  for (guint i = 0; i < found->len; i++) {
    const Run *run = &g_array_index(source->of_points.runs, Run, g_array_index(found, guint, i));

    add_run(moved->points, points + run->first, run->count, window,
            shows_all_of(window, run->extent));
  }
}

/* Contours ===================================================================================== */

/* A part of a line between two points, from 0 at the first to 1 at the second. */
typedef struct {
  double start, end;
} Span;

static Span cut_on_axis(Span span, double a, double b, double least, double most)
{
  if (a == b)
    return least <= a && a < most ? span : (Span){1, 0};

  const double at_least = (least - a) / (b - a), at_most = (most - a) / (b - a);
  return (Span){MAX(span.start, MIN(at_least, at_most)), MIN(span.end, MAX(at_least, at_most))};
}

static Span cut(Span span, Point a, Point b, Extent extent)
{
  return cut_on_axis(cut_on_axis(span, a.x, b.x, extent.left, extent.right), a.y, b.y, extent.top,
                     extent.bottom);
}

/* It is empty unless it starts before it ends. */
static Span shown_span(const Window *window, Point a, Point b)
{
  return cut(cut((Span){0, 1}, a, b, window->from), mapped(&window->map, a.x, a.y),
             mapped(&window->map, b.x, b.y), window->to);
}

static void add_point_between(GstEkMovedEdges *moved, const Window *window, Point a, Point b,
                              double share)
{
  const Extent to = window->to;
  const Point at =
      mapped(&window->map, a.x * (1 - share) + b.x * share, a.y * (1 - share) + b.y * share);
  const Point inside = {(float)CLAMP(at.x, to.left, to.right),
                        (float)CLAMP(at.y, to.top, to.bottom)};

  g_array_append_val(moved->contour_points, inside);
}

/* Makes a contour of the points that are in none yet, if there are any. */
static void end_contour(GstEkMovedEdges *moved, const Window *window, gboolean is_closed)
{
  const GArray *contours = moved->contours;
  const EkContour last =
      contours->len ? g_array_index(contours, EkContour, contours->len - 1) : (EkContour){0};
  const int first = last.first + last.count;
  const EkContour contour = {first, (int)moved->contour_points->len - first, is_closed};

  if (contour.count == 0)
    return;
  g_array_append_val(moved->contours, contour);

  Point *points = &g_array_index(moved->contour_points, Point, first);
  for (int i = 0, j = contour.count - 1; is_mirror(&window->map) && i < j; i++, j--) {
    const Point other = points[i];
    points[i] = points[j];
    points[j] = other;
  }
}

static void add_whole(GstEkMovedEdges *moved, const Window *window, const Point *points,
                      EkContour contour)
{
  const guint first = moved->contour_points->len;

  g_array_set_size(moved->contour_points, first + contour.count);
  for (int i = 0; i < contour.count; i++)
    g_array_index(moved->contour_points, Point, first + i) =
        mapped(&window->map, points[i].x, points[i].y);
  end_contour(moved, window, contour.closed);
}

/* The runs of one contour that may show. Only a contour's last run is short. */
typedef struct {
  const Point *points; /* all of the contour's */
  EkContour contour;
  const Run *runs;
  const guint *found;
  gsize count; /* of the points in those runs */
} Part;

static const Run *run_at(const Part *part, gsize position)
{
  return &part->runs[part->found[position / RUN]];
}

static gsize index_at(const Part *part, gsize position)
{
  return run_at(part, position)->first + position % RUN;
}

/* The position of the first point that is not shown, or else the part's count. */
static gsize first_hidden(const Window *window, const Part *part)
{
  for (gsize start = 0; start < part->count; start += RUN) {
    const Run *run = run_at(part, start);
    const Point *points = part->points + run->first;

    if (shows_all_of(window, run->extent))
      continue;
    for (int i = 0; i < run->count; i++)
      if (!holds(window->from, points[i]) ||
          !holds(window->to, mapped(&window->map, points[i].x, points[i].y)))
        return start + i;
  }
  return part->count;
}

/* A closed contour is followed from a hidden point, so that no piece is split where it starts. The
 * runs that are left out start and end hidden, so no piece goes on across them. */
static void add_pieces(GstEkMovedEdges *moved, const Window *window, const Part *part, gsize hidden)
{
  const gsize count = part->contour.count, start = part->contour.closed ? hidden : 0;
  gboolean is_drawing = FALSE;

  for (gsize position = start; position < start + part->count; position++) {
    const gsize i = index_at(part, position % part->count);
    if (i + 1 == count && !part->contour.closed)
      break;

    const Point a = part->points[i], b = part->points[(i + 1) % count];
    const Span span = shown_span(window, a, b);
    const gboolean is_shown = span.start < span.end;

    if (is_shown && !is_drawing)
      add_point_between(moved, window, a, b, span.start);
    if (is_shown)
      add_point_between(moved, window, a, b, span.end);
    is_drawing = is_shown && span.end == 1;
    if (!is_drawing)
      end_contour(moved, window, FALSE);
  }
  end_contour(moved, window, FALSE);
}

static void add_contours(GstEkMovedEdges *moved, const GstEkEdgeSource *source,
                         const Window *window)
{
  const EkContour *contours = g_bytes_get_data(source->edges.contours, NULL);
  const Point *all_points = g_bytes_get_data(source->edges.contour_points, NULL);
  const Run *runs = (Run *)source->of_contours.runs->data;
  g_autoptr(GArray) numbers = find_runs(&source->of_contours, window);
  const guint *found = (guint *)numbers->data;

  if (!moved->contours) {
    moved->contours = g_array_sized_new(FALSE, FALSE, sizeof(EkContour), numbers->len);
    moved->contour_points = g_array_new(FALSE, FALSE, sizeof(Point));
  }
  for (guint i = 0; i < numbers->len;) {
    const guint number = runs[found[i]].contour;
    Part part = {all_points + contours[number].first, contours[number], runs, found + i, 0};

    for (; i < numbers->len && runs[found[i]].contour == number; i++)
      part.count += runs[found[i]].count;

    const gsize hidden = first_hidden(window, &part);
    if (hidden == (gsize)part.contour.count)
      add_whole(moved, window, part.points, part.contour);
    else
      add_pieces(moved, window, &part, hidden);
  }
}

/* The output =================================================================================== */

void gst_ek_moved_edges_add(GstEkMovedEdges *moved, const GstEkEdgeSource *source, EkRect from,
                            GstEkAffine map, EkRect to)
{
  const Window window = {extent_of_rect(from), extent_of_rect(to), map};

  if (gst_ek_edges_exist(&source->edges))
    moved->seqnum = source->edges.seqnum;
  if (source->edges.points)
    add_points(moved, source, &window);
  if (source->edges.contours)
    add_contours(moved, source, &window);
}

void gst_ek_moved_edges_follow(GstEkMovedEdges *moved, const GstEkEdgeSource *source, EkRect from,
                               const GstEkMove *move)
{
  EkRect shown = move->mapping.picture;

  gst_ek_clip_rect(&shown, move->bounds);
  gst_ek_moved_edges_add(moved, source, from, gst_ek_move_affine(move), shown);
}

/* It takes the array, which may be NULL. */
static GBytes *to_bytes(GArray *array)
{
  if (!array)
    return NULL;

  const gsize size = (gsize)array->len * g_array_get_element_size(array);
  return g_bytes_new_take(g_array_free(array, FALSE), size);
}

void gst_ek_moved_edges_attach(GstEkMovedEdges *moved, GstBuffer *output)
{
  g_auto(GstEkEdges) edges = {to_bytes(moved->points), to_bytes(moved->contour_points),
                              to_bytes(moved->contours), moved->seqnum};

  *moved = (GstEkMovedEdges){0};
  gst_ek_edges_attach(&edges, output);
}
