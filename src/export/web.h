/* What documents for the browser share. */
#pragma once

#include <glib.h>

/* As one line of text or as an attribute's value, in HTML or XML, whatever its bytes. */
void ts_web_append_text (GString *out, const char *text);

/* A file of data/web, as it is. */
void ts_web_append_asset (GString *out, const char *name);

/* A page that follows the reader's dark mode. Its body goes between the two. */
void ts_web_begin_page (GString *out, const char *title);
void ts_web_end_page (GString *out);
