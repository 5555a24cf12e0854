// The checks of a specification: which claims each has, and which cases it applies to.
#include "cli/grade/spec.h"

Check *spec_add_check(Spec *spec, int first_line, int last_line) {
    Check check = {.points = 1, .first_line = first_line, .last_line = last_line};
    g_ptr_array_add(spec->checks, g_memdup2(&check, sizeof check));
    return spec->checks->pdata[spec->checks->len - 1];
}

void check_free(void *data) {
    Check *check = data;
    g_free(check->name);
    g_strfreev(check->only);
    g_free(check);
}

bool check_has_line(const Check *check, int line) {
    return line >= check->first_line && line <= check->last_line;
}

bool check_has_claim(const Check *check, const Claim *claims, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (check_has_line(check, claims[i].line))
            return true;
    return false;
}

bool check_applies(const Check *check, const Case *one) {
    const Program *program = one->program;
    return (!check->only ||
            (one->group && g_strv_contains((const char *const *)check->only, one->group))) &&
           (check_has_claim(check, program->expects, program->expect_count) ||
            check_has_claim(check, program->requirements, program->requirement_count));
}

// A claim that no .points is above is a check of its own. A check with no name takes a claim's.
static void adopt_claims(Spec *spec, const Claim *claims, unsigned count) {
    for (const Claim *claim = claims; count--; claim++) {
        Check *check = NULL;
        for (unsigned i = 0; !check && i < spec->checks->len; i++)
            check =
                check_has_line(spec->checks->pdata[i], claim->line) ? spec->checks->pdata[i] : NULL;
        check = check ? check : spec_add_check(spec, claim->line, claim->line);
        check->name = check->name ? check->name : g_strdup(claim->text);
    }
}

static int compare_checks(const void *a, const void *b) {
    return (*(Check *const *)a)->first_line - (*(Check *const *)b)->first_line;
}

void spec_complete_checks(Spec *spec) {
    for (unsigned i = 0; i < spec->cases->len; i++) {
        const Program *program = ((Case *)spec->cases->pdata[i])->program;
        adopt_claims(spec, program->expects, program->expect_count);
        adopt_claims(spec, program->requirements, program->requirement_count);
    }
    g_ptr_array_sort(spec->checks, compare_checks);
    for (unsigned c = 0; c < spec->checks->len; c++) {
        Check *check = spec->checks->pdata[c];
        for (unsigned i = 0; i < spec->cases->len; i++)
            check->case_count += check_applies(check, spec->cases->pdata[i]);
    }
}

double spec_points(const Spec *spec) {
    double points = 0;
    for (unsigned i = 0; i < spec->checks->len; i++)
        points += ((Check *)spec->checks->pdata[i])->points;
    return points;
}
