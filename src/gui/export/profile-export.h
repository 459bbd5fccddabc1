/* The Export menu of the Profile panel. */
#pragma once

#include <gtk/gtk.h>

#include "profile/views.h"

/* Its items save the samples of the window's scope. @choice must outlive @button. */
void ts_profile_export_attach (GtkMenuButton *button, const TsProfileChoice *choice);
