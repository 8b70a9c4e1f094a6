#include "border/rows.h"
#include "check.h"

enum {
  ROWS = 2
};

static EkBorderRows rows;

static EkPlane new_plane(size_t size)
{
  const size_t stride = size + random_in(0, 9);
  return (EkPlane){exact((ROWS - 1) * stride + size), (ptrdiff_t)stride};
}

/* With the gaps between its rows. */
static void expect_plane(EkPlane dst, size_t size)
{
  EXPECT(dst.data, (ROWS - 1) * dst.stride + size);
}

static void copy(int width)
{
  const EkPlane dst = new_plane(width), src = new_plane(width);
  CALL(rows.copy, dst, src, width, ROWS);
  expect_plane(dst, width);
}

static void mirror_and_spread(int width)
{
  const int unit = each("unit", 1, EK_MAX_UNIT, 1), size = width * unit;
  if (!rows.mirror[unit])
    return;

  const EkPlane dst = new_plane(size), src = new_plane(size), first = new_plane(unit);
  CALL(rows.mirror[unit], dst, src, size, ROWS);
  expect_plane(dst, size);
  CALL(rows.spread[unit], dst, first, size, ROWS);
  expect_plane(dst, size);
}

static void packed_422(int width)
{
  const int parity = both("parity"), size = 4 * ek_div_up(width, 2);
  const EkPlane dst = new_plane(size), chroma = new_plane(size), luma = new_plane(size);

  CALL(rows.merge[parity], dst, luma, size, ROWS);
  expect_plane(dst, size);
  CALL(rows.mirror_422, dst, chroma, luma, size, parity, ROWS);
  expect_plane(dst, size);
  CALL(rows.spread_422, dst, chroma, luma, size, parity, ROWS);
  expect_plane(dst, size);
}

ROW_TEST(ek_border_rows, rows, copy, mirror_and_spread, packed_422)
