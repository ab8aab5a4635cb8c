/* Precompiled with -Db_pch=true.
 *
 * SPDX-License-Identifier: MIT
 */

#include <gio/gio.h>
