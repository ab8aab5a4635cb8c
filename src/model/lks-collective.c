/* SPDX-License-Identifier: MIT */

#include "model/lks-collective.h"

#include "base/lks-number.h"
#include "base/lks-text.h"

static const char *const kind_names[LKS_N_KINDS] = {
  "other",  "all-reduce", "all-gather", "reduce-scatter", "all-to-all", "broadcast",    "reduce",
  "gather", "scatter",    "barrier",    "send",           "receive",    "send-receive",
};

/* The first fragment found decides, so compounds come before their parts. */
static const struct
{
  const char *fragment;
  LksKind kind;
} kind_fragments[] = {
  { "reducescatter", LKS_KIND_REDUCE_SCATTER },
  { "allreduce", LKS_KIND_ALL_REDUCE },
  { "crossdevicereduce", LKS_KIND_ALL_REDUCE },
  { "psumscatter", LKS_KIND_REDUCE_SCATTER },
  { "psum", LKS_KIND_ALL_REDUCE },
  { "quickreduce", LKS_KIND_ALL_REDUCE },
  { "allgather", LKS_KIND_ALL_GATHER },
  { "alltoall", LKS_KIND_ALL_TO_ALL },
  { "all2all", LKS_KIND_ALL_TO_ALL },
  { "moea2a", LKS_KIND_ALL_TO_ALL },
  { "broadcast", LKS_KIND_BROADCAST },
  { "barrier", LKS_KIND_BARRIER },
  { "ppsend", LKS_KIND_SEND },
  { "pprecv", LKS_KIND_RECEIVE },
  { "deepep", LKS_KIND_ALL_TO_ALL },
  { "dpskep", LKS_KIND_ALL_TO_ALL },
  { "sendrecv", LKS_KIND_SEND_RECEIVE },
  { "send", LKS_KIND_SEND },
  { "recv", LKS_KIND_RECEIVE },
  { "receive", LKS_KIND_RECEIVE },
  { "reduce", LKS_KIND_REDUCE },
  { "gather", LKS_KIND_GATHER },
  { "scatter", LKS_KIND_SCATTER },
};

static const char *const transport_names[LKS_N_TRANSPORTS] = { "RDMA", "SDMA",  "HCCS", "PCIE",
                                                               "SIO",  "LOCAL", "UB" };

static const struct
{
  const char *name;
  int size;
  const char *spellings[5];
} data_types[] = {
  { "float32", 4, { "float", "fp32" } },
  { "bfloat16", 2, { "c10::bfloat16", "bfp16", "bf16" } },
  { "float16", 2, { "half", "c10::half", "fp16" } },
  { "float64", 8, { "double", "fp64" } },
  { "int64", 8, { "long", "long int", "long long" } },
  { "int32", 4, { "int" } },
  { "int16", 2, { "short", "short int" } },
  { "int8", 1, { "char", "signed char" } },
  { "uint8", 1, { "byte", "unsigned char" } },
  { "uint16", 2, { "short unsigned int" } },
  { "uint32", 4, { "unsigned int" } },
  { "uint64", 8, { "long unsigned int" } },
  { "bool", 1, { NULL } },
  { "float8", 1, { "hif8", "fp8e4m3", "fp8e5m2" } },
  { "complex64", 8, { "complexfloat", "c10::complex<float>" } },
  { "complex128", 16, { "complexdouble", "c10::complex<double>" } },
};

LksCollective
lks_collective_blank (void)
{
  return (LksCollective){
    .name = "",
    .start = LKS_UNKNOWN,
    .elapse = LKS_UNKNOWN,
    .wait = LKS_UNKNOWN,
    .transit = LKS_UNKNOWN,
    .synchronization = LKS_UNKNOWN,
    .size = LKS_UNKNOWN,
    .issued = LKS_UNKNOWN,
    .sequence = LKS_UNKNOWN,
    .meeting = LKS_NONE,
    .peer = -1,
  };
}

/* By step, group and issue. */
int
lks_collective_compare (gconstpointer a, gconstpointer b)
{
  const LksCollective *x = a, *y = b;

  if (x->step != y->step)
    return LKS_COMPARE (x->step, y->step);
  if (x->group != y->group)
    return LKS_COMPARE (x->group, y->group);
  return x->issued != y->issued ? LKS_COMPARE (x->issued, y->issued)
                                : LKS_COMPARE (x->start, y->start);
}

