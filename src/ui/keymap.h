/* The key table, with the user's own bindings laid over it. */
#ifndef PROWL_UI_KEYMAP_H
#define PROWL_UI_KEYMAP_H

#include "ui/actions.h"
#include "ui/term/key.h"
#include "user/settings.h"

enum { MOST_KEYS = 14 };

typedef struct {
    Key keys[ACTION_COUNT][MOST_KEYS + 1]; /* each row ends with 0 */
} Keymap;

/* Names a mistake with its line; the keymap can be used all the same. */
bool keymap_init(Keymap *keymap, const Settings *settings, Error *err);

/* ACT_NONE if the key means nothing in these scopes. */
Action keymap_find(const Keymap *keymap, Scopes scopes, Key key);

/* Which of the action's keys this is, from 0; -1 if none. */
int keymap_position(const Keymap *keymap, Action action, Key key);

/* Appends the names of the action's first `most` keys. */
void keymap_spell(const Keymap *keymap, Action action, int most, Text *out);

#endif
