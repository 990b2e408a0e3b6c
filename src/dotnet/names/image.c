/* Files are read and not mapped, since a build may rewrite them at any time. */
#include "dotnet/names/image.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "util/cursor.h"

enum { HEADERS_BYTES = 4096, LARGEST_PART = 512 << 20, DEFLATE_BEST_RATIO = 1032 };
enum { DIRECTORY_DEBUG = 6, DIRECTORY_CLI = 14 };
enum { DEBUG_CODEVIEW = 2, DEBUG_EMBEDDED_PDB = 17, DEBUG_ENTRY_BYTES = 28, SECTION_BYTES = 40 };

typedef struct {
    int fd;
    uint64_t size;
    Text headers;
    Slice directories, sections;
} Image;

static uint32_t field_at(Slice bytes, size_t offset, size_t size)
{
    Cursor in = cursor_over(slice_tail(bytes, offset));

    return (uint32_t)cursor_fixed(&in, size);
}

static Text read_part(const Image *image, uint64_t offset, uint64_t length)
{
    Text part = { 0 };

    if (offset + length > image->size || length > LARGEST_PART)
        length = 0;
    array_reserve(&part, length + 1);
    if (pread(image->fd, part.items, length, (off_t)offset) == (ssize_t)length)
        part.count = length;
    return part;
}

/* The path comes from a trace, so it may name anything, and opening a device can have effects. */
static Image open_file(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (Image){ .fd = -1 };
    return (Image){ .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                    .size = (uint64_t)status.st_size };
}

static Image image_open(const char *path)
{
    enum { PE_OFFSET = 0x3c, COFF_BYTES = 24, PE32_PLUS = 0x20b };
    Image image = open_file(path);

    image.headers = read_part(&image, 0, MIN(image.size, HEADERS_BYTES));

    Slice all = text_slice(&image.headers), coff = slice_tail(all, field_at(all, PE_OFFSET, 4));
    Slice optional = slice_tail(coff, slice_starts(coff, "PE") ? COFF_BYTES : coff.length);
    image.directories = slice_tail(optional, field_at(optional, 0, 2) == PE32_PLUS ? 112 : 96);
    image.sections = slice_head(slice_tail(optional, field_at(coff, 20, 2)),
                                (size_t)field_at(coff, 6, 2) * SECTION_BYTES);
    return image;
}

static void image_close(Image *image)
{
    if (image->fd >= 0)
        close(image->fd);
    array_free(&image->headers);
}

/* `place` holds an address relative to the loaded image, and a size. */
static Text read_placed(const Image *image, Slice place)
{
    uint32_t address = field_at(place, 0, 4);

    for (Slice s = image->sections; s.length; s = slice_tail(s, SECTION_BYTES)) {
        uint32_t within = address - field_at(s, 12, 4);

        if (within < field_at(s, 16, 4))
            return read_part(image, (uint64_t)field_at(s, 20, 4) + within, field_at(place, 4, 4));
    }
    return read_part(image, 0, 0);
}

static Text read_directory(const Image *image, size_t number)
{
    return read_placed(image, slice_tail(image->directories, 8 * number));
}

/* The last of its kind: precompiling puts one for the native code first. */
static Text read_debug_entry(const Image *image, uint32_t kind)
{
    Text entries = read_directory(image, DIRECTORY_DEBUG);
    uint32_t offset = 0, size = 0;

    for (Slice e = text_slice(&entries); e.length; e = slice_tail(e, DEBUG_ENTRY_BYTES)) {
        if (field_at(e, 12, 4) == kind) {
            size = field_at(e, 16, 4);
            offset = field_at(e, 24, 4);
        }
    }
    array_free(&entries);
    return read_part(image, offset, size);
}

static bool has_pdb_id(const Image *image, const uint8_t wanted[PDB_ID_BYTES])
{
    Text entry = read_debug_entry(image, DEBUG_CODEVIEW);
    uint8_t id[PDB_ID_BYTES] = { 0 };

    if (entry.count >= strlen("RSDS") + sizeof id)
        memcpy(id, entry.items + strlen("RSDS"), sizeof id);
    array_free(&entry);
    return memcmp(id, wanted, sizeof id) == 0;
}

Text image_metadata(const char *path, const uint8_t pdb_id[PDB_ID_BYTES])
{
    Image image = image_open(path);
    Text header = read_directory(&image, DIRECTORY_CLI), metadata = { 0 };

    if (has_pdb_id(&image, pdb_id))
        metadata = read_placed(&image, slice_tail(text_slice(&header), 8));
    array_free(&header);
    image_close(&image);
    return metadata;
}

Text image_embedded_pdb(const char *path)
{
    Image image = image_open(path);
    Text entry = read_debug_entry(&image, DEBUG_EMBEDDED_PDB), pdb = { 0 };
    Slice packed = slice_tail(text_slice(&entry), 8); /* after "MPDB" and the size */
    uint32_t size = field_at(text_slice(&entry), 4, 4);
    z_stream stream = { .next_in = (Bytef *)packed.data, .avail_in = (uInt)packed.length };

    if (size && size <= MIN(LARGEST_PART, packed.length * DEFLATE_BEST_RATIO) &&
        inflateInit2(&stream, -MAX_WBITS) == Z_OK) {
        array_reserve(&pdb, size);
        stream.next_out = (Bytef *)pdb.items;
        stream.avail_out = size;
        if (inflate(&stream, Z_FINISH) == Z_STREAM_END)
            pdb.count = stream.total_out;
        inflateEnd(&stream);
    }
    array_free(&entry);
    image_close(&image);
    return pdb;
}

Text image_pdb_beside(const char *path)
{
    const char *dot = strrchr(path, '.');
    char *beside = xformat("%.*s.pdb", dot ? (int)(dot - path) : 0, path);
    Image file = open_file(beside);
    Text pdb = read_part(&file, 0, file.size);

    image_close(&file);
    free(beside);
    return pdb;
}
