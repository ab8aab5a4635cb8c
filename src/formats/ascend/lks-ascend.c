/* SPDX-License-Identifier: MIT */

#include "formats/ascend/lks-ascend.h"

#include "base/lks-number.h"
#include "formats/kineto/lks-trace-events.h"
#include "formats/work/lks-devices.h"

#include <glib/gi18n.h>

#define LINK_UNIT 512

/* The decimal hash by which most files know a group, interned. */
const char *
lks_ascend_hash_group (LksReading *reading, const char *group_id)
{
  guint32 high = 0, low = 0;

  for (const guchar *c = (const guchar *) group_id; *c != '\0'; c++)
    {
      high = high * 29 + *c;
      low = low * 131 + *c;
    }
  return lks_strings_take (reading->strings,
                           g_strdup_printf ("%" G_GUINT64_FORMAT, (guint64) high << 32 | low));
}

/* Every name is new, but what comes before its numbers is not. */
static LksKind
find_kind (LksReading *reading, const char *name)
{
  const char *numbers = strstr (name, "__");

  if (numbers == NULL || numbers[strspn (numbers, "_0123456789")] != '\0')
    return lks_kind_from_name (name);
  return lks_reading_find_kind (reading,
                                lks_reading_intern (reading, (LksSlice){ name, numbers - name }));
}

/* Names read hcom_<type>__<hash digits>_<sequence>[_<n>]; a send and its receive share the tail. */
void
lks_ascend_name_collective (LksReading *reading, LksCollective *op, LksSlice name)
{
  const char *tail;
  gint64 sequence, round = 0;

  op->name = lks_strings_add_slice (reading->strings, name);
  op->kind = find_kind (reading, op->name);
  if (op->kind == LKS_KIND_ALL_TO_ALL && strcasestr (op->name, "allv") != NULL)
    op->flags |= LKS_COLLECTIVE_UNEVEN;

  tail = strstr (op->name, "__");
  tail = tail != NULL ? strchr (tail + 2, '_') : NULL;
  if (tail == NULL)
    return;

  sequence = lks_parse_digits (tail + 1, &tail);
  if (*tail == '_')
    round = lks_parse_digits (tail + 1, NULL);
  if (sequence >= 0 && sequence <= G_MAXINT32 && round >= 0 && round <= G_MAXINT32)
    op->sequence = round << 32 | sequence;
}

/* Splits "<name>@<hash>" into the name and the index of the group. */
LksSlice
lks_ascend_split_key (LksReading *reading, LksSlice key, guint32 *group)
{
  const char *at = memrchr (key.data, '@', key.length);
  LksSlice name = { key.data, at != NULL ? (gsize) (at - key.data) : key.length };
  LksSlice hash = at != NULL ? (LksSlice){ at + 1, key.length - name.length - 1 } : lks_slice ("");

  *group = lks_fragment_ensure_group (reading->fragment, lks_reading_intern (reading, hash));
  return name;
}

/* Stored totals mix groups, so they are always worked out again. */
gboolean
lks_ascend_is_total (LksSlice name)
{
  return name.length >= 5 && g_ascii_strncasecmp (name.data, "Total", 5) == 0;
}

/* Takes "step13", "13", or "step" and "" for a capture with no schedule. */
int
lks_ascend_parse_step (LksSlice step)
{
  gint64 number;

  if (step.length >= 4 && g_ascii_strncasecmp (step.data, "step", 4) == 0)
    step = (LksSlice){ step.data + 4, step.length - 4 };
  number = lks_parse_fixed (step, 0);
  return number >= 0 && number <= G_MAXINT ? (int) number : LKS_NO_STEP;
}

/* Says that the file lies in one rank's folder, and which rank's if it knows. */
void
lks_ascend_claim_folder (LksReading *reading, gint64 rank)
{
  static const char *const output_folders[] = { "ASCEND_PROFILER_OUTPUT",
                                                "mindstudio_profiler_output", "analyze",
                                                "device_*" };
  LksFragment *fragment = reading->fragment;
  g_autofree char *folder = g_path_get_dirname (fragment->file);
  g_autofree char *name = g_path_get_basename (folder);
  gboolean is_output = FALSE;
  const char *slice;

  for (gsize i = 0; i < G_N_ELEMENTS (output_folders); i++)
    is_output = is_output || g_pattern_match_simple (output_folders[i], name);

  g_free (fragment->rank_folder);
  fragment->rank_folder = is_output ? g_path_get_dirname (folder) : g_steal_pointer (&folder);
  fragment->folder_rank = lks_reading_check_rank (reading, rank);

  slice = strstr (reading->name, "_slice_");
  if (slice != NULL && fragment->whole == NULL)
    fragment->whole = g_strndup (fragment->file, strlen (fragment->file) - strlen (slice));
}

