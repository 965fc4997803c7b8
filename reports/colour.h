/* Colour for the words that give a verdict. It is off until it is asked for. */
#pragma once

#include <glib.h>

void fl_colour_enable(void);

/* "good", "bad", "unsure" or "idle" for a verdict, a change's mark or a matrix's cell; else NULL.
 */
const char *fl_colour_tone(const char *word);

/* Appends the word, in the colour of its tone if it has one. */
void fl_colour_append(GString *out, const char *word);
