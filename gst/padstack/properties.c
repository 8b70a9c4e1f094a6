#include "properties.h"

#include "batch/batch.h"

static const GEnumValue missing_values[] = {
    {PAD_STACK_MISSING_FILL, "Fill the slot with the border colour", "fill"},
    {PAD_STACK_MISSING_REPEAT, "Repeat the input's last picture", "repeat"},
    {0},
};

/* Far past any real time, and so that sums of a few fit a GstClockTimeDiff. */
#define LONGEST_TIMEOUT 0x1p61

#define FIELD(field) GST_EK_FIELD(PadStackSettings, field)

/* clang-format off */
static const GstEkProperty table[] = {
    {"missing", "What a slot with no new frame shows",
     FIELD(missing), GST_EK_LIVE,
     GST_EK_ENUM("GstPadStackMissing", missing_values, PAD_STACK_MISSING_FILL)},
    {"timeout", "The longest that a live batch waits after its first frame has come, in "
                "nanoseconds (0 = until upstream's latency is over)",
     FIELD(timeout), GST_EK_LIVE, GST_EK_NUMBER(UINT64, 0, LONGEST_TIMEOUT, 0)},
    {0},
};
/* clang-format on */

static void warn(GstEkProperties *properties)
{
  const PadStackSettings *settings = properties->active;

  gst_ek_batch_warn(properties, &settings->placement);
}

const GstEkSchema pad_stack_schema = {
    sizeof(PadStackSettings),
    GST_EK_PLACING_PARTS(PadStackSettings, table),
    .warn = warn,
};
