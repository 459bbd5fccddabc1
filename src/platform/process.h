/* This process and others, where systems differ. Any thread may call these. */
#pragma once

#include <glib.h>
#include <signal.h>

/* The path of the running program, or NULL. Some systems can only search for @started_as, which is
 * its first argument. */
char *ts_process_find_program (const char *started_as);

/* The bytes of memory that a container allows this process, or G_MAXUINT64. */
guint64 ts_process_get_memory_quota (void);

/* These four are hints, which only Linux takes. */
void ts_process_set_name (const char *name);
void ts_process_use_huge_pages (gpointer base, gsize size);
void ts_process_lower_thread_priority (void);
void ts_process_return_freed_memory (void);

/* These three are for the child of a fork. */
void ts_process_close_from (int first_fd);
void ts_process_close_on_exec_from (int first_fd);

/* Has this process sent one SIGINT, even after exec, once the pipe @lifeline has no writers. */
gboolean ts_process_interrupt_on_close (int lifeline);

/* The memory that @pid has in use, or -1 if that is unknown. */
gint64 ts_process_get_resident_bytes (GPid pid);

/* Whether a key, and not kill (), raised a SIGINT or SIGQUIT. A signal handler may call it. */
gboolean ts_process_signal_is_from_terminal (const siginfo_t *info);

/* The bit of a signal in the masks below. */
#define TS_SIGNAL_BIT(number) ((guint64) 1 << ((number) -1))

/* FALSE, with the masks unchanged, if the system does not say. */
gboolean ts_process_get_signals (GPid pid, guint64 *caught, guint64 *ignored);

/* The rest reach the descriptors of other processes, which only Linux allows. Elsewhere they return
 * NULL, -1, FALSE and 0. */

/* A path by which the user's processes can open what @pid has as @fd. */
char *ts_process_name_descriptor (GPid pid, int fd);

/* Opens a new file in memory. A process of the user's that has it as @fd is found by @tag. */
int ts_process_open_tagged_file (const char *tag);
gboolean ts_process_has_tagged_file (GPid pid, int fd, const char *tag);
GPid ts_process_find_by_tagged_file (int fd, const char *tag);
