#include "format/event-table.h"

#include "base/bytes.h"

/* clang-format off */
#define U8(name)      { #name, TS_FIELD_U8, FALSE }
#define U16(name)     { #name, TS_FIELD_U16, FALSE }
#define U32(name)     { #name, TS_FIELD_U32, FALSE }
#define U64(name)     { #name, TS_FIELD_U64, FALSE }
#define TEXT(name)    { #name, TS_FIELD_TEXT, FALSE }
#define STR(name)     { #name, TS_FIELD_STRING, FALSE }
#define STRS(name)    { #name, TS_FIELD_STRINGS, FALSE }
#define STACK(name)   { #name, TS_FIELD_STACK, FALSE }
#define LATER(name, type) { #name, TS_FIELD_##type, TRUE }
#define NONE          { { NULL, TS_FIELD_U8, FALSE } }

static const TsEventType types[TS_N_KINDS] = {
  /* Scheduler */
  [0] = { "create-thread", "creating thread {thread}", { U32 (thread) } },
  [1] = { "run-thread", "running thread {thread}", { U32 (thread) } },
  [2] = { "stop-thread", "stopping thread {thread} ({status:status})",
          { U32 (thread), U16 (status), LATER (info, U32) } },
  [3] = { "thread-runnable", "thread {thread} is runnable", { U32 (thread) } },
  [4] = { "migrate-thread", "migrating thread {thread} to cap {new_cap}",
          { U32 (thread), U16 (new_cap) } },
  [7] = { "shutdown", "shutting down", NONE },
  [8] = { "wake-thread", "waking up thread {thread} on cap {other_cap}",
          { U32 (thread), U16 (other_cap) } },
  [44] = { "thread-label", "thread {thread} has label \"{label}\"", { U32 (thread), TEXT (label) } },
  [55] = { "task-create", "task 0x{task:hex} created on cap {task_cap} with OS kernel thread {tid}",
           { U64 (task), U16 (task_cap), U64 (tid) } },
  [56] = { "task-migrate", "task 0x{task:hex} migrated from cap {task_cap} to cap {new_cap}",
           { U64 (task), U16 (task_cap), U16 (new_cap) } },
  [57] = { "task-delete", "task 0x{task:hex} deleted", { U64 (task) } },

  /* Sparks */
  [5] = { "old-spark-run", "running a local spark", { U32 (thread) } },
  [6] = { "old-spark-steal", "stealing a spark from cap {victim}", { U32 (thread), U16 (victim) } },
  [15] = { "create-spark-thread", "creating spark thread {thread}", { U32 (thread) } },
  [34] = { "spark-counters",
           "spark stats: {created} created, {converted} converted, {remaining} remaining "
           "({overflowed} overflowed, {dud} dud, {gcd} GC'd, {fizzled} fizzled)",
           { U64 (created), U64 (dud), U64 (overflowed), U64 (converted), U64 (gcd), U64 (fizzled),
             U64 (remaining) } },
  [35] = { "spark-create", "spark created", NONE },
  [36] = { "spark-dud", "dud spark discarded", NONE },
  [37] = { "spark-overflow", "overflowed spark discarded", NONE },
  [38] = { "spark-run", "running a local spark", NONE },
  [39] = { "spark-steal", "stealing a spark from cap {victim}", { U16 (victim) } },
  [40] = { "spark-fizzle", "spark fizzled", NONE },
  [41] = { "spark-gc", "spark GCed", NONE },

  /* Collector and heap */
  [9] = { "gc-start", "starting GC", NONE },
  [10] = { "gc-end", "finished GC", NONE },
  [11] = { "request-seq-gc", "requesting sequential GC", NONE },
  [12] = { "request-par-gc", "requesting parallel GC", NONE },
  [20] = { "gc-idle", "GC idle", NONE },
  [21] = { "gc-work", "GC working", NONE },
  [22] = { "gc-done", "GC done", NONE },
  [49] = { "heap-allocated", "allocated on heap capset {capset}: {bytes} total bytes till now",
           { U32 (capset), U64 (bytes) } },
  [50] = { "heap-size", "size of heap capset {capset}: {bytes} bytes",
           { U32 (capset), U64 (bytes) } },
  [51] = { "heap-live", "live data in heap capset {capset}: {bytes} bytes",
           { U32 (capset), U64 (bytes) } },
  [52] = { "heap-settings",
           "heap stats for heap capset {capset}: generations {generations}, {max_heap} bytes max "
           "heap size, {nursery} bytes alloc area size, {megablock} bytes mblock size, {block} "
           "bytes block size",
           { U32 (capset), U16 (generations), U64 (max_heap), U64 (nursery), U64 (megablock),
             U64 (block) } },
  [53] = { "gc-stats",
           "GC stats for heap capset {capset}: generation {generation}, {copied} bytes copied, "
           "{slop} bytes slop, {fragmentation} bytes fragmentation, {threads} par threads, "
           "{max_copied} bytes max par copied, {total_copied} bytes total par copied"
           "{balanced:balanced}",
           { U32 (capset), U16 (generation), U64 (copied), U64 (slop), U64 (fragmentation),
             U32 (threads), U64 (max_copied), U64 (total_copied), LATER (balanced, U64) } },
  [54] = { "gc-synced", "all caps stopped for GC", NONE },
  [90] = { "memory-return",
           "memory returned (mblocks): current({current}) needed({needed}) returned({returned})",
           { U32 (capset), U32 (current), U32 (needed), U32 (returned) } },
  [91] = { "blocks-size", "blocks size of heap capset {capset}: {bytes} bytes",
           { U32 (capset), U64 (bytes) } },

  /* Nonmoving collector */
  [200] = { "mark-begin", "concurrent mark began", NONE },
  [201] = { "mark-end", "concurrent mark ended: marked {objects} objects", { U32 (objects) } },
  [202] = { "sync-begin", "post-mark synchronization began", NONE },
  [203] = { "sync-end", "post-mark synchronization ended", NONE },
  [204] = { "sweep-begin", "concurrent sweep began", NONE },
  [205] = { "sweep-end", "concurrent sweep ended", NONE },
  [206] = { "remembered-set-flush", "update remembered set flushed by {by_cap}", { U16 (by_cap) } },
  [207] = { "nonmoving-census",
            "nonmoving heap census {block_bytes}: {active} active segments, {filled} filled "
            "segments, {live_blocks} live blocks",
            { { "block_bytes", TS_FIELD_BLOCK_SIZE, FALSE }, U32 (active), U32 (filled),
              U32 (live_blocks) } },
  [208] = { "segments-pruned",
            "nonmoving segments pruned: {pruned} pruned segments, {free} free segments retained",
            { U32 (pruned), U32 (free) } },

  /* Messages */
  [16] = { "rts-message", "{text}", { TEXT (text) } },
  [19] = { "user-message", "{text}", { TEXT (text) } },
  [58] = { "marker", "marker: {text}", { TEXT (text) } },
  [181] = { "user-binary", "binary message {text:binary}", { TEXT (text) } },

  /* The process and its capabilities */
  [17] = { "startup", "startup: {caps} capabilities", { U16 (caps) } },
  [18] = { "block", "event block: cap {block_cap}, end time: {end_time}\n",
           { U32 (bytes), U64 (end_time), U16 (block_cap) } },
  [25] = { "capset-create", "created capset {capset} of type {capset_type:capset}",
           { U32 (capset), U16 (capset_type) } },
  [26] = { "capset-delete", "deleted capset {capset}", { U32 (capset) } },
  [27] = { "capset-add-cap", "assigned cap {which_cap} to capset {capset}",
           { U32 (capset), U16 (which_cap) } },
  [28] = { "capset-remove-cap", "removed cap {which_cap} from capset {capset}",
           { U32 (capset), U16 (which_cap) } },
  [29] = { "rts-name", "capset {capset}: RTS version \"{text}\"", { U32 (capset), TEXT (text) } },
  [30] = { "arguments", "capset {capset}: args: {text:list}", { U32 (capset), STRS (text) } },
  [31] = { "environment", "capset {capset}: env: {text:list}", { U32 (capset), STRS (text) } },
  [32] = { "pid", "capset {capset}: pid {pid}", { U32 (capset), U32 (pid) } },
  [33] = { "parent-pid", "capset {capset}: parent pid {pid}", { U32 (capset), U32 (pid) } },
  [43] = { "wall-clock", "capset {capset}: wall clock time {seconds}s {nanoseconds}ns (unix epoch)",
           { U32 (capset), U64 (seconds), U32 (nanoseconds) } },
  [45] = { "cap-create", "created cap {which_cap}", { U16 (which_cap) } },
  [46] = { "cap-delete", "deleted cap {which_cap}", { U16 (which_cap) } },
  [47] = { "cap-disable", "disabled cap {which_cap}", { U16 (which_cap) } },
  [48] = { "cap-enable", "enabled cap {which_cap}", { U16 (which_cap) } },

  /* Profiles */
  [160] = { "heap-profile-begin",
            "start heap profiling {profile} at sampling period {period} broken down by "
            "{breakdown:breakdown}{module_filter:filters}",
            { U8 (profile), U64 (period), U32 (breakdown), STR (module_filter), STR (closure_filter),
              STR (type_filter), STR (centre_filter), STR (stack_filter), STR (retainer_filter),
              STR (biography_filter) } },
  [161] = { "cost-centre", "cost centre {id} {label} in {module} at {location}{flags:caf}",
            { U32 (id), STR (label), STR (module), STR (location), U8 (flags) } },
  [162] = { "census-begin", "start heap prof sample {era}", { U64 (era) } },
  [163] = { "census-stack", "heap prof sample {profile}, residency {bytes}, cost centre stack {stack}",
            { U8 (profile), U64 (bytes), STACK (stack) } },
  [164] = { "census-label", "heap prof sample {profile}, residency {bytes}, label {label}",
            { U8 (profile), U64 (bytes), STR (label) } },
  [165] = { "census-end", "end prof sample {era}", { U64 (era) } },
  [166] = { "biography-begin", "start heap prof sample {era} at time {census_time}",
            { U64 (era), U64 (census_time) } },
  [167] = { "time-sample", "cap no {sampled_cap}, prof sample {tick}, cost centre stack {stack}",
            { U32 (sampled_cap), U64 (tick), STACK (stack) } },
  [168] = { "time-profile-begin", "start time profiling, tick interval {interval} (ns)",
            { U64 (interval) } },
  [169] = { "info-table", "Info Table: {address:hex}:{closure_type}:{name} - {location}",
            { U64 (address), STR (name), STR (closure_type), STR (value_type), STR (label),
              STR (module), STR (location) } },
  [210] = { "ticky-definition",
            "ticky counter definition {id}, arity: {arity}, def kinds: {kinds}, name: {name}, "
            "itbl: {info_table:hex}",
            { U64 (id), U16 (arity), STR (kinds), STR (name), LATER (info_table, U64),
              LATER (json, STRING) } },
  [211] = { "ticky-sample",
            "ticky counter sample {id}: entry count: {entries}, {allocs} allocs, {allocd} allocd",
            { U64 (id), U64 (entries), U64 (allocs), U64 (allocd) } },
  [212] = { "ticky-begin", "ticky begin counter sample", NONE },

  /* Eden */
  [23] = { "compiler-version", "compiler version is {text}", { TEXT (text) } },
  [24] = { "invocation", "program invocation: {text}", { TEXT (text) } },
  [60] = { "receive-begin", "starting to receive", NONE },
  [61] = { "receive-end", "stop receiving", NONE },
  [62] = { "create-process", "creating process {process}", { U32 (process) } },
  [63] = { "kill-process", "killing process {process}", { U32 (process) } },
  [64] = { "assign-thread", "assigning thread {assigned} to process {process}",
           { U32 (assigned), U32 (process) } },
  [65] = { "create-machine", "creating machine {machine} at {realtime}",
           { U16 (machine), U64 (realtime) } },
  [66] = { "kill-machine", "killing machine {machine}", { U16 (machine) } },
  [67] = { "send-message",
           "sending message with tag {tag:tag} from process {process}, thread {sender} to machine "
           "{to_machine}, process {to_process} on inport {port}",
           { U8 (tag), U32 (process), U32 (sender), U16 (to_machine), U32 (to_process),
             U32 (port) } },
  [68] = { "receive-message",
           "receiving message with tag {tag:tag} at process {process}, inport {port} from machine "
           "{from_machine}, process {from_process}, thread {sender} with size {bytes}",
           { U8 (tag), U32 (process), U32 (port), U16 (from_machine), U32 (from_process),
             U32 (sender), U32 (bytes) } },
  [69] = { "local-message",
           "sending/receiving message with tag {tag:tag} from process {process}, thread {sender} "
           "to process {to_process} on inport {port}",
           { U8 (tag), U32 (process), U32 (sender), U32 (to_process), U32 (port) } },

  /* Mercury */
  [42] = { "intern-string", "Interned string: \"{text}\" with id {id}", { TEXT (text), U32 (id) } },
  [100] = { "conjunction-begin", "Start a parallel conjunction 0x{conjunction:hex}, static_id: {id}",
            { U64 (conjunction), U32 (id) } },
  [101] = { "conjunction-end", "End par conjunction: 0x{conjunction:hex}", { U64 (conjunction) } },
  [102] = { "conjunct-end", "End par conjunct: 0x{conjunction:hex}", { U64 (conjunction) } },
  [103] = { "conjunction-spark",
            "Create spark for conjunction: 0x{conjunction:hex} spark: 0x{spark:hex}",
            { U64 (conjunction), U32 (spark) } },
  [104] = { "future-create", "Create future 0x{future:hex} named {id}", { U64 (future), U32 (id) } },
  [105] = { "future-wait", "Wait didn't suspend for future: 0x{future:hex}", { U64 (future) } },
  [106] = { "future-suspend", "Wait suspended on future: 0x{future:hex}", { U64 (future) } },
  [107] = { "future-signal", "Signaled future 0x{future:hex}", { U64 (future) } },
  [108] = { "look-for-thread", "Looking for global thread to resume", NONE },
  [109] = { "steal-work", "Trying to steal a spark", NONE },
  [110] = { "release-thread", "Releasing thread {released} to the free pool", { U32 (released) } },
  [111] = { "engine-sleep", "Capability going to sleep", NONE },
  [112] = { "look-for-spark", "Looking for a local spark to execute", NONE },
  [113] = { "call-main", "About to call the program entry point", NONE },

  /* perf events that a tool merged in */
  [140] = { "perf-name", "perf event {counter} named \"{text}\"", { U32 (counter), TEXT (text) } },
  [141] = { "perf-counter",
            "perf event counter {counter} incremented by {period:next} in OS thread {tid}",
            { U32 (counter), U64 (tid), U64 (period) } },
  [142] = { "perf-tracepoint", "perf event tracepoint {counter} reached in OS thread {tid}",
            { U32 (counter), U64 (tid) } },

  /* Printed as the header describes it. */
  [TS_EVENT_UNKNOWN] = { "unknown", "", NONE },
};
/* clang-format on */

