/* All that is used of libcapnp, which is C++.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _LksSchema LksSchema;

typedef enum
{
  LKS_CAPNP_VALUE,
  LKS_CAPNP_UNION,
  LKS_CAPNP_WORD
} LksCapnpItem;

/* Either function may be NULL. */
typedef struct
{
  void (*value) (const char *path,
                 const char *text,
                 gsize length,
                 LksCapnpItem item,
                 gpointer user_data);
  /* For each union arm that is set, and each list field that is not empty. */
  void (*count) (const char *field, gpointer user_data);
  gpointer user_data;
} LksCapnpVisitor;

/* Types of root, by index. Any further ones are the schema's other outermost structs. */
enum
{
  LKS_ROOT_UNKNOWN = -1,
  LKS_ROOT_HEADER,
  LKS_ROOT_BODY
};

typedef struct
{
  char *message;
  char *file; /* NULL if the schema is sound but lacks a root */
  guint line;
} LksSchemaError;

LksSchema *lks_schema_load (const char *path,
                            const char *const *import_folders,
                            const char *header,
                            const char *body,
                            LksSchemaError *error);
void lks_schema_free (LksSchema *self);
const char *lks_schema_get_root_name (LksSchema *self, int root);
int lks_schema_find_root (LksSchema *self, const char *message, gsize length);
char *lks_capnp_visit (LksSchema *schema,
                       int root,
                       const char *message,
                       gsize length,
                       const LksCapnpVisitor *visitor);

G_END_DECLS
