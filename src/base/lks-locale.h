/* Sets up the locale and translations; the first thing each program does.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

void lks_locale_init (void);
