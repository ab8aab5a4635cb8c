/* Precompiled with -Db_pch=true.
 *
 * SPDX-License-Identifier: MIT
 */

#include <adwaita.h>
