/* Pairs that may be one object are joined into groups, the most alike first. A group takes no two
 * boxes of one tile, since the network has told those apart. So a child in front of an adult stays
 * a box of its own, though both tiles see it inside the adult's. */
#include "merge.h"

#include <math.h>

#include "placement/boxtree.h"

typedef struct {
  guint first, second;
  double likeness; /* intersection over union */
} Pair;

static int compare_pairs(const void *left, const void *right)
{
  const Pair *a = left, *b = right;

  return (a->likeness < b->likeness) - (a->likeness > b->likeness);
}

typedef struct {
  const UnpadFinding *findings;
  double least_overlap;
  GArray *pairs;
} Search;

static void try_pair(guint first, guint second, gpointer data)
{
  const Search *search = data;
  const UnpadFinding *a = &search->findings[first], *b = &search->findings[second];

  if (a->slot == b->slot || a->label != b->label)
    return;

  const double shared = gst_ek_box_overlap(a->box, b->box);
  const double area = gst_ek_box_area(a->box), other_area = gst_ek_box_area(b->box);
  if (shared > search->least_overlap * MIN(area, other_area) && MIN(area, other_area) > 0)
    g_array_append_vals(search->pairs,
                        &(Pair){first, second, shared / (area + other_area - shared)}, 1);
}

static GArray *find_pairs(const UnpadFinding *findings, guint count, double least_overlap)
{
  Search search = {findings, least_overlap, g_array_new(FALSE, FALSE, sizeof(Pair))};
  g_autofree EkRect *bounds = g_new(EkRect, count);

  for (guint i = 0; i < count; i++)
    bounds[i] = gst_ek_box_bounds(findings[i].box);

  g_autoptr(GstEkBoxTree) tree = gst_ek_box_tree_new(bounds, count);
  gst_ek_box_tree_for_pairs(tree, try_pair, &search);
  g_array_sort(search.pairs, compare_pairs);
  return search.pairs;
}

/* Each group is a ring, in which `next` leads from one member to another. */
static gboolean share_a_tile(const UnpadFinding *findings, const guint *next, Pair pair)
{
  guint a = pair.first, b = pair.second;

  do {
    do {
      if (findings[a].slot == findings[b].slot)
        return TRUE;
    } while ((b = next[b]) != pair.second);
  } while ((a = next[a]) != pair.first);
  return FALSE;
}

/* Where the confidence does not tell, the larger box has seen more of the object. */
static gboolean is_better(const UnpadFinding *a, const UnpadFinding *b)
{
  const double lead = a->sighting->object.confidence - b->sighting->object.confidence;

  return lead == 0 || isnan(lead) ? gst_ek_box_area(a->box) > gst_ek_box_area(b->box) : lead > 0;
}

static void join(UnpadFinding *findings, guint *next, Pair pair)
{
  UnpadFinding *a = findings[pair.first].keeper, *b = findings[pair.second].keeper;
  UnpadFinding *keeper = is_better(b, a) ? b : a;
  const guint after_first = next[pair.first];
  guint member = pair.first;

  next[pair.first] = next[pair.second];
  next[pair.second] = after_first;
  do
    findings[member].keeper = keeper;
  while ((member = next[member]) != pair.first);
}

void unpad_merge(UnpadFinding *findings, guint count, double least_overlap)
{
  if (count < 2 || least_overlap >= 1)
    return;

  g_autoptr(GArray) pairs = find_pairs(findings, count, least_overlap);
  g_autofree guint *next = g_new(guint, count);

  for (guint i = 0; i < count; i++)
    next[i] = i;
  for (guint i = 0; i < pairs->len; i++) {
    const Pair pair = g_array_index(pairs, Pair, i);

    if (findings[pair.first].keeper != findings[pair.second].keeper &&
        !share_a_tile(findings, next, pair))
      join(findings, next, pair);
  }
  for (UnpadFinding *member = findings; member < findings + count; member++)
    if (member->keeper != member)
      member->keeper->box = gst_ek_box_union(member->keeper->box, member->box);
}
