#include "ui/dialogs/dialog.h"

void *dialog_open(Dialogs *dialogs, const DialogOps *ops, size_t size)
{
    array_push(&dialogs->stack, (Dialog){ ops, xcalloc(1, size), false });
    return array_last(&dialogs->stack)->self;
}

void dialog_close(Dialogs *dialogs, const void *self)
{
    for (size_t i = 0; i < dialogs->stack.count; i++)
        dialogs->stack.items[i].closed |= dialogs->stack.items[i].self == self;
}

void dialogs_close_all(Dialogs *dialogs)
{
    for (size_t i = 0; i < dialogs->stack.count; i++)
        dialogs->stack.items[i].closed = true;
}

void dialogs_sweep(Dialogs *dialogs)
{
    size_t kept = 0;

    for (size_t i = 0; i < dialogs->stack.count; i++) {
        Dialog dialog = dialogs->stack.items[i];

        if (!dialog.closed) {
            dialogs->stack.items[kept++] = dialog;
            continue;
        }
        if (dialog.ops->destroy)
            dialog.ops->destroy(dialog.self);
        free(dialog.self);
    }
    dialogs->stack.count = kept;
    if (kept == 0)
        array_free(&dialogs->stack);
}

Dialog dialogs_top(const Dialogs *dialogs)
{
    for (size_t i = dialogs->stack.count; i-- > 0;)
        if (!dialogs->stack.items[i].closed)
            return dialogs->stack.items[i];
    return (Dialog){ 0 };
}

Dialog dialogs_page(const Dialogs *dialogs)
{
    for (size_t i = dialogs->stack.count; i-- > 0;)
        if (!dialogs->stack.items[i].closed && dialogs->stack.items[i].ops->kind == DIALOG_PAGE)
            return dialogs->stack.items[i];
    return (Dialog){ 0 };
}
