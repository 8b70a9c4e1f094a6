#include "sizeset.h"

#include "edgekit.h"

/* Intersecting two lists takes the product of their lengths. */
#define MAX_LIST_LENGTH 512

/* An int is a span of one size. */
typedef struct {
  gint64 first, last, step;
} Span;

static Span span_of(const GValue *sizes)
{
  if (sizes && G_VALUE_HOLDS_INT(sizes))
    return (Span){g_value_get_int(sizes), g_value_get_int(sizes), 1};
  if (sizes && GST_VALUE_HOLDS_INT_RANGE(sizes))
    return (Span){gst_value_get_int_range_min(sizes), gst_value_get_int_range_max(sizes),
                  gst_value_get_int_range_step(sizes)};
  return (Span){1, G_MAXINT, 1};
}

static guint count_spans(const GValue *sizes)
{
  return sizes && GST_VALUE_HOLDS_LIST(sizes) ? gst_value_list_get_size(sizes) : 1;
}

static Span nth_span(const GValue *sizes, guint index)
{
  return span_of(sizes && GST_VALUE_HOLDS_LIST(sizes) ? gst_value_list_get_value(sizes, index)
                                                      : sizes);
}

static gint64 round_up(gint64 size, gint64 step)
{
  return (size + step - 1) / step * step;
}

int gst_ek_sizes_at_least(const GValue *sizes, int size)
{
  gint64 best = 0;

  for (guint i = 0; i < count_spans(sizes); i++) {
    const Span span = nth_span(sizes, i);
    const gint64 candidate = MAX(span.first, round_up(size, span.step));

    if (candidate <= span.last && (!best || candidate < best))
      best = candidate;
  }
  return (int)best;
}

int gst_ek_sizes_largest(const GValue *sizes)
{
  gint64 largest = 0;

  for (guint i = 0; i < count_spans(sizes); i++)
    largest = MAX(largest, nth_span(sizes, i).last);
  return (int)largest;
}

static void set_span(GValue *value, Span span)
{
  if (span.first == span.last)
    g_value_set_int(g_value_init(value, G_TYPE_INT), (int)span.first);
  else
    gst_value_set_int_range_step(g_value_init(value, GST_TYPE_INT_RANGE), (int)span.first,
                                 (int)span.last, (int)span.step);
}

void gst_ek_sizes_up_to(GValue *result, int largest)
{
  set_span(result, (Span){1, largest, 1});
}

/* Appends the part of `span` that caps can hold, unless it repeats the last entry. */
static void append_span(GValue *list, Span span)
{
  const guint length = gst_value_list_get_size(list);
  GValue value = G_VALUE_INIT;

  span.first = MAX(span.first, span.step);
  span.last = MIN(span.last, G_MAXINT / span.step * span.step);
  if (span.first > span.last)
    return;
  if (length && span.first == span.last && nth_span(list, length - 1).last == span.last)
    return;
  set_span(&value, span);
  gst_value_list_append_and_take_value(list, &value);
}

/* Takes `span` as having no gaps. */
static Span transform_ends(Span span, GstEkAxisRule rule, GstPadDirection from)
{
  const gint64 multiple = rule.multiple;

  if (from == GST_PAD_SINK)
    return (Span){round_up(span.first + rule.border, multiple),
                  round_up(span.last + rule.border, multiple), multiple};
  return (Span){span.first / multiple * multiple - rule.border,
                span.last / multiple * multiple - rule.border, 1};
}

/* A range's ends must be multiples of its step, so one that is shifted off them becomes a list. */
static void append_transformed(GValue *list, Span span, GstEkAxisRule rule, GstPadDirection from)
{
  const gint64 last_usable = MIN(span.last, EK_MAX_SIDE);
  Span whole = transform_ends(span, rule, from);

  if (rule.multiple == 1 && rule.border % span.step == 0) {
    whole.step = span.step;
    append_span(list, whole);
  } else if (span.step == 1 || (last_usable - span.first) / span.step >= MAX_LIST_LENGTH) {
    append_span(list, whole);
  } else {
    for (gint64 size = span.first; size <= last_usable; size += span.step)
      append_span(list, transform_ends((Span){size, size, 1}, rule, from));
  }
}

gboolean gst_ek_sizes_transform(GValue *result, const GValue *sizes, GstEkAxisRule rule,
                                GstPadDirection from)
{
  g_auto(GValue) list = G_VALUE_INIT;

  g_value_init(&list, GST_TYPE_LIST);
  for (guint i = 0; i < count_spans(sizes); i++)
    append_transformed(&list, nth_span(sizes, i), rule, from);

  const guint length = gst_value_list_get_size(&list);
  if (length)
    gst_value_init_and_copy(result, length == 1 ? gst_value_list_get_value(&list, 0) : &list);
  return length > 0;
}
