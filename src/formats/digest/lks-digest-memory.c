/* SPDX-License-Identifier: MIT */

#include "formats/digest/lks-digest-memory.h"

#include "base/lks-limits.h"
#include "formats/memory/lks-memory-reading.h"

#define COLUMN(kind, Type, member)                                                                 \
  {                                                                                                \
    LKS_COLUMN_##kind, offsetof (Type, member), NULL                                               \
  }

/* A frame comes after its caller. */
typedef struct
{
  const char *name;
  const char *file;
  guint32 caller;
  guint32 line;
  guint32 role;
  guint32 is_in_model;
} FrameRow;

/* A block, or an allocation that failed. */
typedef struct
{
  gint64 start;
  gint64 end; /* unknown for never; of a failure, what was free */
  gint64 size;
  guint32 stack;
} BlockRow;

static const char *const roles[] = { "function",  "module",      "range",  "backward", "operator",
                                     "no-python", "no-operator", "before", NULL };
static const char *const forms[] = { "blocks", "totals", "database", "trace", "snapshot", NULL };

G_STATIC_ASSERT (G_N_ELEMENTS (roles) == LKS_N_FRAME_ROLES + 1);
G_STATIC_ASSERT (G_N_ELEMENTS (forms) == LKS_N_MEMORY_FORMS + 1);

static const LksMemoryFlags stored_flags[] = { LKS_MEMORY_IS_RELATIVE, LKS_MEMORY_IS_UNTIMED,
                                               LKS_MEMORY_IS_STILL };

static const LksColumn frame_columns[] = {
  COLUMN (TEXT, FrameRow, name),
  COLUMN (OPTIONAL_TEXT, FrameRow, file),
  COLUMN (RISING_INDEX, FrameRow, caller),
  COLUMN (INDEX, FrameRow, line),
  { LKS_COLUMN_INDEX, offsetof (FrameRow, role), roles },
  COLUMN (INDEX, FrameRow, is_in_model),
};
static const LksColumn level_columns[] = { COLUMN (RISING, LksLevel, time),
                                           COLUMN (RISING, LksLevel, allocated),
                                           COLUMN (RISING, LksLevel, reserved) };
static const LksColumn block_columns[] = { COLUMN (RISING, BlockRow, start),
                                           COLUMN (RELATIVE, BlockRow, end),
                                           COLUMN (NUMBER, BlockRow, size),
                                           COLUMN (INDEX, BlockRow, stack) };
static const LksColumn time_columns[] = { { LKS_COLUMN_RISING, 0, NULL } };
static const LksColumn pool_columns[] = { COLUMN (TEXT, LksPool, name),
                                          COLUMN (NUMBER, LksPool, peak_allocated),
                                          COLUMN (NUMBER, LksPool, peak_reserved),
                                          COLUMN (INDEX, LksPool, is_module) };

typedef struct
{
  GArray *frames;
  GArray *blocks;
  GArray *shortages;
} Rows;

static guint32
number_frame (Rows *rows, GHashTable *positions, const LksFrame *frame)
{
  FrameRow row;

  if (frame == NULL || g_hash_table_contains (positions, frame))
    return GPOINTER_TO_UINT (g_hash_table_lookup (positions, frame)) - 1;
  row = (FrameRow){ frame->name, frame->file, number_frame (rows, positions, frame->caller),
                    frame->line, frame->role, frame->is_in_model };
  g_array_append_val (rows->frames, row);
  g_hash_table_insert (positions, (gpointer) frame, GUINT_TO_POINTER (rows->frames->len));
  return rows->frames->len - 1;
}

static void
make_rows (Rows *rows, const LksMemory *memory)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (NULL, NULL);

  LKS_FOR_EACH (LksBlock, block, memory->blocks)
    *(BlockRow *) lks_array_grow (rows->blocks) =
        (BlockRow){ block->life.start, block->life.end != LKS_NEVER ? block->life.end : LKS_UNKNOWN,
                    block->size, number_frame (rows, positions, block->stack) };
  LKS_FOR_EACH (LksShortage, shortage, memory->shortages)
    *(BlockRow *) lks_array_grow (rows->shortages) =
        (BlockRow){ shortage->time, shortage->free, shortage->size,
                    number_frame (rows, positions, shortage->stack) };
}

