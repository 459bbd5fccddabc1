/* The packing and unpacking of page-numbers.c, for eight events at once. In this file a "lane" is
 * one of the eight 64-bit parts of a vector, and holds one event's value. */
#include "index/page-numbers.h"

#if defined(__x86_64__) && __has_builtin(__builtin_shufflevector)

#include <immintrin.h>

#define AVX512                                                                                     \
  __attribute__ ((target ("avx512f,avx512bw,avx512cd,avx512vbmi2,avx512vpopcntdq,popcnt")))

typedef guint64 Lanes __attribute__ ((vector_size (64)));

/* Eight events, as the four 64-bit columns of their struct. */
typedef struct
{
  Lanes time;
  Lanes payload;
  Lanes thread_info;
  Lanes status_cap_kind;
} Eight;

G_STATIC_ASSERT (sizeof (TsEvent) == 32 && offsetof (TsEvent, thread) == 16
                 && offsetof (TsEvent, status) == 24 && offsetof (TsEvent, kind) == 28);

#define PICK(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#define ZERO ((Lanes){ 0 })
#define M(...) ((__m512i) (__VA_ARGS__))

static gboolean
has_instructions (void)
{
  return __builtin_cpu_supports ("avx512vbmi2") && __builtin_cpu_supports ("avx512vpopcntdq");
}

AVX512 static inline Eight
load_eight (const TsEvent *events)
{
  Lanes a = (Lanes) _mm512_loadu_si512 (events);
  Lanes b = (Lanes) _mm512_loadu_si512 (events + 2);
  Lanes c = (Lanes) _mm512_loadu_si512 (events + 4);
  Lanes d = (Lanes) _mm512_loadu_si512 (events + 6);
  Lanes front_ab = PICK (a, b, 0, 4, 8, 12, 1, 5, 9, 13);
  Lanes front_cd = PICK (c, d, 0, 4, 8, 12, 1, 5, 9, 13);
  Lanes back_ab = PICK (a, b, 2, 6, 10, 14, 3, 7, 11, 15);
  Lanes back_cd = PICK (c, d, 2, 6, 10, 14, 3, 7, 11, 15);

  return (Eight){ PICK (front_ab, front_cd, 0, 1, 2, 3, 8, 9, 10, 11),
                  PICK (front_ab, front_cd, 4, 5, 6, 7, 12, 13, 14, 15),
                  PICK (back_ab, back_cd, 0, 1, 2, 3, 8, 9, 10, 11),
                  PICK (back_ab, back_cd, 4, 5, 6, 7, 12, 13, 14, 15) };
}

AVX512 static inline void
store_eight (TsEvent *events, Eight eight)
{
  Lanes front_ab = PICK (eight.time, eight.payload, 0, 1, 2, 3, 8, 9, 10, 11);
  Lanes front_cd = PICK (eight.time, eight.payload, 4, 5, 6, 7, 12, 13, 14, 15);
  Lanes back_ab = PICK (eight.thread_info, eight.status_cap_kind, 0, 1, 2, 3, 8, 9, 10, 11);
  Lanes back_cd = PICK (eight.thread_info, eight.status_cap_kind, 4, 5, 6, 7, 12, 13, 14, 15);

  _mm512_storeu_si512 (events, M (PICK (front_ab, back_ab, 0, 4, 8, 12, 1, 5, 9, 13)));
  _mm512_storeu_si512 (events + 2, M (PICK (front_ab, back_ab, 2, 6, 10, 14, 3, 7, 11, 15)));
  _mm512_storeu_si512 (events + 4, M (PICK (front_cd, back_cd, 0, 4, 8, 12, 1, 5, 9, 13)));
  _mm512_storeu_si512 (events + 6, M (PICK (front_cd, back_cd, 2, 6, 10, 14, 3, 7, 11, 15)));
}

/* Each lane's predecessor; that of the first is the last of @before. */
AVX512 static inline Lanes
previous (Lanes before, Lanes lanes)
{
  return PICK (before, lanes, 7, 8, 9, 10, 11, 12, 13, 14);
}

