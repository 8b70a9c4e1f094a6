/* A GstHarness with a bus, around one element. */
#pragma once

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

#include "frames.h"

/* The element as gst-launch-1.0 would write it: "cannyedge aperture=5". It may be a chain, or
 * padstack with one input. End with gst_harness_teardown(). */
GstHarness *rig_new(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Gives a harness that was made in another way its bus. */
void rig_add_bus(GstHarness *rig);

/* Sets properties from text: "low-threshold=10 norm=l2", or a child's as "name::norm=l2". */
void set_properties(GstElement *element, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define rig_set(rig, ...) set_properties((rig)->element, __VA_ARGS__)

/* Sends caps without the fields that have their default, as a camera would. */
void rig_set_input(GstHarness *rig, const GstVideoInfo *info);

/* The caps that downstream has got. */
GstVideoInfo rig_output_info(GstHarness *rig);

/* For frames or tensors with those caps. */
void assert_results_equal(const GstCaps *caps, GstBuffer *actual, GstBuffer *expected);

/* Pushes a new reference to the input, which is therefore not writable, and pulls the result. Fails
 * with the text of the error, if there is one. */
GstBuffer *rig_process(GstHarness *rig, GstBuffer *input);

/* The same, giving the input away. */
GstBuffer *rig_process_owned(GstHarness *rig, GstBuffer *input);

/* The result of one frame through a new element, whose caps go to `out_info` if that is not NULL.
 */
GstBuffer *rig_run_once(const char *description, const GstVideoInfo *info, GstBuffer *input,
                        GstVideoInfo *out_info);

/* The oldest message of a type, or NULL. Older ones of other types are dropped. */
GstMessage *rig_pop(GstHarness *rig, GstMessageType type);

/* Fails unless the next error or warning, by `type`, has each of the words in its text. */
void rig_expect_message(GstHarness *rig, GstMessageType type, ...) G_GNUC_NULL_TERMINATED;
#define rig_expect_error(rig, ...) rig_expect_message(rig, GST_MESSAGE_ERROR, __VA_ARGS__, NULL)
#define rig_expect_warning(rig, ...) rig_expect_message(rig, GST_MESSAGE_WARNING, __VA_ARGS__, NULL)

/* Fails if there is an error or a warning. */
void rig_expect_silence(GstHarness *rig);

/* The same, for a test that tries settings in combinations where some have no effect. */
void rig_expect_no_fault(GstHarness *rig);

/* Pushes the input, giving it away, and fails unless it is refused and nothing comes out. */
void rig_expect_refusal(GstHarness *rig, GstBuffer *input);

/* Makes the sink pad answer allocation queries as an element that holds `count` buffers. */
void pad_hold_buffers(GstPad *sinkpad, guint count);

/* How many buffers the element tells upstream to provide. */
guint rig_buffers_asked_for(GstHarness *rig);

/* Makes up to four edits, mostly with the `likely` characters and sometimes with any byte. */
void damage_text(GString *text, const char *likely, GRand *random);