const TsEventType *
ts_event_type (guint kind)
{
  return kind < TS_N_KINDS && types[kind].name != NULL ? &types[kind] : NULL;
}

static guint
field_min_size (const TsField *field)
{
  static const guint8 sizes[] = {
    [TS_FIELD_U8] = 1,         [TS_FIELD_U16] = 2,    [TS_FIELD_U32] = 4,  [TS_FIELD_U64] = 8,
    [TS_FIELD_BLOCK_SIZE] = 1, [TS_FIELD_STRING] = 1, [TS_FIELD_STACK] = 1
  };

  return sizes[field->type];
}

static guint
min_size_from (const TsField *field)
{
  guint size = 0;

  for (; field->name != NULL && !field->optional; field++)
    size += field_min_size (field);
  return size;
}

guint
ts_event_type_min_size (const TsEventType *type)
{
  return min_size_from (type->fields);
}

gboolean
ts_event_type_is_variable (const TsEventType *type)
{
  for (const TsField *field = type->fields; field->name != NULL; field++)
    if (!ts_field_is_number (field))
      return TRUE;
  return FALSE;
}

int
ts_event_type_find_field (const TsEventType *type, const char *name)
{
  for (int i = 0; type->fields[i].name != NULL; i++)
    if (g_str_equal (type->fields[i].name, name))
      return i;
  return -1;
}

