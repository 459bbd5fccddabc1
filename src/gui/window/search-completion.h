/* Offers the names of fields, types and statuses while a query is typed. */
#pragma once

#include <gtk/gtk.h>

void ts_search_completion_attach (GtkEntry *entry);
