/* SPDX-License-Identifier: MIT */

#include "formats/work/lks-devices.h"

#include "base/lks-number.h"
#include "formats/work/lks-launches.h"
#include "model/lks-event-links.h"

#include <glib/gi18n.h>

/* Many jobs touch device 0 in passing. One that works for less than this share of the busiest
 * device's time is no rank. */
#define MIN_BUSY_SHARE 0.01

/* Each gets a copy of the host's events, and no machine has more. */
#define MAX_DEVICES 64

typedef struct
{
  gint64 number;
  double busy;
  gboolean communicates;
  LksCapture *capture;
} Device;

static Device *
find_device (GArray *devices, gint64 number)
{
  LKS_FOR_EACH (Device, device, devices)
    if (device->number == number)
      return device;
  return NULL;
}

static void
note_work (GArray *devices, gint64 number, LksSpan span, gboolean communicates)
{
  Device *device = find_device (devices, number);

  if (device == NULL && devices->len == MAX_DEVICES)
    return;
  if (device == NULL)
    (device = lks_array_grow (devices))->number = number;
  device->busy += (double) MAX (lks_span_get_length (span), 1);
  device->communicates |= communicates;
}

/* The first keeps the rank of the process, which belongs to the device that communicates. */
static int
compare_devices (gconstpointer a, gconstpointer b)
{
  const Device *x = a, *y = b;

  return x->communicates != y->communicates ? LKS_COMPARE (y->communicates, x->communicates)
                                            : LKS_COMPARE (x->number, y->number);
}

static gint64
get_device_number (const LksRank *rank, const LksEvent *work)
{
  return LKS_AT (rank->tracks, LksTrack, work->track)->process;
}

/* Those that are ranks. Copies alone do not make one. */
static GArray *
list_devices (const LksRank *rank, GArray *collective_devices)
{
  GArray *devices = lks_array_new (sizeof (Device));
  double most = 0;

  LKS_FOR_EACH (LksEvent, work, rank->device)
    if (work->type->role != LKS_ROLE_COPY)
      note_work (devices, get_device_number (rank, work), work->span,
                 work->type->role == LKS_ROLE_COLLECTIVE);
  for (guint i = 0; collective_devices != NULL && i < collective_devices->len; i++)
    if (*LKS_AT (collective_devices, gint64, i) != LKS_UNKNOWN)
      note_work (devices, *LKS_AT (collective_devices, gint64, i),
                 lks_collective_get_span (LKS_AT (rank->collectives, LksCollective, i)), FALSE);
  LKS_FOR_EACH (Device, device, devices)
    most = MAX (most, device->busy);
  for (guint i = devices->len; i-- > 0;)
    if (!LKS_AT (devices, Device, i)->communicates &&
        LKS_AT (devices, Device, i)->busy < MIN_BUSY_SHARE * most)
      g_array_remove_index (devices, i);
  g_array_sort (devices, compare_devices);
  return devices;
}

/* What strayed onto a device that is no rank stays with the first. */
static LksRank *
find_owner (GArray *devices, gint64 number)
{
  const Device *device = find_device (devices, number);

  return &(device != NULL ? device : LKS_AT (devices, Device, 0))->capture->rank;
}

static void
append_all (GArray *to, const GArray *from)
{
  g_array_append_vals (to, from->data, from->len);
}

/* Those of the streams that @rank has work on. */
static void
take_waits (LksRank *rank, GArray *waits)
{
  g_autoptr (GHashTable) streams = g_hash_table_new (g_int64_hash, g_int64_equal);

  LKS_FOR_EACH (LksEvent, work, rank->device)
    g_hash_table_add (streams, &LKS_AT (rank->tracks, LksTrack, work->track)->number);
  LKS_FOR_EACH (LksStreamWait, wait, waits)
    if (g_hash_table_contains (streams, &wait->stream))
      g_array_append_val (rank->waits, *wait);
}

/* A launch has its tag only where its work is, so that it does not seem lost on the others. */
static void
deal_out (LksReading *reading, LksCapture *process, GArray *devices, GArray *collective_devices)
{
  LksRank *rank = &process->rank;
  g_autoptr (GArray) all_work = g_steal_pointer (&rank->device);
  g_autoptr (GArray) collectives = g_steal_pointer (&rank->collectives);
  g_autoptr (GArray) waits = g_steal_pointer (&rank->waits);

  rank->waits = lks_array_new (sizeof (LksStreamWait));
  rank->device = lks_array_new (sizeof (LksEvent));
  rank->collectives = lks_array_new (sizeof (LksCollective));
  LKS_FOR_EACH (LksEvent, work, all_work)
    if (work->parent != LKS_NONE)
      LKS_AT (rank->host, LksEvent, work->parent)->tag = LKS_NONE;

  LKS_AT (devices, Device, 0)->capture = process;
  for (guint i = 1; i < devices->len; i++)
    {
      Device *device = LKS_AT (devices, Device, i);

      device->capture = lks_fragment_add_unranked_after (reading->fragment, device[-1].capture);
      append_all (device->capture->step_numbers, process->step_numbers);
      append_all (device->capture->rank.steps, rank->steps);
      append_all (device->capture->rank.host, rank->host);
      LKS_FOR_EACH (LksTrack, track, rank->tracks)
        lks_rank_ensure_track (&device->capture->rank, *track);
    }
  LKS_FOR_EACH (LksEvent, work, all_work)
    {
      LksRank *owner = find_owner (devices, get_device_number (rank, work));

      g_array_append_val (owner->device, *work);
      if (work->parent != LKS_NONE)
        LKS_AT (owner->host, LksEvent, work->parent)->tag = work->tag;
    }
  LKS_FOR_EACH (Device, device, devices)
    take_waits (&device->capture->rank, waits);
  for (guint i = 0; i < collectives->len; i++)
    g_array_append_val (find_owner (devices, *LKS_AT (collective_devices, gint64, i))->collectives,
                        *LKS_AT (collectives, LksCollective, i));
}

static void
report_lost_launches (LksReading *reading, const LksRank *rank)
{
  g_autoptr (GArray) lost = lks_rank_list_lost_launches (rank);

  if (lost->len > 0)
    lks_reading_warn (
        reading, 0,
        ngettext ("%u launch has no kernel in the file, so the device did more than is shown",
                  "%u launches have no kernel in the file, so the device did more than is shown",
                  lost->len),
        lost->len);
}

/* Once all events of @process have been added, with the device as the process of each stream. If it
 * has collectives yet, @collective_devices has a gint64 for each, which may be unknown. Returns the
 * capture of each device, of which @process is the first. */
GPtrArray *
lks_reading_link_process (LksReading *reading, LksCapture *process, GArray *collective_devices)
{
  g_autoptr (GArray) devices = list_devices (&process->rank, collective_devices);
  GPtrArray *captures = g_ptr_array_new ();

  lks_rank_link_events (&process->rank);
  report_lost_launches (reading, &process->rank);
  if (devices->len > 1)
    deal_out (reading, process, devices, collective_devices);
  g_ptr_array_add (captures, process);
  for (guint i = 1; i < devices->len; i++)
    g_ptr_array_add (captures, LKS_AT (devices, Device, i)->capture);
  return captures;
}
