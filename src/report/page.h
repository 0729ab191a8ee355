/*
 * Writes a document as Markdown or as plain text, so that one layout serves trackers and terminals.
 * Whatever a kernel or a driver wrote goes through page_text, page_code or page_block, and then has
 * no effect: no markup, mention, issue link, quick action or terminal escape.
 */
#pragma once

#include "base/buf.h"
#include "base/str.h"

struct page {
    bool markdown;
    size_t block_limit; /* in bytes; longer blocks are cut */
    struct buf out;
    struct strings pieces; /* what page_text and page_code returned */
    bool in_list, after_heading;
};

void page_free(struct page *p);
#define AUTO_PAGE AUTO(page_free) struct page

/* Prose, and an exact value, for use within a line. NULL is empty. The page owns the results. */
const char *page_text(struct page *p, const char *s);
const char *page_code(struct page *p, const char *s);

void page_title(struct page *p, const char *title);
void page_heading(struct page *p, const char *heading);
void page_paragraph(struct page *p, const char *format, ...) PRINTF(2, 3);
/* An item of a list. */
void page_item(struct page *p, const char *label, const char *format, ...) PRINTF(3, 4);
void page_block(struct page *p, const char *language, const char *text);
/* A block that Markdown shows on a click. */
void page_folded(struct page *p, const char *summary, const char *language, const char *text);

/*
 * One line of at most `limit` bytes, for a place that takes no markup but does act on mentions and
 * references, such as an issue's title. The caller frees it.
 */
char *inert_line(const char *s, size_t limit);