gint64
lks_collective_get_end (const LksCollective *self)
{
  return self->start == LKS_UNKNOWN ? LKS_UNKNOWN : lks_add_known (self->start, self->elapse);
}

gint64
lks_collective_get_idle (const LksCollective *self)
{
  if (self->elapse == LKS_UNKNOWN || self->wait == LKS_UNKNOWN || self->transit == LKS_UNKNOWN)
    return LKS_UNKNOWN;
  return self->elapse - self->wait - self->transit;
}

/* Whether no member can finish before the last has arrived. */
gboolean
lks_collective_synchronizes (const LksCollective *self)
{
  return self->kind == LKS_KIND_ALL_REDUCE || self->kind == LKS_KIND_ALL_GATHER ||
         self->kind == LKS_KIND_REDUCE_SCATTER || self->kind == LKS_KIND_BARRIER ||
         (self->kind == LKS_KIND_ALL_TO_ALL && !(self->flags & LKS_COLLECTIVE_UNEVEN));
}

gboolean
lks_collective_matches (const LksCollective *self, const char *search)
{
  return lks_text_matches (self->name, search) || lks_text_matches (kind_names[self->kind], search);
}

/* Takes any spelling: "hcom_allReduce__1", "nccl:all_reduce", "_allgather_base". */
LksKind
lks_kind_from_name (const char *name)
{
  char letters[128];
  gsize length = 0;

  for (; *name != '\0' && length + 1 < sizeof letters; name++)
    if (g_ascii_isalnum (*name))
      letters[length++] = g_ascii_tolower (*name);
  letters[length] = '\0';

  for (gsize i = 0; i < G_N_ELEMENTS (kind_fragments); i++)
    if (strstr (letters, kind_fragments[i].fragment) != NULL)
      return kind_fragments[i].kind;
  return LKS_KIND_OTHER;
}

const char *
lks_kind_to_string (LksKind kind)
{
  return kind_names[kind];
}

gboolean
lks_kind_is_point_to_point (LksKind kind)
{
  return kind == LKS_KIND_SEND || kind == LKS_KIND_RECEIVE || kind == LKS_KIND_SEND_RECEIVE;
}

/* Returns LKS_N_TRANSPORTS for any other name. */
LksTransport
lks_transport_from_name (LksSlice name)
{
  LksTransport transport = 0;

  if (name.length == strlen ("ROCE") && g_ascii_strncasecmp (name.data, "ROCE", name.length) == 0)
    return LKS_TRANSPORT_RDMA;
  while (transport < LKS_N_TRANSPORTS &&
         (name.length == 0 || (name.data[0] | 0x20) != (transport_names[transport][0] | 0x20) ||
          name.length != strlen (transport_names[transport]) ||
          g_ascii_strncasecmp (name.data, transport_names[transport], name.length) != 0))
    transport++;
  return transport;
}

const char *
lks_transport_to_string (LksTransport transport)
{
  return transport < LKS_N_TRANSPORTS ? transport_names[transport] : NULL;
}

static int
find_data_type (const char *spelling)
{
  if (spelling == NULL)
    return -1;
  if (strcasestr (spelling, "float8") != NULL)
    spelling = "float8";

  for (int i = 0; i < (int) G_N_ELEMENTS (data_types); i++)
    {
      if (g_ascii_strcasecmp (spelling, data_types[i].name) == 0)
        return i;
      for (const char *const *other = data_types[i].spellings; *other != NULL; other++)
        if (g_ascii_strcasecmp (spelling, *other) == 0)
          return i;
    }
  return -1;
}

/* Either may be unknown, and the size is then unknown too. */
void
lks_collective_set_message (LksCollective *self, const char *data_type, gint64 n_elements)
{
  int index = find_data_type (data_type);

  self->data_type = index >= 0 ? data_types[index].name : NULL;
  if (index < 0 || n_elements < 0 ||
      __builtin_mul_overflow (n_elements, data_types[index].size, &self->size))
    self->size = LKS_UNKNOWN;
}

/* How long the whole message took to move, where that is what transit means; otherwise NAN. */
double
lks_collective_get_moving_time (const LksCollective *self)
{
  return (self->flags & LKS_COLLECTIVE_SPINS) && lks_collective_synchronizes (self)
             ? lks_to_real (self->transit)
             : NAN;
}

/* One static name for each type, whichever tool spelt it; NULL for an unknown type. */
const char *
lks_data_type_normalize (const char *spelling)
{
  int index = find_data_type (spelling);

  return index >= 0 ? data_types[index].name : NULL;
}
