/* What the rows of a table of kernels are called, where their short names do not do.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/kernels/lks-kernel-diff.h"

GHashTable *lks_label_kernels (const LksKernelDiff *kernels, guint n_first);