gboolean
lks_ascend_is_collective (LksSlice name)
{
  return name.length > 5 && g_ascii_strncasecmp (name.data, "hcom_", 5) == 0 &&
         !lks_slice_contains (name, "AicpuKernel") && !lks_slice_contains (name, "AivKernel");
}

/* For a task that uses SDMA and leaves the chip. */
gboolean
lks_ascend_is_misaligned (LksSlice task, gint64 size)
{
  return (lks_slice_has_prefix (task, "Memcpy") || lks_slice_has_prefix (task, "Reduce")) &&
         size > LINK_UNIT && size % LINK_UNIT != 0;
}

void
lks_ascend_check_times (LksReading *reading, LksCollective *op, gint64 line)
{
  op->start = op->start > 0 ? op->start : LKS_UNKNOWN;
  op->elapse = op->elapse >= 0 ? op->elapse : LKS_UNKNOWN;
  if (op->start == LKS_UNKNOWN || op->elapse == LKS_UNKNOWN)
    lks_reading_warn (reading, line, _ ("“%s” has no usable start or elapsed time"), op->name);
}

/* A collective's name holds the last three digits of its group's hash. @id may be the group's id,
 * its hash, or in old traces a number that means nothing outside the file. */
static const char *
find_group (LksReading *reading, const char *name, const char *id)
{
  const char *mark = strstr (name, "__");
  g_autofree char *digits =
      mark != NULL ? g_strndup (mark + 2, strspn (mark + 2, "0123456789")) : g_strdup ("");
  const char *hash = id != NULL && id[0] != '\0' ? lks_ascend_hash_group (reading, id) : NULL;

  if (id != NULL && strlen (id) > 3 && id[strspn (id, "0123456789")] == '\0' &&
      g_str_has_suffix (id, digits))
    return lks_strings_add (reading->strings, id);
  if (hash != NULL && g_str_has_suffix (hash, digits))
    return hash;
  return lks_strings_take (
      reading->strings, g_strconcat (digits[0] != '\0' ? LKS_GROUP_ID_ENDING : "", digits, NULL));
}

/* For the forms that know only a collective's name and time. Valid until the next is added. */
LksCollective *
lks_ascend_add_event (LksReading *reading,
                      LksCapture *capture,
                      LksSlice name,
                      const char *group_id,
                      LksSpan span)
{
  LksCollective op = lks_collective_blank ();

  lks_ascend_name_collective (reading, &op, name);
  op.group = lks_fragment_ensure_group (reading->fragment, find_group (reading, op.name, group_id));
  op.start = span.start;
  op.elapse = span.start != LKS_UNKNOWN ? span.end - span.start : LKS_UNKNOWN;
  return lks_capture_add_collective (capture, &op);
}

/* Old files have an entry for each collective; newer ones, summaries such as "allreduce-top1". */
LksLink
lks_ascend_start_link (LksReading *reading, LksSlice entry, int step)
{
  LksLink link = { .entry = lks_strings_add_slice (reading->strings, entry),
                   .step = step,
                   .size = LKS_UNKNOWN,
                   .time = NAN,
                   .transport = LKS_N_TRANSPORTS };

  link.role = lks_ascend_is_collective (entry)          ? LKS_LINK_SINGLE
              : g_str_has_suffix (link.entry, "-total") ? LKS_LINK_TOTAL
                                                        : LKS_LINK_SAMPLE;
  return link;
}

void
lks_ascend_add_link (LksReading *reading, LksLink link, gint64 source, gint64 destination)
{
  link.source = lks_reading_check_rank (reading, source);
  link.destination = lks_reading_check_rank (reading, destination);
  if (link.collective_name != NULL && link.collective_name[0] == '\0')
    link.collective_name = NULL;

  if (link.source != LKS_NO_RANK && link.destination != LKS_NO_RANK)
    g_array_append_val (reading->fragment->links, link);
  else
    lks_reading_warn (reading, 0, _ ("A link of “%s” has an end that is no rank, and was left out"),
                      link.entry);
}

/* Negative if @time is unknown, or makes no sense. */
static gint64
add_time (gint64 sum, gint64 time)
{
  return time >= 0 && time <= G_MAXINT64 / 4 - sum ? sum + time : -1;
}

