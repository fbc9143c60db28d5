"""Imports on a server. Workers read and store the rows, so the server itself never holds them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from craftwright.app.background.deferred import Deferred, sealed
from craftwright.app.background.workers import in_worker
from craftwright.app.campaign import Campaign
from craftwright.app.importing.imports import Understood
from craftwright.campaign.commands.rules import Import
from craftwright.core.files import File
from craftwright.core.model import Document


class ImportOffer(NamedTuple):
    """What to show of an import, and the command that stores it. Its articles are shown only in the card."""

    understood: Understood
    command: Deferred


@in_worker
def offer_import(
    campaign: Campaign, files: Sequence[File], options: Document, most_rows: int | None = None
) -> ImportOffer:
    """Read files for a preview, whose card has at most so many rows in each table."""
    whole = campaign.read(*files, **options)
    shown = {"card": whole.card_of(most_rows), "articles": [], "goods": replace(whole.goods, articles=())}
    return ImportOffer(whole.model_copy(update=shown), sealed(Import(goods=whole.goods)))


def importing(campaign: Campaign, files: Sequence[File], options: Document) -> Deferred:
    """Return the command that reads files and stores what they hold."""
    return Deferred(build=partial(_read, campaign, files, options))


def _read(campaign: Campaign, files: Sequence[File], options: Document) -> Import:
    return Import(goods=campaign.read(*files, **options).goods)
