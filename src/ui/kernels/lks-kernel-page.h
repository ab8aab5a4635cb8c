/* The Kernels page.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

#include "ui/lks-page.h"

#define LKS_TYPE_KERNEL_PAGE (lks_kernel_page_get_type ())
G_DECLARE_FINAL_TYPE (LksKernelPage, lks_kernel_page, LKS, KERNEL_PAGE, LksPage)
