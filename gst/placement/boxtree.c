/* The rectangles are sorted along a Z curve, so that neighbours in the list are mostly neighbours
 * in the picture. They are the leaves of a binary tree, and each node has the bounds of its two
 * children. Node n has the children 2n and 2n + 1. */
#include "boxtree.h"

typedef struct {
  gint64 left, top, right, bottom;
} Bounds;

struct GstEkBoxTree {
  gsize n_leaves; /* a power of two */
  Bounds *nodes;
  guint64 *leaves; /* the place on the curve in the high half, and the number in the low */
};

static Bounds bounds_of(EkRect rect)
{
  return (Bounds){rect.x, rect.y, (gint64)rect.x + rect.width, (gint64)rect.y + rect.height};
}

/* Puts a zero before each of a coordinate's 16 bits. */
static guint32 spread_bits(gint64 coordinate)
{
  guint32 bits = (guint32)CLAMP(coordinate, 0, G_MAXUINT16);

  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

static guint64 leaf_of(EkRect rect, guint number)
{
  const Bounds own = bounds_of(rect);
  const guint64 place =
      spread_bits((own.left + own.right) / 2) | spread_bits((own.top + own.bottom) / 2) << 1;

  return place << 32 | number;
}

/* By one byte of their places, keeping the order of equals. */
static void sort_by_byte(guint64 *to, const guint64 *from, guint count, int shift)
{
  guint starts[257] = {0};

  for (guint i = 0; i < count; i++)
    starts[(guint8)(from[i] >> shift) + 1]++;
  for (int byte = 1; byte < 256; byte++)
    starts[byte] += starts[byte - 1];
  for (guint i = 0; i < count; i++)
    to[starts[(guint8)(from[i] >> shift)]++] = from[i];
}

static void sort_leaves(guint64 *leaves, guint count)
{
  g_autofree guint64 *spare = g_new0(guint64, count + 1);

  for (int shift = 32; shift < 64; shift += 16) {
    sort_by_byte(spare, leaves, count, shift);
    sort_by_byte(leaves, spare, count, shift + 8);
  }
}

GstEkBoxTree *gst_ek_box_tree_new(const EkRect *rects, guint count)
{
  const Bounds nothing = {G_MAXINT64, G_MAXINT64, G_MININT64, G_MININT64};
  const gsize n_leaves = (gsize)1 << g_bit_storage(count);
  GstEkBoxTree *tree = g_new(GstEkBoxTree, 1);

  *tree = (GstEkBoxTree){n_leaves, g_new(Bounds, 2 * n_leaves), g_new(guint64, n_leaves)};
  for (guint i = 0; i < count; i++)
    tree->leaves[i] = leaf_of(rects[i], i);
  sort_leaves(tree->leaves, count);
  for (gsize i = 0; i < n_leaves; i++)
    tree->nodes[n_leaves + i] = i < count ? bounds_of(rects[(guint32)tree->leaves[i]]) : nothing;
  for (gsize node = n_leaves - 1; node > 0; node--) {
    const Bounds a = tree->nodes[2 * node], b = tree->nodes[2 * node + 1];

    tree->nodes[node] = (Bounds){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                                 MAX(a.bottom, b.bottom)};
  }
  return tree;
}

void gst_ek_box_tree_free(GstEkBoxTree *tree)
{
  g_free(tree->nodes);
  g_free(tree->leaves);
  g_free(tree);
}

static gboolean meet(const Bounds *a, const Bounds *b)
{
  return a->left < b->right && b->left < a->right && a->top < b->bottom && b->top < a->bottom;
}

static guint number_of(const GstEkBoxTree *tree, gsize leaf_node)
{
  return (guint32)tree->leaves[leaf_node - tree->n_leaves];
}

static int compare_numbers(const void *a, const void *b)
{
  return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

void gst_ek_box_tree_find(const GstEkBoxTree *tree, EkRect rect, GArray *found)
{
  const Bounds wanted = bounds_of(rect);
  gsize waiting[64] = {1}; /* at most one node of each level */

  g_array_set_size(found, 0);
  for (int n_waiting = 1; n_waiting > 0;) {
    const gsize node = waiting[--n_waiting];

    if (!meet(&tree->nodes[node], &wanted))
      continue;
    if (node < tree->n_leaves) {
      waiting[n_waiting++] = 2 * node;
      waiting[n_waiting++] = 2 * node + 1;
    } else {
      const guint number = number_of(tree, node);
      g_array_append_val(found, number);
    }
  }
  if (found->len > 1)
    g_array_sort(found, compare_numbers);
}

/* Each pair of leaves lies under the two children of exactly one node. */
void gst_ek_box_tree_for_pairs(const GstEkBoxTree *tree, GstEkPairFunc func, gpointer data)
{
  gsize waiting[3 * 32 + 1][2]; /* pairs of nodes of one level; each level leaves at most three */

  for (gsize parent = 1; parent < tree->n_leaves; parent++) {
    waiting[0][0] = 2 * parent;
    waiting[0][1] = 2 * parent + 1;
    for (int n_waiting = 1; n_waiting > 0;) {
      n_waiting--;
      const gsize a = waiting[n_waiting][0], b = waiting[n_waiting][1];

      if (!meet(&tree->nodes[a], &tree->nodes[b]))
        continue;
      if (a >= tree->n_leaves)
        func(MIN(number_of(tree, a), number_of(tree, b)),
             MAX(number_of(tree, a), number_of(tree, b)), data);
      for (gsize k = 0; k < 4 && a < tree->n_leaves; k++, n_waiting++) {
        waiting[n_waiting][0] = 2 * a + k / 2;
        waiting[n_waiting][1] = 2 * b + k % 2;
      }
    }
  }
}
