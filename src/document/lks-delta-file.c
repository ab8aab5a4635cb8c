/* SPDX-License-Identifier: MIT */

#include "document/lks-delta-file.h"

#include "compare/config/lks-delta.h"
#include "formats/config/lks-yaml.h"

LksTree *
lks_delta_file_apply (const char *path, const LksTree *base, GError **error)
{
  g_autoptr (LksTree) delta = lks_yaml_read_file (path, error);
  LksTree *result = delta != NULL ? lks_delta_apply (delta, base, error) : NULL;

  if (result == NULL)
    g_prefix_error (error, "%s: ", path);
  return result;
}