/* A row of a table of steps. A cluster's rows have a type, and its stages are not ranks. */
void
lks_ascend_declare_step (LksReading *reading,
                         LksSlice step,
                         LksSlice type,
                         gint64 index,
                         LksStatedSteps times)
{
  int rank = type.length == 4 && g_ascii_strncasecmp (type.data, "rank", 4) == 0
                 ? lks_reading_check_rank (reading, index)
                 : LKS_NO_RANK;
  LksCapture *capture;
  LksStatedSteps *sums;

  if (type.length > 0 && rank == LKS_NO_RANK)
    return;
  capture = lks_fragment_ensure_capture (reading->fragment, rank);
  lks_capture_ensure_step (capture, lks_ascend_parse_step (step));
  sums = &capture->rank.stated;
  times = (LksStatedSteps){ sums->n_steps + 1, add_time (sums->compute, times.compute),
                            add_time (sums->communication, times.communication),
                            add_time (sums->idle, times.idle) };
  if (MIN (MIN (times.compute, times.communication), times.idle) >= 0)
    *sums = times;
}

void
lks_ascend_declare_group (LksReading *reading,
                          const char *hash,
                          const char *role,
                          const LksTree *ranks)
{
  guint32 group;

  if (hash == NULL || hash[0] == '\0')
    return;

  group = lks_fragment_ensure_group (reading->fragment, lks_strings_add (reading->strings, hash));
  if (role != NULL && role[0] != '\0')
    LKS_AT (reading->fragment->groups, LksGroup, group)->role =
        lks_strings_add (reading->strings, role);
  lks_reading_declare_members (reading, group, ranks);
}

/* The program's own ranges are filed as operators too. */
void
lks_ascend_add_call (LksReading *reading, LksCapture *capture, const LksAscendCall *call)
{
  LksEventType type =
      call->is_frame
          ? lks_trace_parse_frame (reading, call->name)
          : lks_event_type_blank (lks_reading_intern (reading, call->name),
                                  lks_trace_parse_step (call->name.data) != LKS_NO_STEP
                                      ? LKS_ROLE_MARK
                                  : strpbrk (call->name.data, "#.") != NULL ? LKS_ROLE_RANGE
                                                                            : LKS_ROLE_OPERATOR);

  type.shapes = call->shapes;
  lks_reading_add_event (reading, capture, &type, call->span, call->process, call->thread)->tag =
      lks_event_tag (call->sequence);
}

/* The type of operator that a kernel is of, or NULL. */
const char *
lks_ascend_intern_owner (LksReading *reading, LksSlice text)
{
  return text.length > 0 && !lks_slice_is (text, "N/A") ? lks_reading_intern (reading, text) : NULL;
}

static int
compare_collectives (gconstpointer a, gconstpointer b)
{
  return LKS_COMPARE (((const LksCollective *) a)->start, ((const LksCollective *) b)->start);
}

/* A collective that runs on the vector cores is listed twice, once with its stream. */
static void
drop_twins (GArray *collectives)
{
  LksCollective *ops = LKS_AT (collectives, LksCollective, 0);
  guint n_kept = 0;

  lks_array_sort (collectives, compare_collectives);
  for (guint i = 0; i < collectives->len; i++)
    if (n_kept == 0 || ops[i].name != ops[n_kept - 1].name || ops[i].start != ops[n_kept - 1].start)
      ops[n_kept++] = ops[i];
  g_array_set_size (collectives, n_kept);
}

/* The AI CPU or vector kernel of a collective has a row beside the collective's own. Only one that
 * has no such row is a collective itself. */
static void
adopt_kernels (LksReading *reading, LksCapture *capture)
{
  GArray *collectives = capture->rank.collectives;
  guint n_listed = collectives->len, next = 0;
  gint64 reach = LKS_UNKNOWN;

  LKS_FOR_EACH (LksEvent, kernel, capture->rank.device)
    {
      if (kernel->type->role != LKS_ROLE_COLLECTIVE || kernel->span.start == LKS_UNKNOWN)
        continue;
      for (; next < n_listed && LKS_AT (collectives, LksCollective, next)->start < kernel->span.end;
           next++)
        reach = MAX (reach, lks_collective_get_end (LKS_AT (collectives, LksCollective, next)));
      if (reach <= kernel->span.start)
        lks_ascend_add_event (reading, capture, lks_slice (kernel->type->name), NULL, kernel->span)
            ->step = kernel->step;
    }
}

/* Once all that a file has of @process has been added. @collective_devices has a gint64 for each of
 * its collectives. */
void
lks_ascend_finish (LksReading *reading,
                   LksCapture *process,
                   GArray *collective_devices,
                   gboolean has_steps)
{
  g_autoptr (GPtrArray) captures = lks_reading_link_process (reading, process, collective_devices);

  LKS_FOR_EACH_POINTER (LksCapture, capture, captures)
    {
      drop_twins (capture->rank.collectives);
      adopt_kernels (reading, capture);
      if (!has_steps)
        lks_capture_place_in_steps (capture);
    }
}
