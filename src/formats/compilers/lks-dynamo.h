/* Dynamo's messages, which read the same in debug.log and in the log of TORCH_TRACE.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "formats/compilers/lks-dump-text.h"

#define LKS_DYNAMO_FAMILY "Dynamo"
#define LKS_DYNAMO_STAGE "dynamo_output_graph"

/* @source is taken where the message names no line; it may be NULL. */
void lks_dynamo_add_break (LksCompileLog *log, LksSlice message, const char *source);
void lks_dynamo_add_recompilation (LksCompileLog *log, LksSlice guards, const char *source);
