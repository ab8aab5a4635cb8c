/* SPDX-License-Identifier: MIT */

#include "analysis/lks-setting-rules.h"

#define SECRET_WORD                                                                                \
  "(?:secret|passw(?:or)?d|passphrase|token|(?:api|access|private|secret|license)[_-]?key|credentials?|authorization)"

typedef enum
{
  VOLATILE_KEY,
  SECRET_KEY,
  SECRET_TEXT,
  N_RULES,
} Rule;

/* Keys are matched in snake case. What a text's rule has before \K stays readable. */
static const char *const patterns[N_RULES] = {
  "(^|_)(timestamp|date|p?pid|uuid|cntvct|monotonic|(start|end|begin|base|collection|created?)_time)(_|$)"
  "|^(time|up_?time|trace_(name|id)|(start|end)_info|cur_[sm]clk|slurm_job_?id|torchelastic_run_id)$"
  "|^(tid|thread_id|cycle_to_time|result_dir|storage_limit)$|_bdfid$"
  "|^(train|eval|test|predict)_(runtime|(samples|steps|tokens)_per_second)$",

  SECRET_WORD "$|(^|_)(secret|password|credentials?)_|(^|_)(pass|auth)$",

  SECRET_WORD "[\"']?(?:[=:] *|, +)[\"']?\\K[^\\s\"',\\]]+"
              "|--[\\w-]*" SECRET_WORD " +\\K[^\\s\"']+"
              "|://[^/\\s:@]+:\\K[^/\\s@]+(?=@)|\\bBearer +\\K[^\\s\"']+"
              "|\\b(?:hf_|sk-|gh[pousr]_|github_pat_|glpat-|xox[bp]-|AKIA)[\\w-]{16,}"
              "|-----BEGIN [A-Z ]*PRIVATE KEY-----\\K[\\s\\S]+",
};

static GRegex *
get_rule (Rule rule)
{
  static GRegex *rules[N_RULES];

  if (g_once_init_enter (&rules[rule]))
    g_once_init_leave (&rules[rule],
                       g_regex_new (patterns[rule], G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL));
  return rules[rule];
}

static gboolean
match_key (Rule rule, const char *key)
{
  g_autoptr (GString) snake = g_string_new (NULL);

  for (const char *p = key; *p != '\0'; p++)
    {
      if (p > key && g_ascii_isupper (*p) && g_ascii_islower (p[-1]))
        g_string_append_c (snake, '_');
      g_string_append_c (snake, g_ascii_isalnum (*p) ? *p : '_');
    }
  return g_regex_match (get_rule (rule), snake->str, 0, NULL);
}

gboolean
lks_setting_is_volatile (const char *key)
{
  return match_key (VOLATILE_KEY, key);
}

gboolean
lks_setting_is_secret (const char *key)
{
  return match_key (SECRET_KEY, key);
}

/* Hides secrets within a harmless setting, such as a token on a command line. */
char *
lks_setting_mask (const char *text)
{
  char *masked =
      g_regex_replace_literal (get_rule (SECRET_TEXT), text, -1, 0, LKS_SECRET_MASK, 0, NULL);

  return masked != NULL ? masked : g_strdup (LKS_SECRET_MASK);
}
