#include "gui/session/state-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/system-error.h"
#include "base/text.h"
#include "platform/files.h"

#define VERSION 1
#define MAX_MEGABYTES 8
#define HEAD "ThreadScope"
#define BOOKMARK "Bookmark "
#define TRACKS "Tracks"
#define LAYOUT_TYPE G_VARIANT_TYPE ("aa{sv}")
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *
ts_state_file_path (const TsRunId *id)
{
  g_autofree char *name = g_strconcat (id->text, ".ini", NULL);

  return g_build_filename (g_get_user_data_dir (), "threadscope", "runs", name, NULL);
}

static gboolean
read_time (GKeyFile *file, const char *group, const char *key, TsTime least, TsTime *time,
           GError **error)
{
  g_autofree char *text = g_key_file_get_value (file, group, key, error);

  return text != NULL
         && g_ascii_string_to_signed (g_strstrip (text), 10, least, TS_TIME_MAX - 1, time, error);
}

static gboolean
read_bookmark (GKeyFile *file, char *group, GArray *bookmarks, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *name = g_key_file_get_string (file, group, "name", &failure);
  TsBookmark bookmark;
  TsRange range;

  /* For a bad escape sequence, GLib returns both a name and an error. */
  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (!read_time (file, group, "start", 0, &range.start, error))
    return FALSE;
  range.end = range.start;
  if (g_key_file_has_key (file, group, "end", NULL)
      && !read_time (file, group, "end", range.start, &range.end, error))
    return FALSE;
  /* GLib drops only one of a line's carriage returns each time that the file is rewritten. */
  for (gsize end = strlen (name); end > 0 && name[end - 1] == '\r';)
    name[--end] = '\0';
  bookmark = (TsBookmark){ g_strdup (group + strlen (BOOKMARK)), range,
                           ts_text_to_line (ts_text (name), TS_MAX_BOOKMARK_NAME) };
  g_array_append_val (bookmarks, bookmark);
  return TRUE;
}

static gboolean
read_layout (GKeyFile *file, GVariant **layout, GError **error)
{
  g_autofree char *text = g_key_file_get_value (file, TRACKS, "layout", error);

  *layout = text != NULL ? g_variant_parse (LAYOUT_TYPE, text, NULL, NULL, error) : NULL;
  return *layout != NULL;
}

static TsSavedState *
read_state (GKeyFile *file, GError **error)
{
  g_autoptr (TsSavedState) state = ts_saved_state_new ();
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  for (gsize i = 0; groups[i] != NULL; i++)
    if (g_str_has_prefix (groups[i], BOOKMARK)
        && !read_bookmark (file, groups[i], state->bookmarks, error))
      return NULL;
  ts_bookmarks_sort (state->bookmarks);
  if (g_key_file_has_group (file, TRACKS) && !read_layout (file, &state->layout, error))
    return NULL;
  return g_steal_pointer (&state);
}

/* The version is looked at first: a newer file may go on in some other syntax. */
static TsSavedState *
parse (GKeyFile *file, const char *text, gsize size, GError **error)
{
  gsize mark = g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  g_autoptr (GError) failure = NULL;
  gboolean is_text = g_utf8_validate_len (text, size, NULL);
  gboolean is_loaded = is_text
                       && g_key_file_load_from_data (
                           file, text + mark, size - mark,
                           G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS, &failure);
  int version = g_key_file_get_integer (file, HEAD, "version", NULL);
  TsSavedState *state = is_loaded && version == VERSION ? read_state (file, &failure) : NULL;

  if (version > VERSION)
    g_set_error (error, TS_ERROR, TS_ERROR_UNSUPPORTED,
                 _ ("A newer ThreadScope wrote this file, in version %d of the format"), version);
  else if (state == NULL)
    {
      g_autofree char *cause = ts_text_to_line (ts_text (failure != NULL ? failure->message
                                                         : is_text       ? _ ("it has no version")
                                                                   : _ ("it is not UTF-8 text")),
                                                TS_MAX_BOOKMARK_NAME);

      g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("The file is damaged (%s)"), cause);
    }
  return state;
}

static TsSavedState *
load (GKeyFile *file, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (GError) failure = NULL;
  g_autofree char *text = NULL;
  TsSavedState *state = NULL;
  struct stat status;
  gsize size;

  if (stat (path, &status) != 0)
    {
      if (errno == ENOENT || errno == ENOTDIR)
        return ts_saved_state_new ();
      ts_fail_by_errno (path, error);
      return NULL;
    }
  if (!S_ISREG (status.st_mode) || status.st_size > MAX_MEGABYTES * 1000000L)
    g_set_error (&failure, TS_ERROR, TS_ERROR_LIMIT, _ ("This is not a file of at most %d MB"),
                 MAX_MEGABYTES);
  else if (g_file_get_contents (path, &text, &size, &failure))
    state = parse (file, text, size, &failure);
  if (state == NULL)
    g_set_error (error, failure->domain, failure->code,
                 _ ("%s: %s. It is left as it is, and nothing can be saved for this run until it "
                    "is moved away"),
                 name, failure->message);
  return state;
}

TsSavedState *
ts_state_file_read (const char *path, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  return load (file, path, error);
}

static void
write_edit (GKeyFile *file, const TsEdit *edit)
{
  const TsBookmark *bookmark = &edit->bookmark;
  g_autofree char *group = g_strconcat (BOOKMARK, bookmark->id, NULL);

  if (edit->kind == TS_EDIT_SET_LAYOUT)
    {
      g_autofree char *text = g_variant_print (edit->layout, FALSE);

      g_key_file_set_value (file, TRACKS, "layout", text);
    }
  else if (edit->kind == TS_EDIT_REMOVE_BOOKMARK)
    g_key_file_remove_group (file, group, NULL);
  else
    {
      g_key_file_set_string (file, group, "name", bookmark->name);
      g_key_file_set_int64 (file, group, "start", bookmark->range.start);
      /* If the file has a key twice, removing it would bring back its first value. */
      if (ts_range_length (bookmark->range) > 0 || g_key_file_has_key (file, group, "end", NULL))
        g_key_file_set_int64 (file, group, "end", bookmark->range.end);
    }
}

/* The edits go into the file as it was read, so comments and unknown keys survive. */
static TsSavedState *
edit_locked (const char *path, const GArray *edits, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (TsSavedState) state = load (file, path, error);
  g_autofree char *text = NULL;

  if (state == NULL)
    return NULL;
  g_key_file_set_integer (file, HEAD, "version", VERSION);
  for (guint i = 0; i < edits->len; i++)
    {
      write_edit (file, &g_array_index (edits, TsEdit, i));
      ts_saved_state_apply (state, &g_array_index (edits, TsEdit, i));
    }
  text = g_key_file_to_data (file, NULL, NULL);
  if (!g_file_set_contents_full (path, text, -1,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600,
                                 error))
    return NULL;
  return g_steal_pointer (&state);
}

/* The lock is a separate file, because saving replaces the run's file. Returns -1 on failure. */
static int
lock_folder (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, ".lock", NULL);
  int fd = g_mkdir_with_parents (folder, 0700) == 0
               ? open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
               : -1;

  if (fd >= 0 && TS_RETRY (flock (fd, LOCK_EX)) == 0)
    return fd;
  ts_fail_by_errno (folder, error);
  if (fd >= 0)
    close (fd);
  return -1;
}

TsSavedState *
ts_state_file_edit (const char *path, const GArray *edits, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  int lock = lock_folder (folder, error);
  TsSavedState *state;

  if (lock < 0)
    return NULL;
  state = edit_locked (path, edits, error);
  close (lock);
  return state;
}
