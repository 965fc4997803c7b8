# shellcheck shell=bash disable=SC2016
# Reads the reports in out/ with the programs that users read them with.

# Writes junit.json: each case's class, name, outcome and message, as junitparser finds them.
read_junit() {
    /usr/bin/python3 - out/junit.xml >junit.json <<'PYTHON'
import json, sys, junitparser
suites = junitparser.JUnitXml.fromfile(sys.argv[1])
claimed = [suites.tests, suites.failures, suites.errors, suites.skipped]
suites.update_statistics()
assert claimed == [suites.tests, suites.failures, suites.errors, suites.skipped], claimed
print(json.dumps([{"class": case.classname, "name": case.name,
                   "outcome": type(case.result[0]).__name__ if case.result else "Pass",
                   "message": case.result[0].message if case.result else None,
                   "text": case.result[0].text if case.result else None}
                  for suite in suites for case in suite]))
PYTHON
}

outcomes_are() {
    json_is junit.json '[.[].outcome] | join(" ")' "\"$1\""
}

# Also writes junit.json, trials.json and markdown.html, for a closer look.
machines_accept_the_reports() {
    read_junit
    "$("$CHECKOUT/tests/promtool")/promtool" check metrics <out/metrics.prom
    [ -z "$(sed -E '/^#/d; s/ [^ ]+$//' out/metrics.prom | sort | uniq -d)" ] || fail "a series is there twice"
    mlr --icsv --ojson --infer-none --no-auto-unflatten cat out/trials.csv >trials.json
    json_is trials.json length "$(jq '[.scenarios[].arms[].trials[]] | length' out/result.json)"
    cmark-gfm --unsafe -e table -e autolink -e strikethrough out/report.md >markdown.html
    ! grep -oE '<[a-z0-9]+' markdown.html |
        grep -vxE '<(h3|p|strong|code|ul|li|table|thead|tbody|tr|th|td|pre|blockquote)' ||
        fail "report.md has markup that is not ours"
}

# Writes views.json, and page.txt with the page's words. REPORT_SCREENSHOTS names a folder for pictures.
inspect_page() {
    command -v chromium-headless-shell >/dev/null || skip "no chromium-headless-shell"
    "$CHECKOUT/tests/browser/inspect" out/report.html "${REPORT_SCREENSHOTS:+$REPORT_SCREENSHOTS/$1}" |
        jq -s . >views.json
    jq -r '.[0].text' views.json >page.txt
}

# Usage: page_is_sound NAME_OF_SCREENSHOTS
page_is_sound() {
    inspect_page "$1"
    json_is views.json '[.[].view], [.[].is_dark]' '["desktop", "phone", "small", "print"], [false, true, false, false]'
    json_is views.json '.[] | .view as $view | .problems[], .requests[] | "\($view): \(.)"' empty
}

# How many of each kind of mark the page draws. Usage: marks_are FILTER EXPECTED
marks_are() {
    json_is views.json ".[0].marks | $1" "$2"
}

# Usage: incident_reads_well NAME
incident_reads_well() {
    page_is_sound "$1"
    machines_accept_the_reports
    # Other verdicts add their bounds and advice, which may run past the first screen.
    [ "$(jq -r .verdict out/result.json)" != met ] || json_is views.json '[.[:2][].answers_fit]' '[true, true]'
    says page.txt "What broke" "By how much" Why "The fix" "what differs" Timelines \
        "Proof that the fault landed" "How busy" "faultlab run --seed=$(jq .seed out/result.json)"
    marks_are .trial "$(jq '.scenarios[0] | ([.expectations[].metric] | unique) as $judged |
        [.arms[].trials[].metrics[$judged[]] | numbers] | length' out/result.json)"
    marks_are .interval "$(jq '[.scenarios[0].expectations[].low | values] | length' out/result.json)"
}