static TsText
take (TsText *rest, gsize length)
{
  TsText taken = { rest->bytes, MIN (length, rest->length) };

  rest->bytes += taken.length;
  rest->length -= taken.length;
  return taken;
}

static guint64
take_number (TsText *rest, gsize size)
{
  TsText digits = take (rest, size);
  guint64 number = 0;

  for (gsize i = 0; i < digits.length; i++)
    number = number << 8 | (guint8) digits.bytes[i];
  return number;
}

static TsValue
take_field (TsText *rest, const TsField *field)
{
  TsValue value = { 0 };

  switch (field->type)
    {
    case TS_FIELD_BLOCK_SIZE:
      value.number = rest->length > min_size_from (field)
                         ? take_number (rest, 2)
                         : (guint64) 1 << take_number (rest, 1) % 64;
      break;
    case TS_FIELD_TEXT:
    case TS_FIELD_STRINGS:
      value.text = take (rest, rest->length - MIN (rest->length, min_size_from (field)));
      break;
    case TS_FIELD_STRING:
      value.text = ts_text_take_string (rest);
      break;
    case TS_FIELD_STACK:
      value.number = take_number (rest, 1);
      value.number = MIN (value.number, rest->length / 4);
      value.text = take (rest, value.number * 4);
      break;
    default:
      value.number = take_number (rest, field_min_size (field));
    }
  return value;
}

