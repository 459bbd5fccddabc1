/* Has a second thread write for an output whose parts may come in any order. Its text is taken in
 * chunks at fixed points of the first writer's, so the result is the same on every run. */
#pragma once

#include "base/output.h"

typedef struct TsSecondWriter TsSecondWriter;

/* @write appends to @text, and calls ts_second_writer_offer () between parts. */
TsSecondWriter *ts_second_writer_start (TsOutput *output,
                                        void (*write) (TsSecondWriter *self, GString *text,
                                                       gpointer data),
                                        gpointer data);

/* For the second thread. FALSE once writing has failed. */
gboolean ts_second_writer_offer (TsSecondWriter *self);

/* For the first, between parts, in place of ts_output_drain (). */
gboolean ts_second_writer_drain (TsSecondWriter *self);

/* Takes the rest, and frees @self. */
void ts_second_writer_finish (TsSecondWriter *self);
