#include "gui/source/source-search.h"

#include <dirent.h>
#include <glib/gstdio.h>

#define MOST_FOLDERS 20000 /* the most that a search of a whole tree visits */
#define NEIGHBOUR_LEVELS 2

typedef struct
{
  GStrv parts; /* of the wanted path */
  guint n_parts;
  guint best; /* how many of them the match has */
  TsSourceMatch match;
  GCancellable *cancellable;
} Search;

/* A log from Windows has backslashes. */
static GStrv
split_path (const char *path)
{
  g_auto (GStrv) all = g_strsplit_set (path, "/\\", -1);
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();

  for (char **part = all; *part != NULL; part++)
    if (!g_strv_contains ((const char *const[]){ "", ".", "..", NULL }, *part))
      g_strv_builder_add (parts, *part);
  return g_strv_builder_end (parts);
}

static gboolean
is_over (const Search *search)
{
  return search->best == search->n_parts || g_cancellable_is_cancelled (search->cancellable);
}

static guint
count_matching_parts (const Search *search, const char *path)
{
  g_auto (GStrv) parts = split_path (path);
  guint n_parts = g_strv_length (parts), count = 0;

  while (count < MIN (n_parts, search->n_parts)
         && g_str_equal (parts[n_parts - 1 - count], search->parts[search->n_parts - 1 - count]))
    count++;
  return count;
}

static void
try_file (Search *search, const char *folder, const char *name)
{
  g_autofree char *path = g_canonicalize_filename (name, folder);
  guint count =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? count_matching_parts (search, path) : 0;

  if (count <= search->best)
    return;
  search->best = count;
  g_free (search->match.path);
  search->match.path = g_steal_pointer (&path);
}

static void
try_suffixes (Search *search, const char *folder)
{
  static const char *const usual[] = { ".", "src", "app", "lib", "exe", "test", "bench", "cbits" };

  for (gsize i = 0; i < G_N_ELEMENTS (usual); i++)
    {
      g_autofree char *inner = g_canonicalize_filename (usual[i], folder);

      for (guint first = 0; first < search->n_parts && !is_over (search); first++)
        {
          g_autofree char *suffix = g_build_filenamev (search->parts + first);

          try_file (search, inner, suffix);
        }
    }
}

static int
is_source_folder (const struct dirent *entry)
{
  return (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) && entry->d_name[0] != '.'
         && !g_str_equal (entry->d_name, "dist-newstyle");
}

/* Lists the subfolders, sorted by name. Links are left out, since they can form cycles. */
static void
list_folders (const char *folder, GPtrArray *folders)
{
  struct dirent **entries = NULL;
  int count = scandir (folder, &entries, is_source_folder, alphasort);

  for (int i = 0; i < count; i++)
    {
      g_ptr_array_add (folders, g_build_filename (folder, entries[i]->d_name, NULL));
      free (entries[i]);
    }
  free ((void *) entries);
}

/* Searches the tree breadth first. */
static void
try_tree (Search *search, const char *root)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (folders, g_canonicalize_filename (root, NULL));
  for (guint i = 0; i < MIN (folders->len, MOST_FOLDERS) && !is_over (search); i++)
    {
      try_file (search, folders->pdata[i], search->parts[search->n_parts - 1]);
      list_folders (folders->pdata[i], folders);
    }
}

static gboolean
is_project (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if ((name[0] != '.' && g_str_has_suffix (name, ".cabal"))
        || g_strv_contains (
            (const char *const[]){ "cabal.project", "stack.yaml", "package.yaml", NULL }, name))
      return TRUE;
  return FALSE;
}

/* Whether @folder, like the home folder, holds unrelated things, so that its subfolders should not
 * be searched. */
static gboolean
is_common_ground (const char *folder)
{
  GStatBuf status;

  return g_str_equal (folder, "/") || g_str_has_prefix (g_get_home_dir (), folder)
         || g_stat (folder, &status) != 0 || (status.st_mode & S_ISVTX) != 0;
}

/* Handles a log and a program that are kept in sibling folders, with no project around them. This
 * is a guess, so it succeeds only if exactly one file matches the whole path. */
static void
try_neighbours (Search *search, const GPtrArray *above, const char *wanted)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  const char *found = NULL;

  for (guint i = 0;
       i < MIN (above->len, NEIGHBOUR_LEVELS + 1) && !is_common_ground (above->pdata[i]); i++)
    list_folders (above->pdata[i], folders);
  for (guint i = 0; i < folders->len; i++)
    {
      g_autofree char *path = g_build_filename (folders->pdata[i], wanted, NULL);

      if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || is_project (folders->pdata[i]))
        continue;
      if (found != NULL)
        return;
      found = folders->pdata[i];
    }
  if (found != NULL)
    try_file (search, found, wanted);
}

static GPtrArray *
list_ancestors (const char *folder)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (folders, g_canonicalize_filename (folder, NULL));
  while (strcmp (g_path_skip_root (folders->pdata[folders->len - 1]), "") != 0)
    g_ptr_array_add (folders, g_path_get_dirname (folders->pdata[folders->len - 1]));
  return folders;
}

TsSourceMatch
ts_source_search (const char *wanted, const char *log_folder, const char *const *added,
                  GCancellable *cancellable)
{
  g_auto (GStrv) parts = split_path (wanted);
  GPtrArray *places = list_ancestors (log_folder);
  Search search = { parts, g_strv_length (parts), 0, { .places = places }, cancellable };
  gboolean is_in_project = FALSE;

  try_file (&search, log_folder, wanted);
  for (guint i = 0; i < places->len && !is_over (&search); i++)
    {
      try_suffixes (&search, places->pdata[i]);
      if (is_project (places->pdata[i]))
        {
          is_in_project = TRUE;
          try_tree (&search, places->pdata[i]);
        }
    }
  for (gsize i = 0; added != NULL && added[i] != NULL; i++)
    {
      try_suffixes (&search, added[i]);
      try_tree (&search, added[i]);
    }
  if (!is_in_project && !is_over (&search))
    try_neighbours (&search, places, wanted);

  for (gsize i = 0; added != NULL && added[i] != NULL; i++)
    g_ptr_array_add (places, g_strdup (added[i]));
  search.match.is_whole = search.best == search.n_parts;
  return search.match;
}

void
ts_source_match_clear (TsSourceMatch *match)
{
  g_clear_pointer (&match->path, g_free);
  g_clear_pointer (&match->places, g_ptr_array_unref);
}
