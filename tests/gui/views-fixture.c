/* Shows test-panels what no log of a sensible size would: `list` has 100 million rows, `table` a
 * million, and `slow LOG` has the panels, one more that takes its time, and a slider that selects.
 * The label at the top reports what happened last. */
#include "gui/panels/panels.h"
#include "gui/widgets/table-view.h"

#define SLOW_US (G_USEC_PER_SEC / 4)

static GtkWidget *status;

static void G_GNUC_PRINTF (1, 2) report (const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  gtk_label_set_text (GTK_LABEL (status), text);
}

static void
fetch (gpointer data, guint64 first, guint n_rows, GPtrArray *cells)
{
  for (guint64 row = first; row < first + n_rows; row++)
    {
      g_ptr_array_add (cells, g_strdup (ts_format_count ((gint64) row).text));
      g_ptr_array_add (cells, g_strdup_printf ("row %" G_GUINT64_FORMAT, row));
    }
}

static void
on_row_activated (TsListView *list, guint64 row)
{
  g_autofree char *copied =
      gtk_clipboard_wait_for_text (gtk_clipboard_get (GDK_SELECTION_CLIPBOARD));
  g_autofree char *escaped = g_strescape (copied != NULL ? copied : "nothing", NULL);

  report ("activated %" G_GUINT64_FORMAT ", copied %s", row, escaped);
}

static GtkWidget *
list_new (void)
{
  static const TsListColumn columns[] = { { "Number", "00,000,000", TRUE }, { "Name" } };
  TsListView *list = TS_LIST_VIEW (ts_list_view_new ("Rows"));

  ts_list_view_set_columns (list, columns, G_N_ELEMENTS (columns));
  ts_list_view_set_rows (list, (TsListRows){ 100000000, fetch });
  ts_list_view_scroll_to (list, 95000000);
  g_signal_connect (list, "row-activated", G_CALLBACK (on_row_activated), NULL);
  return GTK_WIDGET (list);
}

static void
on_table_row_focused (TsTableView *view, guint64 place)
{
  report ("focused id %" G_GINT64_FORMAT, ts_table_view_get_cell (view, place, "id").integer);
}

static GtkWidget *
table_new (void)
{
  static const TsColumnSpec columns[] = { { "id", "Id", TS_UNIT_ID },
                                          { "name", "Name", TS_UNIT_TEXT },
                                          { "share", "Share", TS_UNIT_SHARE } };
  g_autoptr (TsTable) table = ts_table_new (columns, G_N_ELEMENTS (columns));
  TsTableView *view = TS_TABLE_VIEW (ts_table_view_new ("Rows"));

  for (int i = 0; i < 1000000; i++)
    ts_table_add_row (table, (TsCell[]){ { i },
                                         ts_cell_text (ts_text (i == 777777 ? "<b>&" : "worker")),
                                         ts_cell_real (i / 1e6) });
  ts_table_view_set_table (view, table);
  g_signal_connect_swapped (ts_table_view_get_list (view), "row-focused",
                            G_CALLBACK (on_table_row_focused), view);
  return GTK_WIDGET (view);
}

G_DECLARE_FINAL_TYPE (SlowPanel, slow_panel, SLOW, PANEL, TsPanel)

struct _SlowPanel
{
  TsPanel parent_instance;
};

G_DEFINE_TYPE (SlowPanel, slow_panel, TS_TYPE_PANEL)

/* The job for a selection of 1 ms ends only if it is cancelled. */
static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  g_assert_nonnull (ts_threads_peek (scope->snapshot));
  do
    g_usleep (SLOW_US);
  while (scope->range.end == TS_MS && !g_cancellable_is_cancelled (cancellable));
  return NULL;
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer result)
{
  if (ts_range_equal (scope->range, TS_RANGE_ALL))
    ts_panel_show_lack (panel, TS_NEEDS_TICKY);
  else
    report ("computed %" G_GINT64_FORMAT " ms", scope->range.end / TS_MS);
}

static void
slow_panel_class_init (SlowPanelClass *class)
{
  TS_PANEL_CLASS (class)->needs_threads = TRUE;
  TS_PANEL_CLASS (class)->compute = compute;
  TS_PANEL_CLASS (class)->show = show;
}

static void
slow_panel_init (SlowPanel *self)
{
}

static void
on_slid (GtkRange *slider, TsSession *session)
{
  ts_session_set_selection (session, (TsRange){ 0, (TsTime) gtk_range_get_value (slider) * TS_MS });
}

static GtkWidget *
slow_new (const char *path)
{
  g_autoptr (TsSession) session = ts_session_new ();
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *slider = gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, 0, 100000, 1);
  GtkWidget *panels = ts_panels_new (session);

  atk_object_set_name (gtk_widget_get_accessible (slider), "Selection");
  g_signal_connect (slider, "value-changed", G_CALLBACK (on_slid), session);
  gtk_notebook_append_page (GTK_NOTEBOOK (panels),
                            g_object_new (slow_panel_get_type (), "session", session, NULL),
                            gtk_label_new ("Slow"));
  gtk_box_pack_start (GTK_BOX (box), slider, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (box), panels, TRUE, TRUE, 0);
  ts_panels_show (panels, "summary");
  ts_session_open (session, path);
  return box;
}

int
main (int argc, char **argv)
{
  g_autoptr (GtkAccelGroup) keys = NULL;
  GtkWidget *window, *box, *view;

  gtk_init (&argc, &argv);
  keys = gtk_accel_group_new ();
  window = gtk_window_new (GTK_WINDOW_TOPLEVEL);
  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  status = gtk_label_new ("nothing yet");
  view = argc == 3                          ? slow_new (argv[2])
         : g_strcmp0 (argv[1], "list") == 0 ? list_new ()
                                            : table_new ();
  gtk_box_pack_start (GTK_BOX (box), status, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (box), view, TRUE, TRUE, 0);
  gtk_container_add (GTK_CONTAINER (window), box);
  gtk_accel_group_connect (keys, GDK_KEY_q, GDK_CONTROL_MASK, 0,
                           g_cclosure_new (gtk_main_quit, NULL, NULL));
  gtk_window_add_accel_group (GTK_WINDOW (window), keys);
  gtk_window_set_default_size (GTK_WINDOW (window), 1060, 300);
  gtk_widget_show_all (window);
  gtk_main ();
  gtk_widget_destroy (window);
  return 0;
}
