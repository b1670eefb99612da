"""Everything that a request can ask a worker to do. A task takes a `Visit`, and yields its replies."""

from collections.abc import Callable, Iterator

from . import runs
from .messages import Reply
from .pages import play, results, review, tune, what_if
from .visit import Visit

Task = Callable[[Visit], Iterator[Reply]]
_ALL: tuple[Task, ...] = (
    *(what_if.what_if_page, what_if.figures, what_if.rules_file),
    *(tune.tune_page, tune.estimate, tune.blank_sheet, tune.playtest),
    *(play.play_page, play.sit_down, play.table, play.leave),
    *(review.review_page, review.review, review.saved_game),
    *(results.results_page, results.report, results.against),
    *(runs.sweep, runs.exploit, runs.audit, runs.compare),
)
TASKS = {task.__name__: task for task in _ALL}
