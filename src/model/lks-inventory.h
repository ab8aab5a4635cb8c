/* Every file of a run, and what became of it.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-base.h"

/* The questions that a file can bear on. */
typedef enum
{
  LKS_TOPIC_TRACES = 1 << 0, /* times, memory and collectives */
  LKS_TOPIC_GRAPHS = 1 << 1,
  LKS_TOPIC_CONFIG = 1 << 2,
  LKS_TOPIC_RECORDS = 1 << 3, /* logs, recordings and flight-recorder dumps */
  LKS_TOPIC_ANY = (1 << 4) - 1,
} LksTopics;

typedef enum
{
  LKS_USE_RECORDS,
  LKS_USE_GRAPH,
  LKS_USE_TRACE,
  LKS_USE_CONFIG,
  LKS_USE_UNREADABLE,
  LKS_USE_BYPRODUCT, /* of a profiler, beside the files that are read */

  /* From here on, the file is passed over. */
  LKS_USE_CHECKPOINT,
  LKS_USE_CORE_DUMP,
  LKS_USE_BYTECODE,
  LKS_USE_TENSORBOARD,
  LKS_USE_WANDB,
  LKS_USE_UNREAD_PROFILE, /* of a format that has to be converted first */
  LKS_USE_EXCLUDED,
  LKS_USE_NOT_NEEDED, /* by the conditions of a gate */
  LKS_USE_EARLIER_RUN,
  LKS_USE_RESTATED, /* says again what a graph beside it says */
  LKS_N_USES
} LksUse;

#define LKS_FIRST_USE_PASSED_OVER LKS_USE_CHECKPOINT

typedef struct
{
  char *file; /* relative to the folder that was opened; a whole folder ends with a slash */
  guint64 size;
  LksUse use;
  LksTopics topics;
} LksInventoryItem;

typedef struct
{
  GPtrArray *items; /* of LksInventoryItem, as they were added */
  GHashTable *by_file;
  gint64 modified; /* when the newest file that was read was written, or unknown */
} LksInventory;

LksInventory *lks_inventory_new (void);
void lks_inventory_free (LksInventory *self);
void lks_inventory_add (LksInventory *self,
                        const char *file,
                        guint64 size,
                        LksUse use,
                        LksTopics topics);
const LksInventoryItem *lks_inventory_find (const LksInventory *self, const char *file);
guint lks_inventory_count (const LksInventory *self, LksUse use);
guint lks_inventory_count_passed_over (const LksInventory *self);

const char *lks_use_to_string (LksUse use);
LksUse lks_use_from_string (const char *name);

static inline gboolean
lks_use_is_passed_over (LksUse use)
{
  return use >= LKS_FIRST_USE_PASSED_OVER;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksInventory, lks_inventory_free)
