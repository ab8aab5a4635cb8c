/* SPDX-License-Identifier: MIT */

#include "base/lks-json.h"
#include "base/lks-number.h"
#include "base/lks-scan.h"
#include "support/lks-test.h"

static const char *
read_file (const char *path)
{
  g_autoptr (LksInput) input = lks_input_open (path, NULL, NULL, NULL);
  g_autoptr (LksJson) json = lks_json_new (input);
  g_autoptr (LksTree) tree = lks_json_read_tree (json);

  lks_json_expect_end (json);
  if (lks_input_get_error (input) != NULL)
    return lks_test_keep (g_strdup (lks_input_get_error (input)->message));
  if (lks_json_get_error (json) != NULL)
    return lks_test_keep (
        g_strdup_printf ("%d: %s", (int) lks_json_get_line (json), lks_json_get_error (json)));
  return lks_test_keep (lks_tree_to_text (tree));
}

static const char *
read_text (const char *text)
{
  return read_file (lks_test_write ("test.json", text));
}

static void
append_gzipped (GByteArray *bytes, const char *text)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 6);
  guint8 buffer[256];
  gsize n_read, n_written;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (compressor), text, strlen (text), buffer,
                                        sizeof buffer, G_CONVERTER_INPUT_AT_END, &n_read,
                                        &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);

  g_byte_array_append (bytes, buffer, n_written);
}

static void
test_tolerance (void)
{
  g_assert_cmpstr (read_text ("{'a': , 'b': NaN, 'c': [-Infinity, 1,], 'd' : 'x\ty'}"), ==,
                   "{a: null, b: NaN, c: [-Infinity, 1], d: x\ty}");
  g_assert_cmpstr (read_text ("['C:\\Users\\x', '\\u00e9\\ud83d\\ude00\\ud800', 'a\xff']"), ==,
                   "[C:\\Users\\x, é😀�, a�]");
  g_assert_cmpstr (read_text ("\xef\xbb\xbf[1]\r\n"), ==, "[1]");
}

static void
test_errors (void)
{
  g_autofree char *deep = g_strnfill (100000, '[');

  g_assert_cmpstr (read_text ("{\n'a': 1\n'b': 2}"), ==, "3: Expected “,” or “}” (byte 9)");
  g_assert_cmpstr (read_text ("{'a': [1,\n'tw"), ==, "2: The file is cut short (byte 13)");
  g_assert_cmpstr (read_text ("[1] [2]"), ==,
                   "1: More text follows the end of the document (byte 4)");
  g_assert_cmpstr (read_text (deep), ==, "1: Over the limit on nesting (256 levels) (byte 256)");
}

/* Every token in turn lies across the end of what has been read. */
static void
test_window_edges (void)
{
  static const char document[] = "{'k\\u00e9y' : 'va\\'lue', 'n': -12.5e3, 't': true}";

  for (gsize offset = 0; offset < sizeof document; offset++)
    for (gsize edge = 65536; edge <= 3 * (gsize) 65536; edge += 65536)
      {
        g_autofree char *padding = g_strnfill (edge - offset, '\n');
        g_autofree char *text = g_strconcat (padding, document, NULL);

        g_assert_cmpstr (read_text (text), ==, "{kéy: va\"lue, n: -12.5e3, t: true}");
      }
}

static void
test_gzip (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  append_gzipped (bytes, "[1, ");
  append_gzipped (bytes, "2]");
  g_assert_cmpstr (read_file (lks_test_write_bytes ("members", bytes->data, bytes->len)), ==,
                   "[1, 2]");
  g_assert_cmpstr (read_file (lks_test_write_bytes ("cut", bytes->data, bytes->len - 3)), ==,
                   "The gzip data is cut short");

  bytes->data[bytes->len - 6] ^= 1;
  g_assert_cmpstr (read_file (lks_test_write_bytes ("corrupt", bytes->data, bytes->len)), ==,
                   "The gzip data is corrupt");
}

static void
test_utf16 (void)
{
  g_autofree char *padding = g_strnfill (100001, ' ');
  g_autofree char *text = g_strconcat ("[\"é\",", padding, "\"😀\"]", NULL);
  static const char *const encodings[] = { "UTF-16", "UTF-16LE", "UTF-16BE" };

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize length;
      g_autofree char *wide = g_convert (text, -1, encodings[i], "UTF-8", NULL, &length, NULL);

      g_assert_cmpstr (read_file (lks_test_write_bytes ("wide", wide, length)), ==, "[é, 😀]");
    }
}

/* On events with a few bytes damaged, wherever the blocks of 64 happen to fall. */
static void
test_scans_agree (void)
{
  static const char event[] =
      "\"a}\": [[1, -2.5e3], []], \"name\": \"long enough to cross into another block {[ é\", \"args\": {\"b\":{}, \"c\": \"\"}\n }, {";
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  guint n_found = 0;

  for (int round = 0; round < 20000; round++)
    {
      char text[64 + sizeof event + LKS_SCAN_PADDING] = { 0 };
      int indent = g_rand_int_range (random, 0, 64);

      memcpy (text + indent, event, sizeof event);
      memset (text, ' ', indent);
      for (int i = 0; i < round % 3; i++)
        text[indent + g_rand_int_range (random, 0, sizeof event - 1)] =
            (char) (g_rand_boolean (random)
                        ? g_rand_int (random)
                        : (guint32) "\"{}[]\\"[g_rand_int_range (random, 0, 6)]);
      g_assert_true (lks_scan_to_close (text) == lks_scan_to_close_portably (text));
      g_assert_true (round % 3 > 0 || strcmp (lks_scan_to_close (text), "}, {") == 0);
      n_found += lks_scan_to_close (text) != NULL;
    }
  g_assert_cmpuint (n_found, >, 8000);
}

/* The short cut for plain numbers gives what the general parser does. */
static void
test_numbers_agree (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (9);
  g_autoptr (LksJson) json = lks_json_new (NULL);

  for (int round = 0; round < 20000; round++)
    {
      char text[32] = { 0 };
      int length = g_rand_int_range (random, 1, 23), decimals = g_rand_int_range (random, 0, 5);

      for (int i = 0; i < length; i++)
        text[i] = (char) g_rand_int_range (random, '0', '9' + 1);
      if (length > 1 && round % 2 == 0)
        text[length - 1 - g_rand_int_range (random, 0, 5) % (length - 1)] = '.';
      text[length] = ',';
      lks_json_start_over (json, lks_slice (text));
      g_assert_cmpint (lks_json_read_fixed (json, decimals), ==,
                       lks_parse_fixed ((LksSlice){ text, length }, decimals));
      g_assert_true (lks_json_peek (json) == ',');
    }
}

int
main (int argc, char **argv)
{
  lks_test_init (&argc, &argv);
  g_test_add_func ("/json/tolerance", test_tolerance);
  g_test_add_func ("/json/errors", test_errors);
  g_test_add_func ("/json/window-edges", test_window_edges);
  g_test_add_func ("/input/gzip", test_gzip);
  g_test_add_func ("/input/utf16", test_utf16);
  g_test_add_func ("/json/scans-agree", test_scans_agree);
  g_test_add_func ("/json/numbers-agree", test_numbers_agree);
  return g_test_run ();
}
