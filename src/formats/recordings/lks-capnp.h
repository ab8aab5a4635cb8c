/* All that is used of libcapnp, which is C++. It is a module, since loading C++ would make every
 * start of the command line take twice as long.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define LKS_CAPNP_MODULE "lockstep-capnp.so"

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

typedef struct
{
  LksSchema *(*load_schema) (const char *path,
                             const char *const *import_folders,
                             const char *header,
                             const char *body,
                             LksSchemaError *error);
  void (*free_schema) (LksSchema *schema);
  const char *(*get_root_name) (LksSchema *schema, int root);
  int (*find_root) (LksSchema *schema, const char *message, gsize length);

  /* Returns NULL, or why the message is not of that type. */
  char *(*visit) (LksSchema *schema,
                  int root,
                  const char *message,
                  gsize length,
                  const LksCapnpVisitor *visitor);
} LksCapnp;

extern const LksCapnp lks_capnp;

G_END_DECLS
