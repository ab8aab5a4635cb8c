/* What kernels are added up by.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

typedef enum
{
  LKS_GROUP_BY_NAME,
  LKS_GROUP_BY_OPERATOR,
  LKS_GROUP_BY_SHAPES,
  LKS_GROUP_BY_CLASS,
  LKS_GROUP_BY_MODULE,
} LksGrouping;
