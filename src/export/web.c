#include "export/web.h"

#include <gio/gio.h>

#include "base/text.h"

/* Generated from data/web. */
GResource *ts_web_get_resource (void);

void
ts_web_append_text (GString *out, const char *text)
{
  g_autofree char *line = ts_text_to_line (ts_text (text), G_MAXSIZE);
  g_autofree char *escaped = g_markup_escape_text (line, -1);
  g_autoptr (GString) legal = g_string_new (escaped);

  /* U+FFFE and U+FFFF are valid UTF-8, but XML refuses them. */
  g_string_replace (legal, "\xef\xbf\xbe", "\ufffd", 0);
  g_string_replace (legal, "\xef\xbf\xbf", "\ufffd", 0);
  g_string_append (out, legal->str);
}

/* GLib gives NULL to a thread that asks while another is registering the resource. */
static gpointer
get_assets (gpointer unused)
{
  return ts_web_get_resource ();
}

void
ts_web_append_asset (GString *out, const char *name)
{
  static GOnce assets = G_ONCE_INIT;
  g_autofree char *path = g_strconcat ("/org/haskell/ThreadScope/web/", name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (g_once (&assets, get_assets, NULL), path,
                                                     G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_string_append_len (out, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

void
ts_web_begin_page (GString *out, const char *title)
{
  g_string_append (out, "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
  ts_web_append_text (out, title);
  g_string_append (out, "</title>\n<style>\n");
  ts_web_append_asset (out, "page.css");
  g_string_append (out, "</style>\n</head>\n<body>\n");
}

void
ts_web_end_page (GString *out)
{
  g_string_append (out, "</body>\n</html>\n");
}
