#include "properties.h"

#include "batch/batch.h"

static const GEnumValue missing_values[] = {
    {PAD_STACK_MISSING_FILL, "Show the border colour", "fill"},
    {PAD_STACK_MISSING_REPEAT, "Repeat the input's last picture", "repeat"},
    {0},
};

/* Far past any real time, and so that sums of a few fit a GstClockTimeDiff. */
#define LONGEST_TIMEOUT 0x1p61

#define FIELD(field) GST_EK_FIELD(PadStackSettings, field)

/* clang-format off */
static const GstEkProperty table[] = {
    {"missing", "What the batch shows for an input that has no new frame",
     FIELD(missing), GST_EK_LIVE,
     GST_EK_ENUM("GstPadStackMissing", missing_values, PAD_STACK_MISSING_FILL)},
    {"timeout", "How long a live batch waits for the other inputs after its first frame has "
                "arrived, in nanoseconds (0 = wait for upstream's latency)",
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
