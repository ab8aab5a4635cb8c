/* SPDX-License-Identifier: MIT */

#pragma once

#include "ui/lks-page.h"

#define LKS_TYPE_MEMORY_PAGE (lks_memory_page_get_type ())
G_DECLARE_FINAL_TYPE (LksMemoryPage, lks_memory_page, LKS, MEMORY_PAGE, LksPage)
