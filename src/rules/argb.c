#include "argb.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\n\r\f\v"

enum {
  N_HEX_DIGITS = 6,
  MOST_SHOWN = 60,
};

static const struct {
  const char *name;
  uint32_t rgb;
} names[] = {
    {"black", 0x000000},   {"silver", 0xc0c0c0}, {"gray", 0x808080}, {"grey", 0x808080},
    {"white", 0xffffff},   {"maroon", 0x800000}, {"red", 0xff0000},  {"purple", 0x800080},
    {"fuchsia", 0xff00ff}, {"green", 0x008000},  {"lime", 0x00ff00}, {"olive", 0x808000},
    {"yellow", 0xffff00},  {"navy", 0x000080},   {"blue", 0x0000ff}, {"teal", 0x008080},
    {"aqua", 0x00ffff},
};

/* Whether `text` starts with `word`, which is in lower case. strncasecmp() would follow the locale.
 */
static bool starts_with(const char *text, const char *word)
{
  for (; *word; text++, word++)
    if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word)
      return false;
  return true;
}

static bool is_blank(const char *text)
{
  return !text[strspn(text, BLANKS)];
}

static bool is_hexadecimal(const char *text)
{
  return strspn(text, "0123456789abcdefABCDEF") == N_HEX_DIGITS && is_blank(text + N_HEX_DIGITS);
}

static bool parse_numbers(uint32_t *rgb, const char *text)
{
  for (int count = 1; count <= 3; count++) {
    text += strspn(text, BLANKS);

    /* A longer one with leading zeros, such as 000080, is meant in hexadecimal. */
    const size_t n_digits = strspn(text, "0123456789");
    const unsigned long level = strtoul(text, NULL, 10);
    if (n_digits < 1 || n_digits > 3 || level > UINT8_MAX)
      return false;
    *rgb = *rgb << 8 | (uint32_t)level;
    text += n_digits;
    text += strspn(text, BLANKS);
    if (*text++ == ',')
      continue;
    *rgb *= count == 1 ? 0x010101 : 1;
    return !text[-1] && count != 2;
  }
  return false;
}

static bool parse_rgb(uint32_t *rgb, const char *text)
{
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
    if (starts_with(text, names[i].name) && is_blank(text + strlen(names[i].name))) {
      *rgb = names[i].rgb;
      return true;
    }
  if (text[0] != '#')
    return parse_numbers(rgb, text);
  *rgb = (uint32_t)strtoul(text + 1, NULL, 16);
  return is_hexadecimal(text + 1);
}

bool gst_ek_argb_parse(uint32_t *argb, const char *text, GstEkReason *reason)
{
  uint32_t rgb = 0;

  text += strspn(text, BLANKS);
  if (parse_rgb(&rgb, text)) {
    *argb = GST_EK_BLACK | rgb;
    return true;
  }

  const char *digits = starts_with(text, "0x") ? text + 2 : text;
  int length = (int)strnlen(text, MOST_SHOWN);

  while (length > 0 && strchr(BLANKS, text[length - 1]))
    length--;
  if (is_hexadecimal(digits))
    return gst_ek_refuse(
        reason,
        "\"%.*s\" is no colour; write #%.6s if it is hexadecimal, or else " GST_EK_COLOR_FORMS,
        length, text, digits);
  return gst_ek_refuse(reason, "\"%.*s\" is no colour; write " GST_EK_COLOR_FORMS, length, text);
}

static double channel(uint32_t argb, int shift)
{
  return (argb >> shift & 0xff) / 255.0;
}

GstEkLevels gst_ek_argb_levels(uint32_t argb)
{
  return (GstEkLevels){{channel(argb, 16), channel(argb, 8), channel(argb, 0)},
                       argb >> 24 || argb == 0 ? channel(argb, 24) : 1};
}
