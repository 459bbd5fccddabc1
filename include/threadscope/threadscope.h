/* libthreadscope reads GHC eventlogs and perf recordings.
 *
 * Times are nanoseconds since the program started. Paths are in the file system's encoding, and
 * all other text is UTF-8. Objects are GObjects: release a "new" one with g_object_unref (). Any
 * cancellable and any error may be NULL; a cancelled call fails with G_IO_ERROR_CANCELLED. */
#pragma once

#include <threadscope/error.h>
#include <threadscope/event-reader.h>
#include <threadscope/log.h>
#include <threadscope/result.h>
#include <threadscope/version.h>
