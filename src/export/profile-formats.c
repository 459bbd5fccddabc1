#include "export/profile-formats.h"

#include <glib/gi18n-lib.h>

#include "base/choices.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

static const TsProfileFormat formats[] = {
  { "tree", N_ ("Call Tree as Text…"), NULL, PLAIN_TEXT, FALSE, ts_write_call_tree },
  { "folded", N_ ("Folded Stacks…"), ".folded", PLAIN_TEXT, FALSE, ts_write_folded },
  { "svg", N_ ("Flame Graph as SVG…"), ".svg", "image/svg+xml", FALSE, ts_write_flame_svg },
  { "html", N_ ("Flame Graph as a Web Page…"), ".html", "text/html; charset=utf-8", FALSE,
    ts_write_flame_html },
  { "pprof", N_ ("For pprof…"), ".pprof", "application/octet-stream", TRUE, ts_write_pprof },
  { "speedscope", N_ ("For speedscope…"), ".speedscope.json", "application/json", FALSE,
    ts_write_speedscope },
};

const TsProfileFormat *
ts_profile_formats (guint *n_formats)
{
  *n_formats = G_N_ELEMENTS (formats);
  return formats;
}

const TsProfileFormat *
ts_profile_format_find (const char *name, GError **error)
{
  return ts_choices_pick (TS_CHOICES_OF (formats), name,
                          _ ("There is no format “%s”; there are %s"), error);
}

const TsProfileFormat *
ts_profile_format_of_path (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].suffix != NULL && g_str_has_suffix (lower, formats[i].suffix))
      return &formats[i];
  return NULL;
}
