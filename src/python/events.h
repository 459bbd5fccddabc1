/* Events as Python objects. One holds its TsEvent, and decodes a field when it is asked for. */
#pragma once

#include "python/binding.h"
#include "query/event-list.h"

/* @owner keeps @header and the event's payload alive. */
PyObject *ts_py_event_new (const TsEvent *event, const TsHeader *header, PyObject *owner);

/* Takes @list, whose snapshot has @header. */
PyObject *ts_py_event_iterator_new (TsEventList *list, const TsHeader *header);
