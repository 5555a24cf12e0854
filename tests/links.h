#pragma once

// Checks that each link of the README in `top`, and of the pages in its docs/, leads somewhere.
void check_manual_links(const char *top);