static GPtrArray *
restore_frames (LksCodec *codec, GArray *rows)
{
  GPtrArray *frames = g_ptr_array_new ();
  g_autofree guint *depths = g_new0 (guint, rows->len + 1);

  LKS_FOR_EACH (FrameRow, row, rows)
    {
      gboolean has_caller = row->caller < frames->len;
      LksFrame frame = { has_caller ? frames->pdata[row->caller] : NULL,
                         row->name,
                         row->file,
                         row->line,
                         row->role,
                         row->is_in_model != 0 };

      depths[frames->len] = has_caller ? depths[row->caller] + 1 : 1;
      if (!lks_codec_require (codec, (has_caller || row->caller == LKS_NONE) &&
                                         depths[frames->len] <= LKS_MAX_STACK_DEPTH))
        break;
      g_ptr_array_add (
          frames, (gpointer) (row->role >= LKS_FRAME_NO_PYTHON
                                  ? lks_frame_get_stand_in (row->role)
                                  : lks_strings_add_record (codec->strings, &frame, sizeof frame)));
    }
  return frames;
}

static void
restore (LksCodec *codec, const Rows *rows, LksMemory *memory)
{
  g_autoptr (GPtrArray) frames = restore_frames (codec, rows->frames);
  gint64 last = -1;

  lks_codec_require (codec, rows->blocks->len <= LKS_MAX_MEMORY_EVENTS);
  LKS_FOR_EACH (BlockRow, row, rows->blocks)
    if (lks_codec_require (codec, row->stack < frames->len && lks_is_block_size (row->size)))
      *(LksBlock *) lks_array_grow (memory->blocks) =
          (LksBlock){ { row->start, row->end != LKS_UNKNOWN ? row->end : LKS_NEVER },
                      row->size,
                      frames->pdata[row->stack] };
  LKS_FOR_EACH (BlockRow, row, rows->shortages)
    if (lks_codec_require (codec, row->stack < frames->len && row->start >= 0))
      lks_memory_add_shortage (
          memory, (LksShortage){ row->start, row->size, row->end, frames->pdata[row->stack] });
  LKS_FOR_EACH (LksLevel, level, memory->levels)
    {
      lks_codec_require (codec, level->time > last && level->allocated >= -LKS_MAX_MEMORY_SIZE &&
                                    level->allocated <= LKS_MAX_MEMORY_SIZE &&
                                    level->reserved == lks_check_memory_size (level->reserved));
      last = level->time;
    }
  LKS_FOR_EACH (gint64, time, memory->step_ends)
    lks_codec_require (codec, *time >= 0);
}

static void
code_memory (LksCodec *codec, LksMemory *memory)
{
  g_autoptr (GArray) frames = lks_array_new (sizeof (FrameRow));
  g_autoptr (GArray) blocks = lks_array_new (sizeof (BlockRow));
  g_autoptr (GArray) shortages = lks_array_new (sizeof (BlockRow));
  Rows rows = { frames, blocks, shortages };

  make_rows (&rows, memory);
  memory->device = lks_codec_text (codec, memory->device);
  lks_codec_require (codec, memory->device != NULL);
  memory->rank = (int) lks_codec_integer (codec, memory->rank, LKS_NO_RANK, LKS_LIMIT_RANK);
  memory->form = lks_codec_choice (codec, memory->form, forms);
  for (gsize i = 0; i < G_N_ELEMENTS (stored_flags); i++)
    if (lks_codec_integer (codec, (memory->flags & stored_flags[i]) != 0, 0, 1))
      memory->flags |= stored_flags[i];
  lks_codec_table (codec, frames, frame_columns, G_N_ELEMENTS (frame_columns));
  lks_codec_table (codec, memory->levels, level_columns, G_N_ELEMENTS (level_columns));
  lks_codec_table (codec, blocks, block_columns, G_N_ELEMENTS (block_columns));
  lks_codec_table (codec, shortages, block_columns, G_N_ELEMENTS (block_columns));
  lks_codec_table (codec, memory->step_ends, time_columns, G_N_ELEMENTS (time_columns));
  lks_codec_table (codec, memory->pools, pool_columns, G_N_ELEMENTS (pool_columns));
  if (codec->output == NULL && !codec->is_damaged)
    restore (codec, &rows, memory);
}

void
lks_digest_code_memory (LksCodec *codec, LksFragment *fragment)
{
  guint n_memories = lks_codec_count (codec, fragment->memory->len);

  for (guint i = 0; i < n_memories && !codec->is_damaged; i++)
    {
      if (codec->output == NULL)
        g_ptr_array_add (
            fragment->memory,
            lks_memory_new (lks_strings_add (codec->strings, fragment->file), NULL, 0));
      code_memory (codec, fragment->memory->pdata[i]);
    }
  if (codec->is_damaged)
    g_ptr_array_set_size (fragment->memory, 0);
}
