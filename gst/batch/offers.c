#include "offers.h"

#include "common/bayer.h"
#include "common/caps.h"
#include "placement/conversion.h"
#include "placement/negotiation.h"

/* Whether an input has to have that field as the batch has it. */
static gboolean is_inherited(const GstEkPlacement *placement, const char *field)
{
  if (strcmp(field, "pixel-aspect-ratio") == 0)
    return placement->scale == GST_EK_SCALE_NONE;
  return !placement->format_name ||
         (strcmp(field, "colorimetry") != 0 && strcmp(field, "chroma-site") != 0);
}

void gst_ek_batch_answer_caps_query(GstQuery *query, GstPad *sinkpad, GstPad *srcpad,
                                    const GstEkPlacement *placement, const GstCaps *other)
{
  GstCaps *filter = NULL;

  gst_query_parse_caps(query, &filter);
  const char *format = placement->format_name ? NULL : "format";
  g_autoptr(GstCaps) any = gst_pad_get_pad_template_caps(srcpad);
  g_autoptr(GstCaps) inputs =
      gst_caps_intersect_full(filter ? filter : any, any, GST_CAPS_INTERSECT_FIRST);
  g_autoptr(GstCaps) input_formats = gst_ek_only_field(inputs, format);
  g_autoptr(GstCaps) downstream = gst_pad_peer_query_caps(srcpad, input_formats);
  g_autoptr(GstCaps) formats = gst_ek_only_field(downstream, format);

  if (filter)
    gst_ek_avoid_unfit_memory(placement, &formats);
  g_autoptr(GstCaps) offered =
      filter ? gst_caps_intersect_full(inputs, formats, GST_CAPS_INTERSECT_FIRST)
             : gst_caps_intersect_full(formats, any, GST_CAPS_INTERSECT_FIRST);
  g_autoptr(GstCaps) others = other ? gst_ek_only_field(other, format) : gst_caps_new_empty();

  if (other)
    gst_caps_set_features_simple(others, gst_caps_features_new_any());
  gst_ek_prefer(&offered, others, filter != NULL);
  for (const char *const *field = gst_ek_inherited_fields; *field; field++) {
    g_autoptr(GstCaps) wish = gst_ek_only_field(downstream, *field);
    if (is_inherited(placement, *field))
      gst_ek_prefer(&offered, wish, filter != NULL);
  }

  g_autoptr(GstCaps) mosaics = gst_ek_bayer_template_caps();
  offered = gst_caps_merge(offered, gst_caps_intersect_full(filter ? filter : mosaics, mosaics,
                                                            GST_CAPS_INTERSECT_FIRST));
  gst_ek_avoid_mosaics(sinkpad, &offered);
  gst_query_set_caps_result(query, offered);
}
