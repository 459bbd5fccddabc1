#include "perf/kernel-event.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int
ts_perf_kernel_event_open (const struct perf_event_attr *attr, int tid, int cpu)
{
  struct perf_event_attr sized = *attr; /* the kernel may write its own size into it */

  sized.size = sizeof sized;
  return (int) syscall (SYS_perf_event_open, &sized, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

int
ts_perf_kernel_event_get_id (int fd, guint64 *id)
{
  return ioctl (fd, PERF_EVENT_IOC_ID, id);
}

int
ts_perf_kernel_event_redirect (int fd, int owner)
{
  return ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT, owner);
}