guint
ts_event_read (const TsEvent *event, TsValue values[TS_MAX_FIELDS])
{
  const TsField *fields = types[event->kind].fields;
  TsText rest;
  guint n = 0;

  if (ts_kind_is_inline (event->kind))
    {
      values[0] = (TsValue){ .number = event->thread };
      values[1] = (TsValue){ .number = event->status };
      values[2] = (TsValue){ .number = event->info };
      return 1 + (fields[1].name != NULL) + (fields[2].name != NULL);
    }

  rest = ts_event_payload_text (event);
  if (event->kind == TS_EVENT_THREAD_LABEL)
    values[n++] = (TsValue){ .number = event->thread };
  for (; fields[n].name != NULL && rest.length >= field_min_size (&fields[n]); n++)
    values[n] = take_field (&rest, &fields[n]);
  for (guint i = n; fields[i].name != NULL; i++)
    values[i] = (TsValue){ 0 };
  return n;
}

TsValue
ts_event_get (const TsEvent *event, const char *field)
{
  TsValue values[TS_MAX_FIELDS] = { { 0 } };
  int position = ts_event_type_find_field (&types[event->kind], field);

  g_return_val_if_fail (position >= 0, values[0]);
  ts_event_read (event, values);
  return values[position];
}

guint64
ts_census_label_address (TsText label)
{
  gsize first = ts_text_has_prefix (label, ts_text ("0x")) ? 2 : 0;
  guint64 address = 0;

  if (first > 0 ? label.length > first + 2 * sizeof address : label.length != 2 * sizeof address)
    return 0;
  for (gsize i = first; i < label.length; i++)
    {
      if (!g_ascii_isxdigit (label.bytes[i]))
        return 0;
      address = address << 4 | (guint) g_ascii_xdigit_value (label.bytes[i]);
    }
  return address;
}
