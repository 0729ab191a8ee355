#include "store/culprits.h"

#include "store/view.h"

enum { BUGS_SHOWN = 5 };

int culprits_list(struct store *store, const struct filter *filter, json_t **ret,
                  struct error *error)
{
    AUTO_BUF chosen = { 0 };
    buf_adds(&chosen, "FROM bugs b WHERE duplicate_of IS NULL");
    filter_bugs(&chosen, filter);
    filter_words(&chosen, "b.status", filter->statuses);

    AUTO_BUF query = { 0 };
    buf_addf(&query,
             "SELECT driver, stage, pass, count(*) AS count, sum(hits) AS hits,"
             " json_group_array(json_object('id', id, 'title', title, 'status', status))"
             "  FILTER (WHERE place <= %d) AS \"bugs:json\""
             " FROM (SELECT id, driver, stage, pass, title, status, hits, row_number() OVER"
             "  (PARTITION BY driver, stage, pass ORDER BY id DESC) AS place %s ORDER BY id DESC)"
             " GROUP BY driver, stage, pass"
             " ORDER BY stage IS NULL, count DESC, driver, stage, pass IS NULL, pass",
             BUGS_SHOWN, buf_text(&chosen));
    filter_page(&query, filter);
    AUTO_FREE char *total =
        xasprintf("SELECT count(*) AS total FROM (SELECT DISTINCT driver, stage, pass %s)",
                  buf_text(&chosen));

    AUTO_VIEW view = view_begin(store);
    view_rows(&view, "culprits", SQL(buf_text(&query)));
    view_columns(&view, SQL(total));
    return view_end(&view, ret, error);
}
