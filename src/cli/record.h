/* The options that say how a program is recorded, for each command that starts one. */
#pragma once

#include "cli/command.h"
#include "live/program.h"

/* --capabilities, --sparks, --time-profile, --heap-profile and --flush-interval. */
extern const GOptionEntry *const ts_record_entries;

/* Applies those options to the invocation's arguments, and warns of a flush interval. */
TsRecording *ts_invocation_prepare_recording (const TsInvocation *invocation, const char *log_path,
                                              GError **error);

/* As ts_program_new (), for a program that will get our signals through a TsRelay. */
TsProgram *ts_record_prepare_program (const TsRecording *recording, TsProgramOptions how,
                                      GError **error);

/* Says where the log goes, and where the previous one went. */
void ts_record_announce (const TsProgram *program);

/* For after ts_program_run (): says so if no log has begun. */
void ts_record_check_log (const TsProgram *program);
