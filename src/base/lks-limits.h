/* Past one of these a file is refused by name; docs/formats.md lists them.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

#define LKS_MIB ((gsize) 1024 * 1024)

#define LKS_LIMIT_NESTING 256
#define LKS_LIMIT_STRING (64 * LKS_MIB)
#define LKS_LIMIT_GZIP_RATIO 300
#define LKS_LIMIT_GZIP_GRACE (256 * LKS_MIB)
#define LKS_LIMIT_YAML_SIZE (64 * LKS_MIB)
#define LKS_LIMIT_TREE_NODES 1000000
#define LKS_LIMIT_GRAPH_SIZE (256 * LKS_MIB)
#define LKS_LIMIT_GRAPH_NODES 1000000
#define LKS_LIMIT_GRAPH_OPERANDS 10000000
#define LKS_LIMIT_XLA_OPTIONS 10000
#define LKS_LIMIT_FOLDER_DEPTH 32
#define LKS_LIMIT_FOLDER_ENTRIES 1000000
#define LKS_LIMIT_RANK 1048575
