/* One finding in the sidebar: its title, its figure and its action. The paragraphs open on demand.
 */
#pragma once

#include <gtk/gtk.h>

#include "findings/finding.h"

#define TS_TYPE_FINDING_CARD (ts_finding_card_get_type ())
G_DECLARE_FINAL_TYPE (TsFindingCard, ts_finding_card, TS, FINDING_CARD, GtkListBoxRow)

/* @finding must outlive the card. */
GtkWidget *ts_finding_card_new (const TsFinding *finding, gboolean is_open);

gboolean ts_finding_card_is_open (TsFindingCard *self);
