/* Text to read, such as the help: headings, paragraphs, and terms with their meanings. */
#ifndef PROWL_UI_DIALOGS_PAGER_H
#define PROWL_UI_DIALOGS_PAGER_H

#include "ui/dialogs/dialog.h"

typedef struct Pager Pager;

Pager *pager_open(Dialogs *dialogs);

/* These copy their text. A heading begins a section, and a wide screen has two columns of them. */
void pager_heading(Pager *pager, const char *text);
void pager_paragraph(Pager *pager, const char *text);
void pager_term(Pager *pager, const char *term, const char *meaning);

#endif
