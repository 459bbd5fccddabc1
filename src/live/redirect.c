#include "live/redirect.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system-error.h"

struct TsRedirect
{
  char *name;
  char *target;
  char *aside; /* where the file of that name is meanwhile, or NULL */
};

TsRedirect *
ts_redirect_new (const char *name, const char *target, GError **error)
{
  g_autofree char *aside = g_strdup_printf ("%s.aside-%08x", name, g_random_int ());
  gboolean was_taken = rename (name, aside) == 0;
  TsRedirect *self;

  if ((!was_taken && errno != ENOENT) || symlink (target, name) != 0)
    {
      ts_fail_by_errno (name, error);
      if (was_taken)
        (void) rename (aside, name);
      return NULL;
    }
  self = g_new (TsRedirect, 1);
  *self = (TsRedirect){ g_strdup (name), g_strdup (target),
                        was_taken ? g_steal_pointer (&aside) : NULL };
  return self;
}

void
ts_redirect_free (TsRedirect *self)
{
  g_autofree char *target = g_file_read_link (self->name, NULL);

  /* Anything but our link is somebody's file, which must not be replaced. */
  if (g_strcmp0 (target, self->target) == 0)
    (void) (self->aside != NULL ? rename (self->aside, self->name) : unlink (self->name));
  g_free (self->name);
  g_free (self->target);
  g_free (self->aside);
  g_free (self);
}
