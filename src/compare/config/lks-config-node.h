/* One row of the tree that compares two configurations. It borrows from both runs.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "compare/lks-status.h"
#include "model/lks-config.h"

typedef enum
{
  LKS_CONFIG_BRANCH, /* only groups other rows */
  LKS_CONFIG_PANEL,
  LKS_CONFIG_TABLE,
  LKS_CONFIG_METRIC,
  LKS_CONFIG_FIELD,
  LKS_CONFIG_DESCRIPTION,
  LKS_CONFIG_ATTRIBUTE,
  LKS_CONFIG_SETTING,
  LKS_CONFIG_GROUP,  /* one change that stands for those below it */
  LKS_CONFIG_KERNEL, /* these two have a measure */
  LKS_CONFIG_VALUE,
} LksConfigKind;

typedef enum
{
  LKS_NUANCE_NONE,
  LKS_NUANCE_SPACING, /* changed, but not in meaning */
  LKS_NUANCE_RENAMED,
  LKS_NUANCE_RELOCATED, /* to another table */
  LKS_NUANCE_REORDERED,
  LKS_NUANCE_RENUMBERED, /* only because rows above it came or went */
  LKS_NUANCE_VOLATILE,   /* differs on every run */
} LksNuance;

typedef struct _LksConfigNode LksConfigNode;
typedef struct _LksConfigMeasure LksConfigMeasure;

struct _LksConfigNode
{
  LksConfigKind kind;
  LksStatus status; /* of the row itself, not of what is below it */
  LksNuance nuance;
  gboolean is_change; /* false inside something that was added or removed as a whole */
  char *key;          /* its part of the path; NULL for a branch that is not part of it */
  char *title;
  char *texts[LKS_N_SIDES];
  const LksTree *values[LKS_N_SIDES];
  const char *files[LKS_N_SIDES];
  const char *description;
  LksConfigMeasure *measure; /* or NULL */
  double weight;             /* for sorting by change, from 0 to 1 */
  gboolean is_repeated;      /* one of the root's repeats has a copy of it */

  LksConfigNode *parent;
  GPtrArray *children;
  GPtrArray *repeats; /* of the root: a group for each change that was made in many places */
  guint counts[LKS_N_STATUSES]; /* of the changes at and below it */
};

LksConfigNode *
lks_config_node_new (LksConfigNode *parent, LksConfigKind kind, const char *key, const char *title);
void lks_config_node_free (LksConfigNode *self);
void lks_config_node_finish (LksConfigNode *root, gboolean is_one_sided);
guint lks_config_node_count_changes (const LksConfigNode *self);
GPtrArray *lks_config_node_list_changes (const LksConfigNode *self);
GStrv lks_config_node_get_path (const LksConfigNode *self);
char *lks_config_node_format_place (const LksConfigNode *self);

const char *lks_config_kind_to_string (LksConfigKind kind);
const char *lks_nuance_to_string (LksNuance nuance);
const char *lks_nuance_get_label (LksNuance nuance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LksConfigNode, lks_config_node_free)
