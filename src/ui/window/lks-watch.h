/* Notices that a side has changed on disk, and then emits ::changed, once.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Folders nearest the top come first. The system allows each user only so many monitors. */
#define LKS_WATCH_MAX_FOLDERS 128

#define LKS_TYPE_WATCH (lks_watch_get_type ())
G_DECLARE_FINAL_TYPE (LksWatch, lks_watch, LKS, WATCH, GObject)

LksWatch *lks_watch_new (const char *path);
guint lks_watch_count_monitors (LksWatch *self);
gboolean lks_watch_get_changed (LksWatch *self);
void lks_watch_dismiss (LksWatch *self);

G_END_DECLS
