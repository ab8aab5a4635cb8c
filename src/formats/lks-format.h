/* What a reader is given, and what it provides.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "base/lks-json.h"
#include "model/lks-fragment.h"

/* One file on its way into a fragment. */
typedef struct
{
  const char *path; /* for opening it again */
  const char *name; /* without folders */
  LksInput *input;
  LksSlice head; /* valid until the first read */
  LksStrings *strings;
  LksFragment *fragment;
  GCancellable *cancellable;

  LksStringCache *cache; /* these two are made when first needed */
  GHashTable *kinds;
  GHashTable *roles; /* by the name of a kernel */
} LksReading;

typedef struct
{
  /* What the file should hold, translatable. */
  const char *description;

  /* Decides by the head, and at most as a tie-break by the name. */
  gboolean (*recognize) (const LksReading *reading);
  void (*read) (LksReading *reading);

  /* A file with such a name that no format recognises is damaged, not foreign. */
  const char *const *usual_names;
} LksFormat;

void lks_reading_clear (LksReading *self);
const char *lks_reading_intern (LksReading *self, LksSlice text);
const char *lks_reading_intern_shapes (LksReading *self, LksSlice text);
const LksEventType *lks_reading_intern_type (LksReading *self, const LksEventType *type);
LksKind lks_reading_find_kind (LksReading *self, const char *interned_name);
LksRole lks_reading_find_role (LksReading *self, const char *interned_name);
LksEvent *lks_reading_add_event (LksReading *self,
                                 LksCapture *capture,
                                 const LksEventType *type,
                                 LksSpan span,
                                 gint64 process,
                                 gint64 track);
void lks_reading_add_trait (LksReading *self, LksTrait trait, const char *text);
void lks_reading_fail (LksReading *self, gint64 line, const char *format, ...) G_GNUC_PRINTF (3, 4);
void lks_reading_warn (LksReading *self, gint64 line, const char *format, ...) G_GNUC_PRINTF (3, 4);
void lks_reading_finish_json (LksReading *self, LksJson *json);
LksTree *lks_reading_read_json (LksReading *self);
char lks_reading_get_first_character (const LksReading *self);
gboolean lks_reading_is_named (const LksReading *self, const char *const *patterns);
int lks_reading_check_rank (LksReading *self, gint64 rank);
void lks_reading_set_world_size (LksReading *self, gint64 size);
void lks_reading_add_settings (LksReading *self, const char *source, LksTree *values);
void lks_reading_list_ranks (LksReading *self, GArray *members, const LksTree *ranks);
void lks_reading_declare_members (LksReading *self, guint32 group, const LksTree *ranks);
