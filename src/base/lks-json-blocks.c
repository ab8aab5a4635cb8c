/* Reads the items of a long array on several cores. The text is cut into blocks where an item seems
 * to begin. A block that then parses to its very end shows that the guess was right; any other goes
 * back to the reader that goes in order, with all that follows it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-json-private.h"

#include "base/lks-parallel.h"
#include "base/lks-text.h"

/* A block stays in a core's own cache. The cores wait for each other after each round. */
#define BLOCK_SIZE ((gsize) 384 * 1024)
#define BLOCKS_PER_ROUND 48

/* The input gives no less at a time. */
#define MIN_READ 4

typedef struct
{
  LksJson json; /* its window has the text, and then a closing bracket */
  gsize length;
  gint64 n_lines;
  gpointer result;
  gboolean is_sound;
} Block;

typedef struct
{
  LksJson *json;
  const char *const *first_keys;
  LksJsonBlockFunc read;
  gpointer user_data;

  GMutex lock;    /* of the input, and of these */
  GString *carry; /* what has been read past the last block */
  guint n_blocks;
  gboolean has_stopped;
  Block blocks[BLOCKS_PER_ROUND];
} Round;

/* Where the last item in @text seems to begin, or 0. */
static gsize
find_cut (const Round *self, const char *text, gsize length)
{
  for (const char *p = text + length - MIN (length, LKS_JSON_LOOKAHEAD);
       (p = memrchr (text, '{', p - text)) != NULL;)
    {
      const char *before = p;

      while (before > text && lks_json_is_space (before[-1]))
        before--;
      if (before > text && before[-1] == ',' && lks_json_opens_record (p, self->first_keys))
        return p - text;
    }
  return 0;
}

static Block *
take_block (Round *self)
{
  Block *block = &self->blocks[self->n_blocks];
  gsize length = self->carry->len;
  char *text;

  if (self->has_stopped || length > BLOCK_SIZE)
    return NULL;
  if (block->json.window == NULL)
    block->json = (LksJson){ .window = g_malloc (BLOCK_SIZE + 1 + LKS_SCAN_PADDING),
                             .unescaped = g_string_new (NULL) };
  text = memcpy (block->json.window, self->carry->str, length);
  for (gsize n = 1; n > 0 && length + MIN_READ <= BLOCK_SIZE; length += n)
    n = lks_input_read (self->json->input, text + length, BLOCK_SIZE - length);
  text[length] = '\0';

  block->length = find_cut (self, text, length);
  g_string_append_len (g_string_truncate (self->carry, 0), text + block->length,
                       (gssize) (length - block->length));
  self->has_stopped = block->length == 0;
  self->n_blocks += !self->has_stopped;
  return self->has_stopped ? NULL : block;
}

static void
read_block (Round *self, Block *block, guint worker)
{
  LksJson *json = &block->json;

  json->position = json->counted = json->window;
  json->window[block->length] = ']';
  json->end = memset (json->window + block->length + 1, 0, LKS_SCAN_PADDING);
  json->depth = self->json->depth;
  json->at_first = TRUE;
  lks_json_expect_repeats (json);
  block->n_lines = lks_text_count_lines ((LksSlice){ json->window, block->length });
  block->result = self->read (json, worker, self->user_data);
  block->is_sound = block->result != NULL && json->error == NULL && json->position == json->end;
}

static gpointer
work (guint index, guint worker, gpointer data)
{
  Round *self = data;
  Block *block;

  g_mutex_lock (&self->lock);
  block = take_block (self);
  g_mutex_unlock (&self->lock);
  if (block != NULL)
    read_block (self, block, worker);
  return NULL;
}

/* Makes the blocks from @first on, and the carry, the unread text of the reader. */
static void
give_back (Round *self, guint first)
{
  LksJson *json = self->json;

  for (guint i = self->n_blocks; i-- > first;)
    g_string_prepend_len (self->carry, self->blocks[i].json.window,
                          (gssize) self->blocks[i].length);
  json->capacity = MAX (json->capacity, self->carry->len);
  json->window = g_realloc (json->window, json->capacity + LKS_SCAN_PADDING);
  json->position = json->counted = memcpy (json->window, self->carry->str, self->carry->len);
  json->end = memset (json->window + self->carry->len, 0, LKS_SCAN_PADDING);
  json->record = NULL;
  json->at_first = TRUE;
}

/* Where lks_json_next_item() has just found an item, reads as many as it can in parallel. Call that
 * again afterwards. Items are objects that start with one of @first_keys. */
void
lks_json_read_blocks (LksJson *self,
                      const char *const *first_keys,
                      LksJsonBlockFunc read,
                      LksJsonMergeFunc merge,
                      gpointer user_data)
{
  g_autoptr (GString) carry = g_string_new_len (self->position, self->end - self->position);
  Round round = {
    .json = self, .first_keys = first_keys, .read = read, .user_data = user_data, .carry = carry
  };
  guint n_kept;

  lks_json_get_line (self);
  self->window_offset = lks_json_get_offset (self);
  g_mutex_init (&round.lock);
  do
    {
      n_kept = round.n_blocks = 0;
      lks_parallel_reduce (BLOCKS_PER_ROUND, work, NULL, &round, NULL);
      for (guint i = 0; i < round.n_blocks; i++)
        {
          const Block *block = &round.blocks[i];
          gboolean keeps = n_kept == i && block->is_sound;

          if (block->result != NULL)
            merge (block->result, keeps, user_data);
          n_kept += keeps;
          self->line += keeps ? block->n_lines : 0;
          self->window_offset += keeps ? block->length : 0;
        }
    }
  while (n_kept == BLOCKS_PER_ROUND);

  give_back (&round, n_kept);
  g_mutex_clear (&round.lock);
  for (const Block *block = round.blocks;
       block < round.blocks + BLOCKS_PER_ROUND && block->json.window != NULL; block++)
    {
      g_string_free (block->json.unescaped, TRUE);
      g_free (block->json.leads);
      g_free (block->json.error);
      g_free (block->json.window);
    }
}
