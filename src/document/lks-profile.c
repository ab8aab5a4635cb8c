/* SPDX-License-Identifier: MIT */

#include "document/lks-profile.h"

#include "formats/lks-load.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 80

struct _LksProfile
{
  GObject parent_instance;

  char *path;
  char *name;
  LksRules rules;
  GCancellable *cancellable;
  LksProgress *counter;
  guint progress_source;

  double progress;
  char *activity;
  LksRun *run;
  GError *error;
};

/* The worker holds no reference to the profile, so dropping the profile cancels the load. */
typedef struct
{
  GWeakRef profile;
  char *path;
  LksRules rules;
  LksProgress *counter;
} Job;

enum
{
  PROP_PATH = 1,
  PROP_NAME,
  PROP_STATE,
  PROP_PROGRESS,
  PROP_ACTIVITY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_ENUM_TYPE (LksProfileState,
                    lks_profile_state,
                    G_DEFINE_ENUM_VALUE (LKS_PROFILE_LOADING, "loading"),
                    G_DEFINE_ENUM_VALUE (LKS_PROFILE_READY, "ready"),
                    G_DEFINE_ENUM_VALUE (LKS_PROFILE_FAILED, "failed"))

G_DEFINE_FINAL_TYPE (LksProfile, lks_profile, G_TYPE_OBJECT)

static void
job_free (gpointer data)
{
  Job *job = data;

  g_weak_ref_clear (&job->profile);
  lks_progress_unref (job->counter);
  lks_rules_clear (&job->rules);
  g_free (job->path);
  g_free (job);
}

static void
load_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  LksRun *run = lks_load_by_rules (job->path, &job->rules, job->counter, cancellable, &error);

  if (run != NULL)
    g_task_return_pointer (task, run, (GDestroyNotify) lks_run_unref);
  else
    g_task_return_error (task, error);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autoptr (LksProfile) self = g_weak_ref_get (&job->profile);

  if (self == NULL)
    return;

  g_clear_handle_id (&self->progress_source, g_source_remove);
  self->run = g_task_propagate_pointer (G_TASK (result), &self->error);
  self->progress = 1;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROGRESS]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_STATE]);
}

static gboolean
on_progress_tick (gpointer data)
{
  LksProfile *self = data;
  guint64 done, total;
  g_autofree char *file = lks_progress_read (self->counter, &done, &total);
  g_autofree char *done_text = g_format_size (done);
  g_autofree char *total_text = g_format_size (total);

  if (file == NULL || total == 0)
    return G_SOURCE_CONTINUE;

  g_free (self->activity);
  /* Translators: two sizes and a file name. */
  self->activity = g_strdup_printf (_ ("%s of %s · %s"), done_text, total_text, file);
  self->progress = (double) done / (double) total;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ACTIVITY]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROGRESS]);
  return G_SOURCE_CONTINUE;
}

static void
start_loading (LksProfile *self)
{
  g_autofree char *absolute = g_canonicalize_filename (self->path, NULL);
  Job *job = g_new0 (Job, 1);
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_loaded, job);

  self->name = g_filename_display_basename (absolute);
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, on_progress_tick, self);

  g_weak_ref_init (&job->profile, self);
  job->path = g_strdup (self->path);
  lks_rules_copy (&job->rules, &self->rules);
  job->counter = lks_progress_ref (self->counter);
  g_task_set_source_tag (task, lks_profile_new);
  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, load_in_thread);
}

static void
lks_profile_dispose (GObject *object)
{
  LksProfile *self = LKS_PROFILE (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->progress_source, g_source_remove);

  G_OBJECT_CLASS (lks_profile_parent_class)->dispose (object);
}

static void
lks_profile_finalize (GObject *object)
{
  LksProfile *self = LKS_PROFILE (object);

  g_clear_pointer (&self->run, lks_run_unref);
  g_clear_error (&self->error);
  lks_progress_unref (self->counter);
  g_object_unref (self->cancellable);
  lks_rules_clear (&self->rules);
  g_free (self->activity);
  g_free (self->name);
  g_free (self->path);

  G_OBJECT_CLASS (lks_profile_parent_class)->finalize (object);
}

static void
lks_profile_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  LksProfile *self = LKS_PROFILE (object);

  switch (id)
    {
    case PROP_PATH:
      g_value_set_string (value, self->path);
      break;
    case PROP_NAME:
      g_value_set_string (value, self->name);
      break;
    case PROP_STATE:
      g_value_set_enum (value, lks_profile_get_state (self));
      break;
    case PROP_PROGRESS:
      g_value_set_double (value, self->progress);
      break;
    case PROP_ACTIVITY:
      g_value_set_string (value, self->activity);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
lks_profile_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_PATH)
    LKS_PROFILE (object)->path = g_value_dup_string (value);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
lks_profile_class_init (LksProfileClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags read_only = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->dispose = lks_profile_dispose;
  object_class->finalize = lks_profile_finalize;
  object_class->get_property = lks_profile_get_property;
  object_class->set_property = lks_profile_set_property;

  properties[PROP_PATH] = g_param_spec_string (
      "path", NULL, NULL, NULL, read_only | G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY);
  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, read_only);
  properties[PROP_STATE] = g_param_spec_enum ("state", NULL, NULL, LKS_TYPE_PROFILE_STATE,
                                              LKS_PROFILE_LOADING, read_only);
  properties[PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, 0, 1, 0, read_only);
  properties[PROP_ACTIVITY] = g_param_spec_string ("activity", NULL, NULL, NULL, read_only);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
lks_profile_init (LksProfile *self)
{
  self->cancellable = g_cancellable_new ();
  self->counter = lks_progress_new ();
}

/**
 * lks_profile_new:
 * @path: (type filename): a folder, or a single file
 *
 * Starts reading @path on worker threads. #LksProfile:state changes once, when that ends.
 */
LksProfile *
lks_profile_new (const char *path)
{
  return lks_profile_new_by_rules (path, &(LksRules){ 0 });
}

/* Reads only the files that @rules choose. */
LksProfile *
lks_profile_new_by_rules (const char *path, const LksRules *rules)
{
  LksProfile *self;

  g_return_val_if_fail (path != NULL, NULL);

  self = g_object_new (LKS_TYPE_PROFILE, "path", path, NULL);
  lks_rules_copy (&self->rules, rules);
  start_loading (self);
  return self;
}

const LksRules *
lks_profile_get_rules (LksProfile *self)
{
  return &self->rules;
}

const char *
lks_profile_get_path (LksProfile *self)
{
  return self->path;
}

const char *
lks_profile_get_name (LksProfile *self)
{
  return self->name;
}

LksProfileState
lks_profile_get_state (LksProfile *self)
{
  return self->run != NULL     ? LKS_PROFILE_READY
         : self->error != NULL ? LKS_PROFILE_FAILED
                               : LKS_PROFILE_LOADING;
}

double
lks_profile_get_progress (LksProfile *self)
{
  return self->progress;
}

/* How many bytes have been read, and of which file. NULL at first. */
const char *
lks_profile_get_activity (LksProfile *self)
{
  return self->activity;
}

LksRun *
lks_profile_get_run (LksProfile *self)
{
  return self->run;
}

const GError *
lks_profile_get_error (LksProfile *self)
{
  return self->error;
}
