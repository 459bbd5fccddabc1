/* Within a major version, functions are added but never changed or removed. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define TS_MAJOR_VERSION 1
#define TS_MINOR_VERSION 0
#define TS_MICRO_VERSION 0

/* Whether these headers are of that version or a later one. */
#define TS_CHECK_VERSION(major, minor, micro)                                                      \
  (TS_MAJOR_VERSION * 1000000 + TS_MINOR_VERSION * 1000 + TS_MICRO_VERSION                         \
   >= (major) *1000000 + (minor) *1000 + (micro))

/* That of the library in use, such as "1.0.0". The string is static. Any thread may call it. */
const char *ts_get_version (void);

G_END_DECLS
