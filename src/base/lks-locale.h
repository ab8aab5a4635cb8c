/* Sets up the locale and translations; the first thing each program does.
 *
 * SPDX-License-Identifier: MIT
 */

#pragma once

void lks_locale_init (void);

/* From here on, words are the same for everyone, as output for programs must be. */
void lks_locale_reset (void);
