/* The errors that libthreadscope reports. Input and output failures use G_IO_ERROR. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define TS_ERROR (ts_error_quark ())

typedef enum
{
  TS_ERROR_NOT_A_LOG,    /* the input is empty, or some other kind of file */
  TS_ERROR_UNSUPPORTED,  /* a log, but in a form that cannot be read */
  TS_ERROR_BAD_VALUE,    /* a time, name or expression that makes no sense */
  TS_ERROR_NOT_RECORDED, /* the log lacks what was asked for */
  TS_ERROR_LIMIT,        /* past a documented limit */
} TsError;

GQuark ts_error_quark (void);

G_END_DECLS
