/* Joins the fragments of a folder into one run.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "model/lks-fragment.h"

void lks_assemble (LksRun *run, GPtrArray *fragments, GStrv communication);
