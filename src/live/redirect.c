#include "live/redirect.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system-error.h"

void
ts_redirect_init (TsRedirect *self, const char *stem, const char *suffix, const char *target)
{
  g_autofree char *name = g_strconcat (stem, suffix, NULL);

  self->target = g_strdup (target);
  self->name = g_str_equal (name, target) ? NULL : g_steal_pointer (&name);
}

gboolean
ts_redirect_begin (TsRedirect *self, GError **error)
{
  if (self->name == NULL)
    return TRUE;
  self->aside = g_strdup_printf ("%s.aside-%08x", self->name, g_random_int ());
  if (rename (self->name, self->aside) != 0)
    {
      if (errno != ENOENT)
        return ts_fail_by_errno (self->name, error);
      g_clear_pointer (&self->aside, g_free);
    }
  self->is_active = symlink (self->target, self->name) == 0 || ts_fail_by_errno (self->name, error);
  if (!self->is_active && self->aside != NULL)
    (void) rename (self->aside, self->name);
  return self->is_active;
}

void
ts_redirect_clear (TsRedirect *self)
{
  g_autofree char *target = self->is_active ? g_file_read_link (self->name, NULL) : NULL;

  /* Anything but our link is somebody's file, which must not be replaced. */
  if (target != NULL && g_str_equal (target, self->target))
    (void) (self->aside != NULL ? rename (self->aside, self->name) : unlink (self->name));
  g_free (self->name);
  g_free (self->target);
  g_free (self->aside);
  *self = (TsRedirect){ 0 };
}
