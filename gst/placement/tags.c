#include "tags.h"

enum {
  MAX_PADS_SEARCHED = 1000 /* a pipeline may have a loop */
};

typedef struct {
  GstVideoOrientationMethod tagged;
  int pads_left;
} Search;

static gboolean is_ours(GstElement *element)
{
  GstElementFactory *factory = gst_element_get_factory(element);

  return factory &&
         g_strcmp0(gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(factory)), "edgekit") == 0;
}

/* Before 1.22.5, videoflip leaves the tag that it has followed. So do some other elements, and any
 * that was told the turn by hand. */
static gboolean is_turned_upstream(GstPad *sinkpad, gpointer data)
{
  Search *search = data;
  g_autoptr(GstPad) peer = search->pads_left-- > 0 ? gst_pad_get_peer(sinkpad) : NULL;
  g_autoptr(GstElement) element = peer ? gst_pad_get_parent_element(peer) : NULL;
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;

  if (GST_IS_VIDEO_DIRECTION(element) && !is_ours(element))
    g_object_get(element, "video-direction", &direction, NULL);
  return direction == GST_VIDEO_ORIENTATION_AUTO || direction == search->tagged ||
         (peer && gst_pad_forward(peer, is_turned_upstream, search));
}

/* NULL for another event. */
static GstTagList *list_of(GstEvent *event)
{
  GstTagList *list = NULL;

  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG)
    gst_event_parse_tag(event, &list);
  return list;
}

static gboolean says_turned(GstTagList *list)
{
  GstVideoOrientationMethod method;

  return list && gst_video_orientation_from_tag(list, &method) &&
         method != GST_VIDEO_ORIENTATION_IDENTITY;
}

void gst_ek_tags_clear(GstEkTags *tags)
{
  g_free(tags->stream_id);
  *tags = (GstEkTags){0};
}

static void note_list(GstEkTags *tags, GstPad *sinkpad, GstTagList *list)
{
  Search search = {GST_VIDEO_ORIENTATION_IDENTITY, MAX_PADS_SEARCHED};
  const gboolean has_tag = gst_video_orientation_from_tag(list, &search.tagged);
  const EkOrientation orientation = says_turned(list) && !is_turned_upstream(sinkpad, &search)
                                        ? (EkOrientation)search.tagged
                                        : EK_ORIENTATION_UPRIGHT;

  if (gst_tag_list_get_scope(list) == GST_TAG_SCOPE_GLOBAL) {
    tags->global = orientation;
  } else {
    tags->own = orientation;
    tags->has_own = has_tag;
  }
}

void gst_ek_tags_note(GstEkTags *tags, GstPad *sinkpad, GstEvent *event)
{
  const char *stream_id = NULL;

  if (list_of(event))
    note_list(tags, sinkpad, list_of(event));
  if (GST_EVENT_TYPE(event) != GST_EVENT_STREAM_START)
    return;
  gst_event_parse_stream_start(event, &stream_id);
  if (g_strcmp0(stream_id, tags->stream_id) != 0) {
    gst_ek_tags_clear(tags);
    tags->stream_id = g_strdup(stream_id);
  }
}

EkOrientation gst_ek_tags_orientation(const GstEkTags *tags)
{
  return tags->has_own ? tags->own : tags->global;
}

GstEvent *gst_ek_tags_make_upright(GstEvent *event)
{
  if (!says_turned(list_of(event)))
    return event;

  GstTagList *list = gst_tag_list_copy(list_of(event));
  gst_tag_list_add(list, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);

  GstEvent *upright = gst_event_new_tag(list);
  gst_event_set_seqnum(upright, gst_event_get_seqnum(event));
  gst_event_unref(event);
  return upright;
}

void gst_ek_tags_send_again(GstPad *sinkpad, GstPad *srcpad, gboolean as_upright)
{
  GstEvent *event;

  for (guint i = 0; (event = gst_pad_get_sticky_event(sinkpad, GST_EVENT_TAG, i)); i++) {
    if (says_turned(list_of(event)))
      gst_pad_push_event(srcpad, as_upright ? gst_ek_tags_make_upright(event) : event);
    else
      gst_event_unref(event);
  }
}
