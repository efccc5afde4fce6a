"""Sets nbgrader up for the course. nbgrader_config.py only calls this, so an instructor's copy never falls behind."""

import os
import sysconfig
from contextlib import suppress

from nbgrader import preprocessors as stock
from nbgrader.exchange.default import ExchangeList
from traitlets.config import Config

from blackjack_tools.release import preprocessors as ours
from blackjack_tools.release.stock_files import HandOutUsedFiles, TakeFilesBack, keep_to_the_master


class ListOrMakeExchange(ExchangeList):
    """Makes the exchange if there is none. Formgrader would otherwise hide its Release and Collect buttons."""

    def ensure_root(self) -> None:
        with suppress(OSError):
            os.mkdir(self.root)
        super().ensure_root()


def set_up_course(c: Config, config_file: str) -> None:
    """Sets nbgrader up for the course in the folder that holds `config_file`."""
    root = os.path.dirname(os.path.abspath(config_file))
    c.Blackjack.is_set_up = True
    # nbgrader starts the `alembic` program by name, and .venv may not have been activated.
    os.environ["PATH"] = os.environ.get("PATH", "") + os.pathsep + sysconfig.get_path("scripts")

    c.CourseDirectory.root = root
    c.CourseDirectory.course_id = "blackjack"
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "notebooks"
    c.Exchange.root = os.environ.get("BLACKJACK_EXCHANGE", os.path.join(root, "exchange"))
    c.ExchangeFactory.list = ListOrMakeExchange

    # notebooks/ is committed. nbgrader would skip a lesson that it finds there, and not enter it in the gradebook.
    c.GenerateAssignment.force = True
    c.GenerateAssignment.pre_convert_hook = keep_to_the_master
    c.GenerateAssignment.preprocessors = [
        TakeFilesBack,
        ours.RefuseFaultyCells,
        ours.RemoveMarkSchemes,
        ours.RecordExamples,
        stock.IncludeHeaderFooter,
        stock.LockCells,
        stock.ClearSolutions,
        stock.ClearOutput,
        stock.CheckCellMetadata,
        ours.ShowPoints,
        stock.ComputeChecksums,
        stock.SaveCells,
        stock.ClearHiddenTests,
        stock.ClearMarkScheme,
        stock.ComputeChecksums,
        stock.CheckCellMetadata,
        ours.LetRunAllFinish,
        ours.StampRelease,
        HandOutUsedFiles,
    ]

    c.OverwriteCells.add_missing_cells = True
    c.Autograde.sanitize_preprocessors = [
        stock.ClearOutput,
        stock.DeduplicateIds,
        stock.OverwriteKernelspec,
        ours.RestoreAnswerCells,
        stock.OverwriteCells,
        ours.ShowMarkSchemes,
        stock.CheckCellMetadata,
    ]
    c.Execute.store_widget_state = False

    c.GenerateFeedback.preprocessors = [
        stock.GetGrades,
        ours.HideHiddenTests,
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
