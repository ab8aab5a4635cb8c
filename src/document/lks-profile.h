/* One side of a comparison: a folder or file, and what has been read from it so far.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-run.h"

G_BEGIN_DECLS

typedef enum
{
  LKS_PROFILE_LOADING,
  LKS_PROFILE_READY,
  LKS_PROFILE_FAILED,
} LksProfileState;

#define LKS_TYPE_PROFILE_STATE (lks_profile_state_get_type ())
GType lks_profile_state_get_type (void);

#define LKS_TYPE_PROFILE (lks_profile_get_type ())
G_DECLARE_FINAL_TYPE (LksProfile, lks_profile, LKS, PROFILE, GObject)

LksProfile *lks_profile_new (const char *path);
LksProfile *lks_profile_new_by_rules (const char *path, const LksRules *rules);
const LksRules *lks_profile_get_rules (LksProfile *self);

const char *lks_profile_get_path (LksProfile *self);
const char *lks_profile_get_name (LksProfile *self);
LksProfileState lks_profile_get_state (LksProfile *self);
double lks_profile_get_progress (LksProfile *self);
const char *lks_profile_get_activity (LksProfile *self);
LksRun *lks_profile_get_run (LksProfile *self);
const GError *lks_profile_get_error (LksProfile *self);

G_END_DECLS
