/* Reads the items of a long array on several cores. The text is cut into blocks where an item seems
 * to begin. A block that then parses to its very end shows that the guess was right; any other goes
 * back to the reader that goes in order, with all that follows it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "base/lks-json-private.h"

#include "base/lks-parallel.h"
#include "base/lks-text.h"

/* A block stays in a core's own cache. */
#define BLOCK_SIZE ((gsize) 256 * 1024)

/* So many blocks may wait for an earlier one. */
#define MAX_PENDING 64

/* The input gives no less at a time. */
#define MIN_READ 4

typedef struct
{
  LksJson json; /* its window has the text, and then a closing bracket */
  gsize length;
  gint64 n_lines;
  gpointer result;
  gboolean is_read;
  gboolean is_sound;
} Block;

typedef struct
{
  LksJson *json;
  const char *const *first_keys;
  LksJsonBlockFunc read;
  LksJsonMergeFunc merge;
  gpointer user_data;

  GMutex lock;    /* of the input, and of these */
  GString *carry; /* what has been read past the last block */
  gboolean has_stopped;
  GQueue pending; /* in the order of the file */
  GQueue spare;
} Reading;

/* Where the last item in @text seems to begin, or 0. */
static gsize
find_cut (const Reading *self, const char *text, gsize length)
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
block_new (void)
{
  Block *block = g_new0 (Block, 1);

  block->json.window = g_malloc (BLOCK_SIZE + 1 + LKS_SCAN_PADDING);
  block->json.unescaped = g_string_new (NULL);
  lks_json_expect_repeats (&block->json);
  return block;
}

static void
block_free (gpointer data)
{
  Block *block = data;

  g_string_free (block->json.unescaped, TRUE);
  g_free (block->json.leads);
  g_free (block->json.error);
  g_free (block->json.window);
  g_free (block);
}

static Block *
take_block (Reading *self)
{
  gsize length = self->carry->len;
  Block *block;
  char *text;

  self->has_stopped |= length > BLOCK_SIZE;
  if (self->has_stopped || self->pending.length >= MAX_PENDING)
    return NULL;
  block = self->spare.length > 0 ? g_queue_pop_tail (&self->spare) : block_new ();
  block->is_read = FALSE;
  text = memcpy (block->json.window, self->carry->str, length);
  for (gsize n = 1; n > 0 && length + MIN_READ <= BLOCK_SIZE; length += n)
    n = lks_input_read (self->json->input, text + length, BLOCK_SIZE - length);
  text[length] = '\0';

  block->length = find_cut (self, text, length);
  g_string_append_len (g_string_truncate (self->carry, 0), text + block->length,
                       (gssize) (length - block->length));
  self->has_stopped = block->length == 0;
  g_queue_push_tail (self->has_stopped ? &self->spare : &self->pending, block);
  return self->has_stopped ? NULL : block;
}

static void
read_block (Reading *self, Block *block, guint worker)
{
  LksJson *json = &block->json;

  json->position = json->counted = json->window;
  json->window[block->length] = ']';
  json->end = memset (json->window + block->length + 1, 0, LKS_SCAN_PADDING);
  json->depth = self->json->depth;
  json->at_first = TRUE;
  block->n_lines = lks_text_count_lines ((LksSlice){ json->window, block->length });
  block->result = self->read (json, worker, self->user_data);
  block->is_sound = block->result != NULL && json->error == NULL && json->position == json->end;
}

static void
hand_in (Reading *self, Block *block)
{
  block->is_read = TRUE;
  self->has_stopped |= !block->is_sound;
  while ((block = g_queue_peek_head (&self->pending)) != NULL && block->is_read && block->is_sound)
    {
      self->merge (block->result, TRUE, self->user_data);
      self->json->line += block->n_lines;
      self->json->window_offset += block->length;
      g_queue_push_tail (&self->spare, g_queue_pop_head (&self->pending));
    }
}

static void
work (guint worker, gpointer data)
{
  Reading *self = data;

  g_mutex_lock (&self->lock);
  for (Block *block; (block = take_block (self)) != NULL; hand_in (self, block))
    {
      g_mutex_unlock (&self->lock);
      read_block (self, block, worker);
      g_mutex_lock (&self->lock);
    }
  g_mutex_unlock (&self->lock);
}

/* Makes the blocks that are pending, and the carry, the unread text of the reader. */
static void
give_back (Reading *self)
{
  LksJson *json = self->json;

  for (Block *block; (block = g_queue_pop_tail (&self->pending)) != NULL; block_free (block))
    {
      g_string_prepend_len (self->carry, block->json.window, (gssize) block->length);
      if (block->result != NULL)
        self->merge (block->result, FALSE, self->user_data);
    }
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
  Reading reading = { .json = self,
                      .first_keys = first_keys,
                      .read = read,
                      .merge = merge,
                      .user_data = user_data,
                      .carry = carry };

  lks_json_get_line (self);
  self->window_offset = lks_json_get_offset (self);
  g_mutex_init (&reading.lock);
  lks_parallel_for (LKS_MAX_WORKERS, work, &reading, NULL);
  give_back (&reading);
  g_queue_clear_full (&reading.spare, block_free);
  g_mutex_clear (&reading.lock);
}
