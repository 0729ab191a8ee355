#include "driver/worker/libraries.h"

#include <link.h>
#include <sys/stat.h>

#include "base/frame.h"

struct survey {
    struct strings paths, ids;
};

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void add_build_id(const uint8_t *notes, size_t size, size_t alignment, struct buf *id)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        const size_t value_at = padded(at + sizeof *note + note->n_namesz, alignment);
        at = padded(value_at + note->n_descsz, alignment);
        if (at <= size && note->n_type == NT_GNU_BUILD_ID && str_eq((const char *)&note[1], "GNU"))
            for (size_t i = 0; i < note->n_descsz; i++)
                buf_addf(id, "%02x", notes[value_at + i]);
    }
}

static int survey_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    AUTO_BUF id = { 0 };
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            add_build_id((const uint8_t *)(library->dlpi_addr + segment->p_vaddr), segment->p_memsz,
                         MAX(segment->p_align, 4), &id);
    }
    /* Hashing a library of 100 MB at each start would cost too much. */
    struct stat st;
    if (id.length == 0 && stat(library->dlpi_name, &st) == 0)
        buf_addf(&id, "size-%lld-time-%lld", (long long)st.st_size, (long long)st.st_mtime);

    struct survey *survey = context;
    strings_add(&survey->paths, library->dlpi_name);
    strings_add(&survey->ids, buf_text(&id));
    return 0;
}

void libraries_list(struct strings *paths)
{
    struct survey survey = { 0 };
    dl_iterate_phdr(survey_library, &survey);
    strings_free(&survey.ids);
    *paths = survey.paths;
}

void libraries_describe(const struct strings *ours, struct buf *out)
{
    struct survey survey = { 0 };
    dl_iterate_phdr(survey_library, &survey);
    AUTO_BUF entries = { 0 };
    uint32_t count = 0;
    for (size_t i = 0; i < survey.paths.count; i++) {
        if (strings_has(ours, survey.paths.items[i]))
            continue;
        frame_put_text(&entries, survey.paths.items[i]);
        frame_put_text(&entries, survey.ids.items[i]);
        count++;
    }
    frame_put_u32(out, count);
    buf_add(out, buf_text(&entries), entries.length);
    strings_free(&survey.paths);
    strings_free(&survey.ids);
}