/* Carries on from the last lane of @before. */
AVX512 static inline Lanes
running_sums (Lanes before, Lanes lanes)
{
  lanes += previous (ZERO, lanes);
  lanes += PICK (ZERO, lanes, 6, 7, 8, 9, 10, 11, 12, 13);
  lanes += PICK (ZERO, lanes, 4, 5, 6, 7, 8, 9, 10, 11);
  return lanes + PICK (before, before, 7, 7, 7, 7, 7, 7, 7, 7);
}

AVX512 static inline Lanes
choose (__mmask8 mask, Lanes if_set, Lanes if_clear)
{
  return (Lanes) _mm512_mask_blend_epi64 (mask, M (if_clear), M (if_set));
}

AVX512 static inline Lanes
gather_left (__mmask8 mask, Lanes lanes)
{
  return (Lanes) _mm512_maskz_compress_epi64 (mask, M (lanes));
}

AVX512 static inline __mmask8
equal (Lanes lanes, guint64 value)
{
  return _mm512_cmpeq_epu64_mask (M (lanes), M (ZERO + value));
}

AVX512 static inline __mmask8
below (Lanes lanes, guint64 value)
{
  return _mm512_cmplt_epu64_mask (M (lanes), M (ZERO + value));
}

AVX512 static inline Lanes
byte_lengths (Lanes values)
{
  return (71 - (Lanes) _mm512_lzcnt_epi64 (M (values))) >> 3;
}

/* The first @lengths bytes of each lane. */
AVX512 static inline __mmask64
bytes_in_use (Lanes lengths)
{
  return _mm512_cmpeq_epi8_mask (_mm512_sllv_epi64 (M (~ZERO), M (lengths << 3)), M (ZERO));
}

/* The thread that last ran before each event. @runners holds the last ones after each. */
AVX512 static inline Lanes
find_runners (__mmask8 runs, Lanes threads, Lanes *runners)
{
  __m512i n_runs_before = _mm512_popcnt_epi64 (M ((Lanes){ 0, 1, 3, 7, 15, 31, 63, 127 } & runs));
  Lanes before = (Lanes) _mm512_permutexvar_epi64 (
      n_runs_before, M (previous (*runners, gather_left (runs, threads))));

  *runners = choose (runs, threads, before);
  return before;
}

AVX512 static void
pack (TsNumbers *numbers)
{
  const gsize n_eights = numbers->n_events / 8;
  const TsEvent *events = numbers->event;
  guint8 *words = numbers->words;
  guint8 *number = numbers->number;
  Lanes times = ZERO + numbers->time;
  Lanes runners = ZERO;
  Lanes kinds_met = ZERO;

  for (gsize i = 0; i < n_eights; i++)
    {
      Eight eight = load_eight (events + 8 * i);
      Lanes steps = eight.time - previous (times, eight.time);
      Lanes threads = eight.thread_info & G_MAXUINT32;
      Lanes kinds = eight.status_cap_kind >> 32 & G_MAXUINT8;
      Lanes statuses = eight.status_cap_kind & G_MAXUINT16;
      Lanes distances =
          threads - find_runners (equal (kinds, TS_EVENT_RUN_THREAD), threads, &runners);
      Lanes zigzags = (distances << 1 ^ -(distances >> 31 & 1)) & G_MAXUINT32;
      Lanes time_lengths = byte_lengths (steps);
      Lanes thread_lengths = byte_lengths (zigzags);
      __mmask8 is_inline = equal (eight.payload, 0);
      __mmask8 fits = below (statuses, TS_STATUS_IS_APART) & equal (eight.thread_info >> 32, 0);
      Lanes codes = choose (
          is_inline, kinds << TS_STATUS_BITS | choose (fits, statuses, ZERO + TS_STATUS_IS_APART),
          kinds + TS_FIRST_PAYLOAD_CODE);
      __mmask64 bytes = bytes_in_use (time_lengths + thread_lengths);

      _mm_storeu_si128 (
          (__m128i *) (words + 16 * i),
          _mm512_cvtepi64_epi16 (M (time_lengths | thread_lengths << 3 | codes << TS_CODE_SHIFT)));
      _mm512_storeu_si512 (
          number, _mm512_maskz_compress_epi8 (bytes, M (steps | zigzags << (time_lengths << 3))));
      number += __builtin_popcountll (bytes);
      numbers->has_rest[i] = ~(is_inline & fits);
      kinds_met |= (Lanes) _mm512_maskz_sllv_epi64 (is_inline, M (ZERO + 1), M (kinds));
      times = eight.time;
    }
  numbers->n_done = 8 * n_eights;
  numbers->event += 8 * n_eights;
  numbers->number = number;
  numbers->time = (TsTime) times[7];
  numbers->runner = (guint32) runners[7];
  for (int lane = 0; lane < 8; lane++)
    numbers->kinds.bits[0] |= kinds_met[lane];
}

