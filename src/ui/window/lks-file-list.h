/* A dialog with the files of both sides and what became of each, and the paths to exclude.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "document/lks-comparison.h"

#include <adwaita.h>

G_BEGIN_DECLS

#define LKS_TYPE_FILE_LIST (lks_file_list_get_type ())
G_DECLARE_FINAL_TYPE (LksFileList, lks_file_list, LKS, FILE_LIST, AdwWindow)

LksFileList *lks_file_list_new (GtkWindow *parent, LksComparison *comparison);

G_END_DECLS
