/* The yardstick for any reader: one thread steps over every event of a
 * well-formed log and keeps nothing but counts. */
#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum
{
  N_TYPES = 1 << 16,
  END_OF_DATA = 0xffff,
  BLOCK_MARKER = 18
};

static int sizes[N_TYPES]; /* negative: variable */
static uint64_t counts[N_TYPES];

static uint16_t
u16 (const uint8_t *p)
{
  uint16_t v;
  memcpy (&v, p, 2);
  return be16toh (v);
}
static uint32_t
u32 (const uint8_t *p)
{
  uint32_t v;
  memcpy (&v, p, 4);
  return be32toh (v);
}
static uint64_t
u64 (const uint8_t *p)
{
  uint64_t v;
  memcpy (&v, p, 8);
  return be64toh (v);
}

int
main (int argc, char **argv)
{
  struct stat file;
  int fd = argc == 2 ? open (argv[1], O_RDONLY) : -1;
  if (fd < 0 || fstat (fd, &file) != 0)
    return (void) fputs ("usage: bench-walk FILE.eventlog\n", stderr), 2;

  const uint8_t *p = mmap (NULL, file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (p == MAP_FAILED)
    return perror (argv[1]), 1;
  const uint8_t *end = p + file.st_size;

  for (p += strlen ("hdrbhetb"); memcmp (p, "etb", 4) == 0; p += sizeof "ete")
    {
      sizes[u16 (p + 4)] = (int16_t) u16 (p + 6);
      p += 8;
      p += 4 + u32 (p); /* description */
      p += 4 + u32 (p); /* extension */
    }
  p += strlen ("hetehdredatb");

  uint64_t records = 0, latest = 0;
  for (; p + 12 <= end && u16 (p) != END_OF_DATA; records++)
    {
      unsigned type = u16 (p);
      uint64_t time = u64 (p + 2);
      int size = sizes[type];

      latest = time > latest ? time : latest;
      counts[type]++;
      p += 10;
      if (size < 0)
        {
          size = u16 (p);
          p += 2;
        }
      p += size;
    }
  printf ("%" PRIu64 " events, %" PRIu64 " ns\n", records - counts[BLOCK_MARKER], latest);
  return 0;
}
