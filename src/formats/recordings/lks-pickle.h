/* Reads the plain data in a Python pickle. Anything that could call code is refused.
 *
 * What the pickle shares stays shared, so its values form a graph, which may have cycles.
 * Asking a value for what it is not gives nothing, so a reader need not check each step.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-input.h"
#include "base/lks-tree.h"

typedef struct _LksPickle LksPickle;

/* A value within one pickle. Equal numbers are the same value. */
typedef guint32 LksPickled;

#define LKS_PICKLED_NOTHING 0

/* Lists with the same items often have the same address, which then tells that at once. */
typedef struct
{
  const LksPickled *items;
  guint32 length;
} LksPickledList;

gboolean lks_is_pickle (LksSlice head);
LksPickle *lks_pickle_read (LksInput *input, const char *path, GError **error);
void lks_pickle_free (LksPickle *self);

LksPickled lks_pickle_get_root (const LksPickle *self);
LksPickled lks_pickle_find (const LksPickle *self, LksPickled record, const char *key);
LksPickledList lks_pickle_get_list (const LksPickle *self, LksPickled value);
LksSlice lks_pickle_get_text (const LksPickle *self, LksPickled value);
gint64 lks_pickle_get_integer (const LksPickle *self, LksPickled value);
LksTree *lks_pickle_to_tree (const LksPickle *self, const char *skipped_key, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksPickle, lks_pickle_free)
