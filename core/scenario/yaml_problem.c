#include "core/scenario/yaml_problem.h"

#include "core/scenario/syntax.h"
#include "lib/text.h"

#define QUOTE_IT "put the text in quotes"

/* By a phrase of libyaml's. */
static const char *const cures[][2] = {
    {"mapping values", "line the key up with those beside it, or " QUOTE_IT " if it holds \": \""},
    {"expected key", "line this up with the keys beside it, and close any quote before it"},
    {"'-' indicator", "line this up with the items beside it"},
    {"expected ':'", "add \": \" after the key"},
    {"expected ','", "add it, or " QUOTE_IT " if it holds brackets or braces, as ${PORT} does"},
    {"escape", "write a backslash as \\\\, or use single quotes"},
    {"end of stream", "close the quote"},
    {"document indicator", "close the quote"},
    {"<document start>", "remove what follows the end, or put \"---\" between documents"},
    {"", "check the indentation, or " QUOTE_IT},
};

/* Causes that libyaml does not name, by a pattern for the line that it stopped on. */
static const char *const slips[][2] = {
    {"^[ -]*\\t", "YAML is indented with spaces; replace the tab"},
    {"^\\s*```", "this is Markdown's code fence, not YAML; remove the line"},
    {"^[ \\w-]*:?\xC2\xA0", FL_ODD_SPACE},
};

static const char *find_slip(const char *text, size_t line_index)
{
    const char *at = fl_skip_bom(text);

    for (; line_index > 0 && *at; line_index--) {
        at += strcspn(at, "\r\n");
        at += at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
    }
    g_autofree char *line = g_strndup(at, strcspn(at, "\r\n"));
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        if (fl_matches(slips[i][0], line))
            return slips[i][1];
    return NULL;
}

bool fl_yaml_explain(const yaml_parser_t *parser, const char *text, GError **error)
{
    const char *problem = parser->problem ? parser->problem : "there is not enough memory";
    /* What is never closed is noticed far from where it was opened. */
    bool is_unclosed = strstr(problem, "found unexpected") || strstr(problem, "expected ':'");
    yaml_mark_t mark = is_unclosed ? parser->context_mark : parser->problem_mark;
    const char *slip = find_slip(text, mark.line);
    size_t cure = 0;

    if (parser->error == YAML_READER_ERROR) {
        struct fl_position position = fl_syntax_position_at(text, parser->problem_offset);
        return fl_fail(error,
                       "%d:%d: this is not UTF-8 text, or holds a control character; save the "
                       "file as UTF-8",
                       position.line, position.column);
    }
    /* After an odd space, a key runs on into the next line. */
    if (!slip && mark.line > 0 && (slip = find_slip(text, mark.line - 1)))
        mark = (yaml_mark_t){.line = mark.line - 1};
    if (slip)
        return fl_fail(error, "%zu:%zu: %s", mark.line + 1, mark.column + 1, slip);
    while (!strstr(problem, cures[cure][0]))
        cure++;
    return fl_fail(error, "%zu:%zu: bad YAML, %s; %s", mark.line + 1, mark.column + 1, problem,
                   cures[cure][1]);
}
