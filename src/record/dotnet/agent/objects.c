#include "record/dotnet/agent/objects.h"

#include "record/agent/adoption.h"
#include "record/dotnet/agent/metadata.h"

enum { OBJECT_ALIGNMENT = 8, STOP_WALKING = 1 };

typedef struct {
    TableKey class;
    const char *name;
} KnownClass;

/* Never held while the runtime is called. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HashTable classes = { .entry_size = sizeof(KnownClass) };
static Pool names;

bool objects_install(void)
{
    return runtime_watch(WATCH_MODULES | WATCH_EXCEPTIONS | WATCH_ALLOCATIONS | ALLOW_ALLOCATIONS |
                             ALLOW_STACK_SNAPSHOTS,
                         0);
}

/* Other classes may get the ids of its own. */
Status objects_on_module_unloaded(Interface *self)
{
    (void)self;
    pthread_mutex_lock(&lock);
    table_empty(&classes);
    pthread_mutex_unlock(&lock);
    return 0;
}

static const char *learn_class(ClassId class)
{
    MetadataName name = { "", 0 };

    name_add_class(&name, class);
    pthread_mutex_lock(&lock);

    char *kept = pool_take(&names, name.length + 1);
    KnownClass *known = kept ? table_enter(&classes, (TableKey){ .first = class }) : NULL;

    if (known)
        known->name = memcpy(kept, name.text, name.length);
    pthread_mutex_unlock(&lock);
    return known ? kept : "?";
}

static const char *name_of(ClassId class)
{
    pthread_mutex_lock(&lock);

    const KnownClass *known = table_lookup(&classes, (TableKey){ .first = class });
    const char *name = known ? known->name : NULL;

    pthread_mutex_unlock(&lock);
    return name ? name : learn_class(class);
}

/* A run of native frames comes with no function. */
static Status on_frame(FunctionId function, uintptr_t address, uintptr_t frame,
                       uint32_t context_size, void *context, void *track)
{
    (void)frame, (void)context_size, (void)context;
    return !function || track_add_frame(track, (FrameKey){ address - 1, .kind = KEY_ADDRESS })
               ? 0
               : STOP_WALKING;
}

Status objects_on_allocated(Interface *self, uintptr_t object, ClassId class)
{
    typedef Status Visitor(FunctionId, uintptr_t, uintptr_t, uint32_t, void *, void *);
    RecordedThread *thread = current_period ? current_thread() : NULL;
    size_t size = 0;

    (void)self;
    if (!thread)
        return 0;

    Track *track = &thread->tracks[TRACK_ALLOCATIONS];

    CALL(runtime, INFO_GET_OBJECT_SIZE, (uintptr_t, size_t *), object, &size);
    track->path.count = 0;
    track_add_frame(track, (FrameKey){ (uintptr_t)name_of(class), .kind = KEY_LABEL });
    CALL(runtime, INFO_DO_STACK_SNAPSHOT,
         (uintptr_t, Visitor *, uint32_t, void *, void *, uint32_t), 0, on_frame, 0, track, NULL,
         0);
    if (!track_begin_logging(track))
        return 0;

    NodeTally *tally = track_tally(track, track_path_node(track));

    if (tally) {
        tally->objects++;
        tally->bytes += (int64_t)((size + OBJECT_ALIGNMENT - 1) & -(size_t)OBJECT_ALIGNMENT);
    }
    track_end(track);
    return 0;
}
