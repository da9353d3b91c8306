"""Check what a report says of itself: a right answer to another question is a wrong answer."""

import math
from fractions import Fraction

from cfpmine_host.protocol import Question, Report
from cfpmine_host.verifier.difference import Difference


def check_header(report: Report) -> None:
    """Raise Difference if the header contradicts itself."""
    if report.first < 1 or report.span < 0:
        raise Difference(report, "there is no such span")
    if report.min_count < 1 or report.error < 0:
        raise Difference(report, "min_count is below 1, or the error below 0")
    if report.exact and report.error:
        raise Difference(report, f"it says exact, but has an error of {report.error}")
    if bool(report.summary) != (report.kind == "summary") or (report.summary and not report.exact):
        raise Difference(report, "a summary must have its kind and its size, and be exact")
    if report.complete != (report.error < report.min_count):
        raise Difference(
            report,
            f"complete cannot be {str(report.complete).lower()} with error {report.error} "
            f"and min_count {report.min_count}",
        )


def check_question(
    report: Report, question: Question, window: int | None, span_start: int = 1
) -> None:
    """Raise Difference unless the report answers `question`.

    With no window, it must cover the whole stream, or all since a new span was said to begin.
    """
    if report.min_count != (due := _min_count(question.support, report.span)):
        raise Difference(
            report, f"support {question.support} means min_count {due}, not {report.min_count}"
        )
    filters = report.top, report.summary, report.min_size, set(report.containing)
    if filters != (question.top, question.summary, question.min_size, set(question.containing)):
        raise Difference(report, "its top, summary, min_size or containing is not what was asked")
    of_the_window = report.algorithm != "lc-clostream" or (
        report.window and not question.approximate
    )
    if not report.exact and (of_the_window or question.exact):
        raise Difference(report, "the answer should have been exact")
    # LC-CloStream takes over the window's counts, so its span reaches further back.
    first = max(span_start, report.last - window + 1) if window else span_start
    if report.first > first or (of_the_window and report.first < first):
        raise Difference(report, f"it should begin at transaction {first}")


def _min_count(support: str, span: int) -> int:
    if support.isdecimal():
        return max(1, int(support))
    share = Fraction(support[:-1]) / 100 if support.endswith("%") else Fraction(support)
    return max(1, math.ceil(share * span))
