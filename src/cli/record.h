/* The options that say how a program is recorded, for each command that starts one. */
#pragma once

#include "cli/command.h"
#include "live/recording.h"

/* --capabilities, --sparks, --time-profile, --heap-profile and --flush-interval. */
extern const GOptionEntry *const ts_record_entries;

/* Applies them to the invocation's arguments, and warns of a flush interval. */
TsRecording *ts_invocation_prepare_recording (const TsInvocation *invocation, const char *log_path,
                                              GError **error);
