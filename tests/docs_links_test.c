// Follows every link between the pages of the manual.
#include "tests/links.h"
#include "tests/test.h"

#include <glib.h>
#include <string.h>

TEST(every_link_leads_somewhere_and_the_readme_lists_every_page) {
    g_autofree char *readme = NULL;
    g_file_get_contents(SOURCE_DIR "/README.md", &readme, NULL, NULL);
    g_autoptr(GDir) docs = g_dir_open(SOURCE_DIR "/docs", 0, NULL);
    REQUIRE(readme && docs);
    check_manual_links(SOURCE_DIR);
    for (const char *name; (name = g_dir_read_name(docs));) {
        if (!g_str_has_suffix(name, ".md"))
            continue;
        g_autofree char *link = g_strdup_printf("(docs/%s)", name);
        check_true(strstr(readme, link), link, "README.md", 0);
    }
}
