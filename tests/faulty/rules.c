#include "rules.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/random.h"

#define BUILD_ACTIONS "build-error narrow perverse rewrite"
#define ACTIONS                                                                                   \
    BUILD_ACTIONS " api-error assert crash exit flood hang move needs outside say scribble slow " \
                  "unwritten wrong"

static _Noreturn void reject(const char *what)
{
    fprintf(stderr, "faulty driver: bad rule at '%s'\n", what);
    _exit(2);
}

static uint64_t number(const char *text)
{
    uint64_t value;
    if (str_to_u64(text, UINT32_MAX, &value) < 0)
        reject(text);
    return value;
}

/* Cuts KEY=VALUE in two, and returns the value. */
static const char *cut_value(char *word)
{
    char *value = strchrnul(word, '=');
    if (*value)
        *value++ = '\0';
    return value;
}

static void read_condition(struct rule *rule, char *word)
{
    const char *value = cut_value(word);
    if (str_has_word("run build load", word))
        rule->stage = word[0] == 'r' ? STAGE_RUN : word[0] == 'b' ? STAGE_BUILD : STAGE_LOAD;
    else if (str_eq(word, "thread"))
        rule->on_thread = true;
    else if (str_eq(word, "min"))
        rule->min_matches = number(value);
    else if (str_eq(word, "share"))
        rule->share = number(value);
    else if (str_eq(word, "draws"))
        rule->draws = value;
    else if (str_eq(word, "site"))
        rule->site = number(value);
    else if (str_eq(word, "unless"))
        rule->unless = value;
    else if (str_eq(word, "with"))
        rule->only_with = value;
    else if (str_eq(word, "while"))
        rule->only_while = value;
    else if (str_eq(word, "mark"))
        rule->mark = value;
    else if (str_eq(word, "if") && regcomp(&rule->pattern, value, REG_EXTENDED) == 0)
        rule->has_pattern = true;
    else
        reject(word);
}

/* The rule keeps `text`. */
static void read_rule(struct rule *rule, char *text)
{
    char *action = strsep(&text, " ");
    *rule = (struct rule){ .action = action, .min_matches = 1, .share = 100 };
    rule->value = cut_value(action);
    if (!str_has_word(ACTIONS, action))
        reject(action);
    if (str_has_word(BUILD_ACTIONS, action))
        rule->stage = STAGE_BUILD;
    while (text)
        read_condition(rule, str_starts(text, "if=") ? MOVE(text) : strsep(&text, " "));
    if (str_eq(action, "rewrite") && !rule->has_pattern)
        reject(action);
}

void rules_read(struct rules *rules)
{
    for (char **setting = environ; *setting; setting++)
        if (str_starts(*setting, "FAULTY_RULE"))
            read_rule(PUSH(rules->items, rules->count), xstrdup(strchr(*setting, '=') + 1));
}

bool rules_have(const struct rules *rules, const char *action)
{
    for (size_t i = 0; i < rules->count; i++)
        if (str_eq(rules->items[i].action, action))
            return true;
    return false;
}

static bool matches(const struct rule *rule, const char *text)
{
    for (uint64_t i = 0; rule->has_pattern && i < rule->min_matches; i++) {
        regmatch_t match;
        if (regexec(&rule->pattern, text, 1, &match, 0) != 0)
            return false;
        text += match.rm_eo;
    }
    return true;
}

static bool is_set(const char *word, const char *options)
{
    for (char **setting = environ; *setting; setting++)
        if (str_eq(*setting, word))
            return true;
    return str_has_word(options, word);
}

static bool is_hidden(const struct rule *rule, const char *options)
{
    return (rule->unless && is_set(rule->unless, options)) ||
           (rule->only_with && !is_set(rule->only_with, options));
}

/* The file grows by a byte for each, so that all workers take their turns in one sequence. */
static uint64_t count_draw(const char *file)
{
    const int fd = open(file, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    const off_t count = fd >= 0 && write(fd, ".", 1) == 1 ? lseek(fd, 0, SEEK_CUR) : -1;
    if (count < 0 || close(fd) < 0)
        reject(file);
    return (uint64_t)count;
}

static bool is_drawn(const struct rule *rule)
{
    struct random r = { 0 };
    if (rule->draws)
        r.state = count_draw(rule->draws);
    else if (getrandom(&r.state, sizeof r.state, 0) < 0)
        reject("share");
    return random_below(&r, 100) < rule->share;
}

bool rule_fires(const struct rule *rule, enum stage stage, const char *text, const char *options)
{
    if (rule->stage != stage || !matches(rule, text) || is_hidden(rule, options) ||
        (rule->only_while && access(rule->only_while, F_OK) < 0) || !is_drawn(rule))
        return false;
    if (rule->mark)
        close(creat(rule->mark, 0666));
    return true;
}
