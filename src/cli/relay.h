/* Standing in for the one program that we run: our signals go to it, and its end becomes ours. */
#pragma once

#include <glib.h>

/* Passes signal @number on from now on. */
void ts_relay_add (int number);

/* To @program, or to nobody if that is 0. Returns the latest signal that went to nobody, or 0. */
int ts_relay_set_target (GPid program);
GPid ts_relay_get_target (void);

/* Dies of the signal that ended the program, or else returns the status that a shell would give. */
int ts_relay_die_of (int number);
