/* With THREADSCOPE_PERF off, this replaces the files that need libdw, libelf or
 * libtraceevent. Every recording is refused on opening, so the functions after the first only let
 * the rest of the layer link. */
#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "perf/binary.h"
#include "perf/parser.h"
#include "perf/reader.h"
#include "perf/tracepoints.h"

gboolean
ts_perf_check_support (GError **error)
{
  g_set_error_literal (
      error, TS_ERROR, TS_ERROR_UNSUPPORTED,
      _ ("This ThreadScope was built without perf; build it with -DTHREADSCOPE_PERF=ON"));
  return FALSE;
}

#define NEVER_CALLED                                                                               \
  {                                                                                                \
    g_assert_not_reached ();                                                                       \
  }

/* clang-format off */
TsPerfParser *ts_perf_parser_new (TsPerfInfo *info, guint64 offset) NEVER_CALLED
void ts_perf_parser_free (TsPerfParser *self) NEVER_CALLED
const TsPerfRecord *ts_perf_parser_next (TsPerfParser *self) NEVER_CALLED
gboolean ts_perf_parser_has_ended (const TsPerfParser *self) NEVER_CALLED
void ts_perf_parser_push (TsPerfParser *self, const guint8 *bytes, gsize size) NEVER_CALLED
void ts_perf_parser_finish (TsPerfParser *self, gboolean is_cut) NEVER_CALLED

TsTracepoints *ts_tracepoints_new (TsPerfSlice *data) NEVER_CALLED
void ts_tracepoints_free (TsTracepoints *tracepoints) NEVER_CALLED
gconstpointer ts_tracepoints_find (TsTracepoints *tracepoints, guint64 id) NEVER_CALLED
GStrv ts_perf_event_list_fields (const TsPerfEvent *event) NEVER_CALLED
gboolean ts_perf_record_get_field (const TsPerfRecord *record, const char *name,
                                   TsPerfField *field) NEVER_CALLED

TsBinary *ts_binary_open (const char *path, const TsBuildId *expected, const char **cause) NEVER_CALLED
TsBinary *ts_binary_open_vdso (const TsBuildId *expected) NEVER_CALLED
void ts_binary_free (TsBinary *binary) NEVER_CALLED
const char *ts_binary_find_symbol (const TsBinary *binary, guint64 address, guint64 *start) NEVER_CALLED
const char *ts_binary_describe (TsBinary *binary, guint64 offset, char **location) NEVER_CALLED
    /* clang-format on */
