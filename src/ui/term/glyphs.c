#include "ui/term/glyphs.h"

#include <wchar.h>

#include "util/memory.h"

static const struct {
    char ascii;
    const wchar_t *characters;
} stand_ins[] = {
    { '-', L"─━┄╌·–—−▂▃" }, { '|', L"│┃┆╎║▏▎▍▕" },  { '+', L"┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛╔╗╚╝╥╨" },
    { '=', L"═▄▅▒" },       { '#', L"█▉▊▋▌▐▆▇▓■" }, { '_', L"▁" },
    { '.', L"░" },          { '>', L"▸▶►→›»" },     { '<', L"◂◀◄←‹«" },
    { 'v', L"▾▼↓" },        { '^', L"▴▲↑" },        { '*', L"●•◆" },
    { 'o', L"○◇" },         { '@', L"↺↻⟲" },        { '~', L"…⋯≈" },
    { 'x', L"×✓" },         { 'u', L"µ" },
};

char ascii_glyph(uint32_t character)
{
    if (character < 0x7f)
        return (char)character;
    for (size_t i = 0; i < LENGTH(stand_ins); i++)
        if (wcschr(stand_ins[i].characters, (wchar_t)character))
            return stand_ins[i].ascii;
    return '?';
}
