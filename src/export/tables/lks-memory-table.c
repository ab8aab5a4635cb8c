/* SPDX-License-Identifier: MIT */

#include "export/tables/lks-memory-table.h"

#include "base/lks-number.h"

#include <glib/gi18n.h>

enum
{
  RANK,
  DEVICE,
  OWNER,
  BYTES,
  BLOCKS,
  N_FIELDS
};

/* Bytes are a count here, so that the columns are not called bytes_bytes. */
static const LksField fields[N_FIELDS] = {
  { "rank", N_ ("Rank"), LKS_UNIT_COUNT, 0 },
  { "device", N_ ("Device"), LKS_UNIT_TEXT, 0 },
  { "owner", N_ ("Owner"), LKS_UNIT_TEXT, 0 },
  { "bytes", N_ ("Size"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
  { "blocks", N_ ("Blocks"), LKS_UNIT_COUNT, LKS_FIELD_COMPARED },
};

static LksRow *
add_row (LksTable *table, const LksMemoryPair *pair)
{
  LksRow *row = lks_table_add_row (table);

  row->cells[RANK].numbers[0] = pair->rank;
  row->cells[DEVICE].texts[0] = pair->device;
  return row;
}

static void
add_owners (LksTable *table, const LksMemoryPair *pair, const LksOwner *root)
{
  LKS_FOR_EACH_POINTER (LksOwner, owner, root->children)
    {
      LksRow *row = add_row (table, pair);

      row->status = lks_owner_get_status (owner);
      row->cells[OWNER].texts[0] =
          lks_strings_take (table->strings, lks_frame_format (lks_owner_get_frame (owner)));
      LKS_FOR_EACH_SIDE (side)
        {
          row->cells[BYTES].numbers[side] = lks_to_real (owner->bytes[side]);
          if (owner->n_blocks[side] > 0 || owner->bytes[side] == 0)
            row->cells[BLOCKS].numbers[side] = owner->n_blocks[side];
        }
    }
}

/* At each side's peak. A side that does not say who holds its peak has it in a row with no owner.
 */
LksTable *
lks_memory_table_new (const LksQueryReport *report)
{
  LksTable *table = lks_table_new_stored (fields, N_FIELDS);

  LKS_FOR_EACH_POINTER (LksMemoryPair, pair, report->memory->pairs)
    {
      LksRow *rest = NULL;

      add_owners (table, pair, pair->owners);
      LKS_FOR_EACH_SIDE (side)
        if (pair->sides[side] != NULL && pair->owners->bytes[side] == LKS_UNKNOWN)
          {
            rest = rest != NULL ? rest : add_row (table, pair);
            rest->cells[BYTES].numbers[side] = (double) pair->sides[side]->peak.allocated;
          }
    }
  table->empty_reason = _ ("No memory was recorded");
  return table;
}

/* The top of any tree of @pair. */
LksTable *
lks_owner_table_new (const LksMemoryPair *pair, const LksOwner *root)
{
  LksTable *table = lks_table_new_stored (fields, N_FIELDS);

  add_owners (table, pair, root);
  return table;
}
