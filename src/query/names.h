/* The names that a query may use. Letter case, "-" and "_" make no difference to any of them. */
#pragma once

#include "query/node.h"

typedef struct
{
  const char *name;
  guint number;
} TsName;

/* Each list ends with a NULL name. A status's name may stand for several numbers. */
const TsName *ts_names_of_types (void);
extern const TsName ts_status_names[];

/* The number is a TsNodeKind. */
const TsName *ts_names_of_fields (void);

gboolean ts_name_equal (const char *a, const char *b);
gboolean ts_name_contains (const char *name, const char *part);

/* Or NULL. */
const TsName *ts_names_find (const TsName *names, const char *name);
