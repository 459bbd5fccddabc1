/* Shared by flame-view.c (state and drawing), flame-input.c and flame-bar.c. */
#pragma once

#include "gui/widgets/flame-view.h"
#include "render/charts/flame-graph.h"

/* A stack that the user chose, which may be of an earlier profile. */
typedef struct
{
  TsStacks *stacks; /* NULL until then */
  guint32 chosen;
  guint32 node; /* the nearest to it in the profile on show */
} TsFlameMark;

struct _TsFlameView
{
  GtkBox parent_instance;

  GtkContainer *crumbs;
  GtkLabel *matched;
  GtkEntry *entry;
  GtkWidget *area;
  GtkWidget *scrollbar;
  GtkAdjustment *scroll;

  TsCallTree *calls; /* or NULL */
  GBytes *baseline;
  GArray *boxes;
  TsFlameMark zoom;
  TsFlameMark selected;
  TsSiteSearch *search;
  GCancellable *searching;
};

/* All three need a profile. */
TsFlameGraph ts_flame_view_graph (TsFlameView *self);
void ts_flame_view_zoom (TsFlameView *self, guint32 node);
void ts_flame_view_select (TsFlameView *self, guint32 node);

void ts_flame_input_connect (TsFlameView *self);

void ts_flame_bar_show_crumbs (TsFlameView *self);
void ts_flame_bar_search (TsFlameView *self);
