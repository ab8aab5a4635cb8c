/* SPDX-License-Identifier: MIT */

#include "model/lks-kernel.h"

/* In lower case. A bare "reduce" or "gather" would match compute kernels too. */
static const char *const communication_fragments[] = {
  "nccl",
  "rcclgenerickernel",
  "msccl",
  "cross_device_reduce_",
  "quickreduce",
  "multimem_all_reduce",
  "one_shot_all_reduce",
  "two_shot_all_reduce",
  "oneshotallreduce",
  "twoshotallreduce",
  "deep_ep::",
};

/* ROCm files some copies as kernels. */
static const char *const copy_prefixes[] = { "MEMORY_COPY_", "__amd_rocclr_copyBuffer",
                                             "__amd_rocclr_fillBuffer" };

LksKernelType
lks_kernel_type_blank (const char *interned_name, LksWork work)
{
  return (LksKernelType){ interned_name, NULL, NULL, { -1, -1, -1 }, { -1, -1, -1 }, -1, -1, work };
}

LksWork
lks_work_from_kernel_name (const char *name)
{
  g_autofree char *lowered = g_ascii_strdown (name, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (communication_fragments); i++)
    if (strstr (lowered, communication_fragments[i]) != NULL)
      return LKS_WORK_COMMUNICATION;
  for (gsize i = 0; i < G_N_ELEMENTS (copy_prefixes); i++)
    if (g_str_has_prefix (name, copy_prefixes[i]))
      return LKS_WORK_COPY;
  return LKS_WORK_COMPUTE;
}
