/* Reads /etc, /proc and /sys, and asks the package manager. What cannot be learnt is null. */
#include "report/machine.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"

enum { FILE_LIMIT = 4 << 20 };

/* What follows `key` and `separator` on the first line that starts with `key`, or null. */
static json_t *file_value(const char *path, const char *key, char separator)
{
    AUTO_BUF text = { 0 };
    AUTO_STRINGS lines = { 0 };
    if (file_read(path, FILE_LIMIT, &text, NULL) >= 0)
        strings_split(&lines, buf_text(&text), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *value = strchr(lines.items[i], separator);
        if (!value || !str_starts(lines.items[i], key))
            continue;
        value = str_trim(value + 1);
        value += *value == '"';
        value[strcspn(value, "\"")] = '\0';
        return json_text(value);
    }
    return json_null();
}

static json_t *pci_devices(void)
{
    json_t *devices = json_array();
    AUTO_STRINGS folders = { 0 };
    if (dir_list("/sys/bus/pci/devices", &folders, NULL) < 0)
        return devices;
    for (size_t i = 0; i < folders.count; i++) {
        AUTO_FREE char *path = path_join(folders.items[i], "uevent");
        json_auto_t *class = file_value(path, "PCI_CLASS=", '=');
        const unsigned long base =
            json_is_string(class) ? strtoul(json_string_value(class), NULL, 16) >> 16 : 0;
        /* Display controllers and processing accelerators. */
        if (base == 0x03 || base == 0x12)
            json_array_append_new(
                devices, json_pack("{so sO so}", "id", file_value(path, "PCI_ID=", '='), "class",
                                   class, "module", file_value(path, "DRIVER=", '=')));
    }
    return devices;
}

/* Adds the words that the command prints, if it succeeds. */
static void command_words(const char *const *argv, struct strings *words)
{
    AUTO_BUF text = { 0 };
    if (process_run(&(const struct process){ .argv = argv, .out = &text }, NULL) == 0)
        strings_split(words, buf_text(&text), " \n");
}

static json_t *name_and_version(const char *const *argv)
{
    AUTO_STRINGS words = { 0 };
    command_words(argv, &words);
    if (words.count < 2)
        return NULL;
    return json_pack("{so so}", "name", json_text(words.items[0]), "version",
                     json_text(words.items[1]));
}

static json_t *owning_package(const char *library)
{
    AUTO_STRINGS owner = { 0 };
    command_words((const char *[]){ "dpkg-query", "--search", library, NULL }, &owner);
    if (owner.count > 0 && str_ends(owner.items[0], ":")) {
        *strrchr(owner.items[0], ':') = '\0';
        return name_and_version((const char *[]){ "dpkg-query", "--show", "--showformat",
                                                  "${Package} ${Version}", owner.items[0], NULL });
    }
    return name_and_version(
        (const char *[]){ "rpm", "-qf", "--qf", "%{NAME} %{VERSION}-%{RELEASE}\n", library, NULL });
}

json_t *machine_json(const char *library)
{
    struct utsname system;
    const bool named = uname(&system) == 0;
    const bool has_path = library && library[0] == '/';
    return json_pack(
        "{so so so so si so so?}", "os", file_value("/etc/os-release", "PRETTY_NAME=", '='),
        "kernel", json_text(named ? system.release : NULL), "architecture",
        json_text(named ? system.machine : NULL), "cpu",
        file_value("/proc/cpuinfo", "model name", ':'), "cores", (int)sysconf(_SC_NPROCESSORS_ONLN),
        "pci", pci_devices(), "package", has_path ? owning_package(library) : NULL);
}
