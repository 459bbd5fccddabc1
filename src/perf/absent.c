/* With THREADSCOPE_PERF off, this replaces the files that need Linux, libdw, libelf or
 * libtraceevent. Every recording is refused on opening or starting, so the functions that are never
 * called only let the rest link. */
#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "perf/binary.h"
#include "perf/builder.h"
#include "perf/parser.h"
#include "perf/recorder.h"
#include "perf/sections.h"
#include "perf/tracepoints.h"

gboolean
ts_perf_check_support (GError **error)
{
  g_set_error_literal (
      error, TS_ERROR, TS_ERROR_UNSUPPORTED,
      _ ("This ThreadScope was built without perf; on Linux, build it with -DTHREADSCOPE_PERF=ON"));
  return FALSE;
}

TsPerfRecorder *
ts_perf_recorder_start (const TsPerfOptions *options, GCancellable *cancellable, GError **error)
{
  ts_perf_check_support (error);
  return NULL;
}

#define NEVER_CALLED                                                                               \
  {                                                                                                \
    g_assert_not_reached ();                                                                       \
  }

/* clang-format off */
void ts_perf_recorder_free (TsPerfRecorder *self) NEVER_CALLED
GPid ts_perf_recorder_get_pid (const TsPerfRecorder *self) NEVER_CALLED
TsPerfReader *ts_perf_recorder_get_reader (TsPerfRecorder *self) NEVER_CALLED
void ts_perf_recorder_stop (TsPerfRecorder *self) NEVER_CALLED
gboolean ts_perf_recorder_wait (TsPerfRecorder *self, GCancellable *cancellable,
                                GError **error) NEVER_CALLED

TsPerfInfo *ts_perf_info_new (void) NEVER_CALLED
const TsPerfInfo *ts_perf_info_ref (const TsPerfInfo *info) NEVER_CALLED
void ts_perf_info_unref (const TsPerfInfo *info) NEVER_CALLED
TsPerfRecord *ts_perf_record_copy (const TsPerfRecord *record) NEVER_CALLED
const char *ts_perf_type_name (guint32 type) NEVER_CALLED

void ts_perf_counters_add_sample (TsPerfBuilder *self, const TsPerfRecord *record, guint32 thread,
                                  guint32 chain) NEVER_CALLED
void ts_perf_counters_add_read (TsPerfBuilder *self, const TsPerfRecord *record) NEVER_CALLED
void ts_perf_counters_finish (TsPerfBuilder *self) NEVER_CALLED

gboolean ts_perf_read_sections (int fd, TsPerfInfo *info, TsPerfSection *data,
                                GError **error) NEVER_CALLED
gboolean ts_perf_refuse_header (GError **error) NEVER_CALLED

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
TsSymbolTable *ts_kernel_symbols_read (const TsBuildId *expected, const char *anchor,
                                       guint64 anchor_address, GError **error) NEVER_CALLED
    /* clang-format on */