AVX512 static void
unpack (TsNumbers *numbers)
{
  const gsize n_eights = numbers->n_events / 8;
  const __m512i wanted = _mm512_maskz_loadu_epi64 (0xf, &numbers->kinds);
  const guint64 cap = (guint64) numbers->cap << 16;
  const guint8 *next_words = numbers->words;
  guint8 *number = numbers->number;
  TsEvent *event = numbers->event;
  Lanes times = ZERO + numbers->time;
  Lanes runners = ZERO;

  for (gsize i = 0; i < n_eights; i++, next_words += 16)
    {
      Lanes words = (Lanes) _mm512_cvtepu16_epi64 (_mm_loadu_si128 ((const __m128i *) next_words));
      Lanes time_bits = (words & 7) << 3;
      __mmask64 bytes = bytes_in_use ((words & 7) + (words >> 3 & 7));
      Lanes both = (Lanes) _mm512_maskz_expandloadu_epi8 (bytes, number);
      Lanes zigzags = both >> time_bits;
      Lanes distances = zigzags >> 1 ^ -(zigzags & 1);
      Lanes codes = words >> TS_CODE_SHIFT;
      Lanes statuses = codes & TS_STATUS_IS_APART;
      __mmask8 has_payload = below (codes - TS_FIRST_PAYLOAD_CODE, TS_N_KINDS);
      Lanes kinds = choose (has_payload, codes - TS_FIRST_PAYLOAD_CODE, codes >> TS_STATUS_BITS);
      __mmask8 runs = equal (kinds, TS_EVENT_RUN_THREAD);
      __mmask8 kept =
          equal ((Lanes) _mm512_permutexvar_epi64 (M (kinds >> 6), wanted) >> (kinds & 63) & 1, 1);

      times = running_sums (times, both ^ zigzags << time_bits);
      runners = running_sums (runners, choose (runs, distances, ZERO));
      store_eight (event, (Eight){ gather_left (kept, times), ZERO,
                                   gather_left (kept, choose (runs, runners, runners + distances)
                                                          & G_MAXUINT32),
                                   gather_left (kept, statuses | cap | kinds << 32) });
      event += __builtin_popcount (kept);
      number += __builtin_popcountll (bytes);
      numbers->has_rest[i] = has_payload | equal (statuses, TS_STATUS_IS_APART);
      numbers->is_kept[i] = kept;
    }
  numbers->n_done = 8 * n_eights;
  numbers->event = event;
  numbers->number = number;
  numbers->time = (TsTime) times[7];
  numbers->runner = (guint32) runners[7];
}

#endif

void
ts_numbers_pack_by_eights (TsNumbers *numbers)
{
#ifdef AVX512
  if (has_instructions ())
    pack (numbers);
#endif
}

void
ts_numbers_unpack_by_eights (TsNumbers *numbers)
{
#ifdef AVX512
  if (has_instructions ())
    unpack (numbers);
#endif
}
