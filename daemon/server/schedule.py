"""Which jobs there are, in which order, and which version of each makes what is derived."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ...tasks import extract as extraction
from ...tasks import summarize as summarizing
from ...tasks.queue import Job
from ..jobs.capture import Capture
from ..jobs.compare import Compare
from ..jobs.cure import FindCure
from ..jobs.embed import Embed
from ..jobs.extract import Extract
from ..jobs.files import CheckFiles
from ..jobs.headless import Recount
from ..jobs.notes import ReadNotes
from ..jobs.prepare import Prepare
from ..jobs.refine import Refine
from ..jobs.scrub import Scrub
from ..jobs.split import Split
from ..jobs.summarize import Summarize
from ..jobs.trace import Trace
from ..jobs.upkeep import Upkeep
from ..store import files

if TYPE_CHECKING:
    from .app import App

# Raise one, and what older code derived is derived again in the background.
VERSIONS = {
    "transcripts": 2,
    "passages": 2,
    "vectors": 1,
    "memories": extraction.VERSION,
    "summaries": summarizing.VERSION,
}


def local_jobs(app: "App") -> list[Job]:
    """From the highest priority to the lowest: what was just said goes before the backlog."""
    database, settings, models = app.database, app.settings, app.models
    capture = Capture(database, settings, app.admission, app.ahead)
    embed, split = Embed(database, models), Split(database)
    scrub, recount = Scrub(app.eraser), Recount(database, settings)
    extract = Extract(database, settings, app.admission, models, app.compare)
    compare, trace = Compare(database, models, app.compare), Trace(database, app.index, models)
    summarize = Summarize(database, settings, app.admission, models)
    cure = FindCure(database, app.admission)
    upkeep = Upkeep(database, settings, app.backups)
    jobs = [
        Job("capture", partial(capture.due, rank=files.LIVE), capture.run),
        Job("capture", partial(capture.due, rank=files.BACKLOG), capture.run),
        Job("expire", upkeep.expired, upkeep.expire),
        Job("recount", recount.due, recount.run),
        Job("extract", extract.just_said, extract.run),
        Job("cure", cure.due, cure.run),
        Job("split", split.due, split.run),
        Job("scrub", scrub.due, scrub.run),  # once for all that the jobs above have found
        Job("embed", embed.memories_due, embed.run),  # extraction compares with them
        Job("extract", extract.said_last, extract.run),
        Job("embed", embed.due, embed.run),
        Job("extract", extract.due, extract.run),
        Job("compare", compare.due, compare.run),
        Job("trace", trace.due, trace.run),
        Job("summarize", summarize.due, summarize.run),
        Job("upkeep", upkeep.due, upkeep.run),
    ]

    def run_in_turn(job: Job, id: int) -> None:
        app.searcher.give_way()
        with database.changing:
            job.run(id)

    return [replace(job, run=partial(run_in_turn, job)) for job in jobs]


def slow_jobs(app: "App") -> list[Job]:
    prepare = Prepare(app.database, app.settings, app.models)
    extract = Extract(app.database, app.settings, app.admission, app.models, app.compare)
    refine = Refine(app.database, app.settings, app.admission, extract, app.llm)
    notes = ReadNotes(
        app.database, app.settings, app.admission, app.compare, lambda: app.watcher.folders()
    )
    check = CheckFiles(app.database, app.settings)
    return [
        Job("embedder", prepare.embedder_due, prepare.load_embedder),
        Job("classifier", prepare.classifier_due, prepare.load_classifier),
        Job("files", check.due, check.run),
        Job("notes", notes.due, notes.run),
        Job("reranker", prepare.reranker_due, prepare.download_reranker),
        Job("refine", refine.due, refine.run),
    ]


def link_jobs(app: "App") -> list[Job]:
    return [Job("exchange", app.exchanging.due, app.exchanging.run)]
