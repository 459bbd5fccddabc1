#include "gui/widgets/settings.h"

#include "gui/widgets/resources.h"
#include "platform/process.h"

/* The schema that came with this program is preferred: it may be in a build tree, or in a prefix
 * that the desktop does not search. */
static GSettingsSchema *
find_schema (void)
{
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autofree char *program = ts_process_find_program (g_get_prgname ());
  g_autofree char *bin = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *folder = g_build_filename (bin, TS_SCHEMAS_FROM_BIN, NULL);
  g_autoptr (GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory (folder, system, FALSE, NULL);
  GSettingsSchemaSource *source = own != NULL ? own : system;

  return source != NULL ? g_settings_schema_source_lookup (source, TS_APPLICATION_ID, TRUE) : NULL;
}

GSettings *
ts_settings_for (const char *key)
{
  static gboolean has_looked;
  static GSettingsSchema *schema;
  static GSettings *settings;

  if (!has_looked)
    {
      has_looked = TRUE;
      schema = find_schema ();
      settings = schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
    }
  return schema != NULL && g_settings_schema_has_key (schema, key) ? settings : NULL;
}
