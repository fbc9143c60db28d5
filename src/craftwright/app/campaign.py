"""A campaign file, as the GM or one player uses it."""

import copy
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Self, overload

from craftwright import rulesets
from craftwright.app.access import check_gm
from craftwright.app.background.workers import briefly_on_a_server, has_workers, in_worker, in_worker_if_long
from craftwright.app.backups import checked_bytes, put_back, remembering_damage
from craftwright.app.base_rules import LATEST, base_of, latest_pack
from craftwright.app.forecasts.job_odds import OddsReader
from craftwright.app.importing.import_options import ImportOptions
from craftwright.app.outfit.deadline import is_followed
from craftwright.app.outfit.request import Outfit
from craftwright.app.play import ChoicesLike
from craftwright.app.previews.preview import Preview
from craftwright.app.reports import accounts, catalogue, inventory
from craftwright.app.reports.can_make import CanMake, can_make
from craftwright.app.reports.done import Done
from craftwright.app.reports.downtime_report import downtime_report
from craftwright.app.reports.log import Feed, Log, feed_report, log_report
from craftwright.app.reports.sheets import Sheets, sheets_report
from craftwright.app.reports.status import Status
from craftwright.app.reports.status_reader import StatusReader
from craftwright.app.reports.story import Story, story_report
from craftwright.app.reports.town_guide import TownGuide, town_guide
from craftwright.app.running import Runner, Stamp, decide
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.commands.rules import Adopt, Founding, Import
from craftwright.campaign.goods.stacks import pick
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import Event
from craftwright.campaign.state.records import GM, Item, JobRecord, Listing
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import choices_of, supposing
from craftwright.campaign.work.job_history import superseded
from craftwright.core.card import Card
from craftwright.core.effort import NotBrief
from craftwright.core.errors import Illegal, Refusal, about
from craftwright.core.files import File, PathLike
from craftwright.core.model import Document, Report
from craftwright.core.names import key, printable
from craftwright.core.numbers import counted
from craftwright.engine.choices import Advice
from craftwright.engine.options import given, narrowed
from craftwright.engine.pack import Articles, Pack
from craftwright.packs.changes import laid_over
from craftwright.packs.load import PackSource, open_pack, resolve
from craftwright.store import archive
from craftwright.store.copies import back_up
from craftwright.store.database import Database, new_database
from craftwright.store.numbering import Origin, origin_of
from craftwright.store.replay import verify
from craftwright.store.tables import Tables

if TYPE_CHECKING:
    from craftwright.app.importing.imports import Understood
    from craftwright.app.outfit.report import OutfitPlan

MAX_LOG_PAGE = 1_000_000
_QUICK_LOG_PAGE = 1_000
# An ordinary party's first status takes up to half of this, and would do so in a worker too.
_QUICK_STATUS_SECONDS = 0.2
# No preview has these `terms`, so with them `do` can only repeat an earlier answer or refuse.
_NOT_PREVIEWED = "none"


class Verified(Report):
    commands: int
    events: int


class Campaign:
    """A campaign file, opened as the GM or as one player.

    Each call is a transaction, and no lock is held between calls. Threads may share a campaign, and nothing
    needs closing. A call that cannot be carried out raises a `Refusal` and changes nothing.

    Example:
        >>> game = cw.Campaign.new("game.craft", "hourly")
        >>> _ = game.do(cw.commands.AddCharacter(name="Mira", edu=1, dex=2, coin=500))
        >>> gift = cw.commands.Give(who="Mira", to="stash", coin=40)
        >>> game.preview(gift).lines
        ['Mira pays 40 cp.', "The party's stash gets 40 cp."]
        >>> _ = game.do(gift)
        >>> game.status().characters[0].coin
        Fraction(460, 1)
    """

    def __init__(self, path: PathLike) -> None:
        """Open an existing campaign as its GM.

        Args:
            path: The campaign's file. One in an older format is backed up and then upgraded.
        """
        self._runner = Runner(Database(path))
        self._last_status = SimpleNamespace(was_slow=False)  # The copies that `seated` makes share this.

    @classmethod
    def new(
        cls, path: PathLike, rules: str, *, name: str | None = None, pack: PackSource = None, **setup: Any
    ) -> Self:
        """Create a campaign.

        Args:
            path: Where to keep it. An existing file is never overwritten.
            rules: "hourly" or "workshop".
            name: Its title. By default, the file's name.
            pack: House rules to use in place of the built-in ones.
            **setup: The ruleset's own settings, such as `preset` or `bands` for the hourly rules.

        Returns:
            The new campaign, opened as its GM.
        """
        ruleset, chosen = rulesets.named(rules), resolve(pack, rules)
        base = chosen.rules
        chosen = replace(chosen, rules=narrowed(ruleset.setup, setup, ruleset.name).applied(base))
        title = name or printable(Path(path).stem)[:100].strip() or "Campaign"
        with new_database(path) as tables:
            draft = Draft(View(tables, rulesets.bench(ruleset.name)))
            Founding(name=title, uid=uuid.uuid4().hex, pack=chosen, base=base).apply(draft)
            tables.append(draft.entry(Founding.verb), draft.events)
        return cls(path)

    @classmethod
    def restore(cls, export: File | PathLike, path: PathLike, *, replace: bool = False) -> Self:
        """Make a campaign from a backup or an export, which is checked first.

        Args:
            export: The backup or export. It is never changed.
            path: The campaign's file.
            replace: Whether to put it in place of the campaign at `path`, which may be in use or damaged.
                The old file is then kept beside it, as `NAME.replaced-DATE`.

        Returns:
            The restored campaign, opened as its GM.
        """
        if replace:
            put_back(export, path)
        else:
            archive.restore(export, path)
        return cls(path)

    @property
    def path(self) -> Path:
        """The campaign's file."""
        return self._runner.database.path

    @property
    def seat(self) -> str:
        """Who is acting: a character's id, or "gm"."""
        return self._runner.seat

    def release(self) -> None:
        """Close the file and free its caches. It is opened again when the campaign is next used."""
        self._runner.database.release()

    def guard_numbers(self) -> None:
        """From now on, give no item, job or event a used number, even after a backup is copied over the file.

        Call this before showing numbers that may be sent back much later, as pages and buttons do.
        """
        self._runner.database.guard_numbers()

    def origins(self, characters: Iterable[str]) -> dict[str, Origin]:
        """Identify characters in a way that survives a restore, after which an id may be used again.

        Args:
            characters: The characters' ids.

        Returns:
            For each id, a value that tells this character from any other who has had the id.
        """
        with self._runner.reading() as (_, tables):
            return {character: origin_of(tables, character) for character in characters}

    def as_player(self, who: str) -> Self:
        """Act as one character's player. Only the GM may call this.

        Args:
            who: The character's name or id.

        Returns:
            The same campaign, with only that player's rights.
        """
        with self.view() as view:
            return self.seated(view.character(who).id)

    def seated(self, seat: str, via: str = "") -> Self:
        """Act as someone whose id is already known, without looking them up. Only the GM may call this.

        Args:
            seat: Who is acting: a character's id, or "gm".
            via: Where their commands come from. It is recorded in the log.

        Returns:
            The same campaign, with only that person's rights.
        """
        check_gm(self.seat)
        seated = copy.copy(self)
        seated._runner = replace(self._runner, seat=seat, via=via)
        return seated

    @contextmanager
    def view(self) -> Iterator[View]:
        """Open the records for reading, in a `with` block. Writers wait until it ends, so keep it brief.

        Yields:
            The records as they stand at one moment.
        """
        with self._runner.reading() as (view, _):
            yield view

    @property
    def rules(self) -> Any:
        """The rules in force, with any house rules applied."""
        with self.view() as view:
            return view.rules

    @property
    def pack(self) -> Pack:
        """The campaign's rules and whole catalogue, with the text of the GM's own pack as `source`."""
        with self.view() as view:
            pack = view.pack
            return replace(pack, articles=Articles({key(a.name): a for a in pack.articles.values()}))

    @property
    def version(self) -> int:
        """A number that rises with every change to the campaign."""
        with self._runner.reading() as (_, tables):
            return tables.last_entry()

    @property
    def stamp(self) -> Stamp:
        """A value that differs after any change, even a backup put in the file's place."""
        with self._runner.reading() as (_, tables):
            return self._runner.stamp(tables)

    def preview(self, command: Command) -> Preview:
        """Say what a command will do, without storing anything or rolling any dice.

        Args:
            command: Any command, from `craftwright.commands`.

        Returns:
            Whose coin, hours and items it moves, and who must agree. If `do` would refuse the command,
            that refusal is raised.
        """
        return self._runner.preview(command)[0]

    def do(self, command: Command, *, request_id: str | None = None, terms: str | None = None) -> Done:
        """Carry out a command, or propose it if it needs someone else's agreement.

        Args:
            command: Any command, from `craftwright.commands`.
            request_id: Any text that identifies this request. A repeat with the same one acts only once.
            terms: The `terms` of a preview. If the command would now do something else, `Changed` is raised.

        Returns:
            What the command did.
        """
        return self.do_once(command, request_id, terms)[0]

    def do_once(
        self, command: Command, request_id: str | None, terms: str | None = None
    ) -> tuple[Done, bool]:
        """Carry out a command as `do` does, and also say whether the request was a repeat.

        Args:
            command: Any command, from `craftwright.commands`.
            request_id: As for `do`.
            terms: As for `do`.

        Returns:
            What the command did, and True if an earlier call with this `request_id` had already done it.
        """
        return self._runner.run(command, request_id, terms)

    def do_or_preview(
        self, command: Command, must_be_seen: Callable[[Preview], bool], request_id: str | None = None
    ) -> Done | Preview:
        """Carry out a command, unless a person should see its preview first.

        Args:
            command: Any command, from `craftwright.commands`.
            must_be_seen: A callback that says whether a preview has to be shown.
            request_id: As for `do`.

        Returns:
            What the command did, or its preview if nothing was done.
        """
        try:
            preview, known = self._runner.preview(command)
        except Refusal:
            pass  # This may be the second half of a double tap, which is answered as the first was.
        else:
            return preview if must_be_seen(preview) else self._runner.run(command, request_id, None, known)[0]
        return self.do(command, request_id=request_id, terms=_NOT_PREVIEWED)

    @in_worker_if_long
    def check(self, command: Command) -> Refusal | None:
        """Find out whether a command would be refused, without storing anything or rolling any dice.

        Args:
            command: Any command, from `craftwright.commands`.

        Returns:
            The refusal that `do` would raise, or None.
        """
        try:
            with self.view() as view:
                decide(view, self.seat, command)
        except Refusal as refusal:
            return refusal
        return None

    def status(self, *, forecasts: bool = True, card: bool = True) -> Status:
        """Report where everyone stands.

        Args:
            forecasts: Whether to work out when each job will end. It is quicker without.
            card: Whether to fill in the `card`. Without this it has only a title, which is quicker too.

        Returns:
            The day, each character's coin, hours and jobs, and whatever is waiting for an answer.
        """
        if not forecasts:
            return self._timed_status(False, card)[0]
        if has_workers() and self._status_may_be_slow():
            status, seconds = self._status_from_worker(card)
        else:
            try:
                with briefly_on_a_server(_QUICK_STATUS_SECONDS):
                    status, seconds = self._timed_status(True, card)
            except NotBrief:
                self._last_status.was_slow = True
                status, seconds = self._status_from_worker(card)
        self._last_status.was_slow = seconds > _QUICK_STATUS_SECONDS
        return status

    def _status_may_be_slow(self) -> bool:
        """Return whether the status should go straight to a worker, which would only delay a quick one."""
        with self.view() as view:
            return self._last_status.was_slow or bool(is_followed(view))

    def _timed_status(self, forecasts: bool, card: bool) -> tuple[Status, float]:
        """Return the status, and the seconds of processor time that it took."""
        began = time.thread_time()
        with self.view() as view:
            reader = StatusReader(view, self.seat, forecasts)
        return reader.status(card), time.thread_time() - began

    @in_worker
    def _status_from_worker(self, card: bool) -> tuple[Status, float]:
        return self._timed_status(True, card)

    def items(self, who: str | None = None) -> inventory.Inventory:
        """List what the party owns.

        Args:
            who: List only this character's items, or those of the "stash".

        Returns:
            The items and who holds them.
        """
        with self.view() as view:
            return inventory.inventory(view, who and view.holder(who).id)

    def sheet(self, who: str | None = None) -> Sheets:
        """Say what to change on Foundry character sheets to bring them up to date.

        Args:
            who: Report on only this character.

        Returns:
            What has changed for each character since their sheet was last imported.
        """
        with self.view() as view:
            return sheets_report(view, who)

    def item(self, name: str, who: str | None = None) -> inventory.ItemCard:
        """Describe one item.

        Args:
            name: Its name or number. An item that has left the campaign can be found only by its number.
            who: Whose it is, where several people have one of that name.

        Returns:
            The item's card.
        """
        with self.view() as view:
            numbered = name.rpartition(":")[2].lstrip("#").isdecimal()
            owner = who and view.holder(who).id
            found = view.owned(Item, name, owner, gone=True) if numbered else pick(view, name, owner).first
            return inventory.item_card(view, found)

    def articles(self, text: str = "", *, trade: str | None = None, limit: int = 1000) -> catalogue.Catalogue:
        """Search the campaign's catalogue.

        Args:
            text: Words to look for in each article's name and trade.
            trade: List only this trade's articles.
            limit: The most articles to list.

        Returns:
            The articles found, and how many match in all.
        """
        with self.view() as view:
            return catalogue.articles(text, trade=trade, limit=limit, pack=view.pack)

    def can_make(self, who: str | None = None) -> CanMake:
        """List the recipes that the party carries ingredients for.

        Args:
            who: The crafter. By default, whoever suits each recipe.

        Returns:
            The recipes, grouped by whether they can be made now.
        """
        with self.view() as view:
            return can_make(view, who)

    @in_worker
    def rank(self, who: str, **options: Any) -> Any:
        """Find what is most profitable for a character to make, under the workshop rules.

        Args:
            who: The crafter.
            **options: The options of `craftwright rank`, such as the `stars` of a borrowed workshop.

        Returns:
            A `Ranking` of what they can make with their coin, their hours and the workshops here.
        """
        with self.view() as view:
            ranking = view.bench.rank(view, who, options)
        return ranking()

    @in_worker
    def forecast(self, job: str | Begin, choices: ChoicesLike = None) -> Any:
        """Work out the odds of a job, allowing for the jobs that are queued ahead of it.

        Args:
            job: The name or number of a job under way, or a `Start` or `Repair` command that is not yet done.
            choices: Standing choices and a goal to assume. They are not stored.

        Returns:
            An `HourlyOdds` or a `WorkshopOdds`, to match the campaign's rules.
        """
        with self.view() as view:
            begin = None if isinstance(job, str) else bench_of(view).command(job.verb, job)
            records = begin.all_planned(view) if isinstance(begin, Begin) else [view.job(str(job))]
            reader = OddsReader(view, [_with_choices(view, record, choices) for record in records])
        return reader.odds()

    @in_worker
    def advise(self, job: str, choices: ChoicesLike = None) -> Advice:
        """Advise on the choice that a job is waiting at.

        Args:
            job: The job's name or number.
            choices: A goal to aim for, on top of the job's own. It is not stored.

        Returns:
            The options, with the best first.
        """
        with self.view() as view:
            record = _with_choices(view, view.job(job), choices)
            work_out = view.bench.advice(view, record, choices_of(view, record))
        return work_out()

    @in_worker
    def outfit(self, *wants: str, watch: Callable[[], None] | None = None, **options: Any) -> "OutfitPlan":
        """Plan who makes what, and what to buy, to equip the party by a deadline. Nothing is stored.

        Args:
            *wants: What the party needs, each like "bow" or "2 x bow=60 (for Mira)". With none, the
                campaign's wish list is planned again.
            watch: A callback that is called often during the search. It can stop the search by raising.
            **options: The options of `craftwright outfit`, such as `within`, `budget` and `confidence`.

        Returns:
            The plan, with its cost and its chance of being ready. Give it to `start_plan`.
        """
        from craftwright.app.outfit.report import plan_report
        from craftwright.app.outfit.situation import Situation

        asked = Outfit(wants=wants, **options)
        with self.view() as view:
            situations = [Situation(view, asked, seat=self.seat)]
            # Planned afresh, a queued job cannot keep a helper who is busy, so leaving it may be better.
            if situations[0].released:
                situations.insert(0, Situation(view, asked, releases=False, seat=self.seat))
        return plan_report(situations, watch or (lambda: None))

    def start_plan(
        self, plan: "OutfitPlan", *, token: str | None = None, request_id: str | None = None
    ) -> Done:
        """Start a whole plan as one command. From a player, it is a proposal to those concerned.

        Args:
            plan: What `outfit` returned.
            token: The `token` of a plan that was shown earlier. If this plan differs from it, it is refused.
            request_id: As for `do`.

        Returns:
            What the command did.
        """
        plan.check_can_start(token)
        return self.do(plan.command, request_id=request_id)

    def sets(self) -> catalogue.Sets:
        """List the named sets of articles that `outfit` accepts in place of single articles.

        Returns:
            Each set and what is in it.
        """
        with self.view() as view:
            return catalogue.sets_report(view)

    @in_worker_if_long
    def log(
        self,
        *,
        who: str | None = None,
        job: str | None = None,
        day: int | str | None = None,
        before: int | None = None,
        limit: int = 40,
    ) -> Log:
        """Read one page of the log, event by event. `story` gives a shorter account.

        Args:
            who: Show only this character's events.
            job: Show only this job's events.
            day: Show only this day, given by its number or its date.
            before: Show only events before the one with this number.
            limit: The most events to show.

        Returns:
            The latest events that match.
        """
        with self._paging(limit) as (view, tables):
            found = tables.log(**_filters(view, who, job, day), before=_in_range(before), limit=limit + 1)
            return log_report(view, tables, list(found), limit)

    @in_worker_if_long
    def story(
        self,
        *,
        who: str | None = None,
        job: str | None = None,
        day: int | str | None = None,
        before: int | None = None,
        limit: int = 30,
    ) -> Story:
        """Read one page of the log, as a line for each thing done. `log` has every event instead.

        Args:
            who: Tell only of this character.
            job: Tell only of this job.
            day: Tell only of this day, given by its number or its date.
            before: The `earlier` of a page, to get the page before it.
            limit: About how many lines to give. A command is never split between pages.

        Returns:
            The lines, grouped by day.
        """
        before = _in_range(before)
        with self._paging(limit) as (view, tables):
            return story_report(view, tables, **_filters(view, who, job, day), before=before, limit=limit)

    def town(self, name: str | None = None, *, who: str | None = None) -> TownGuide:
        """Describe the town where the party is.

        Args:
            name: A listed article. Each artisan then quotes a fee and a day for it.
            who: Who would order it. By default, a player's own character, or the stash for the GM.

        Returns:
            Its artisans, its market and its places to work.
        """
        with self.view() as view:
            own = None if self.seat == GM else self.seat
            return town_guide(view, view.holder(who).id if who else own, name or None)

    def latest_rolls(self, job: str, most: int) -> list[Event]:
        """Fetch a job's latest rolls, leaving out any that were undone or corrected.

        Args:
            job: The job's id.
            most: The most rolls to return.

        Returns:
            An event for each roll, oldest first.
        """
        with self._runner.reading() as (view, tables):
            replaced = superseded(view, [job])
            found = tables.log(job=job, counting=True, having="turn", limit=most + len(replaced))
            rolls = [each.event for each in found if each.seq not in replaced]
        return sorted(rolls, key=lambda event: (event.throw and event.throw.turn) or 0)[-most:]

    def events(self, after: int = 0, *, limit: int = 200) -> Feed:
        """Follow the campaign's events, resuming where an earlier call stopped.

        Args:
            after: The `last` of the previous answer, or 0 to begin at the start.
            limit: The most events to return.

        Returns:
            The next events, and the `last` to give next time.
        """
        with self._paging(limit) as (view, tables):
            feed = feed_report(view, tables, after, limit)
        self.guard_numbers()
        return feed

    def _paging(self, limit: int) -> AbstractContextManager[tuple[View, Tables]]:
        if not 1 <= limit <= MAX_LOG_PAGE:
            raise Illegal("That many events cannot be shown.", f"Ask for 1 to {MAX_LOG_PAGE:,}.", "limit")
        return self._runner.reading(long=limit > _QUICK_LOG_PAGE)

    @in_worker
    def money(
        self, *, who: str | None = None, job: str | None = None, day: int | str | None = None
    ) -> accounts.Money:
        """Report where the money went.

        Args:
            who: Count only this character's money.
            job: Count only this job.
            day: Count only this day, given by its number or its date.

        Returns:
            The totals of what was gained and spent.
        """
        with self._runner.reading(long=True) as (view, tables):
            filters = _filters(view, who, job, day)
            found = tables.log(**filters, counting=True, having="facts")
            return accounts.money_report(view, found, filters["who"], whole=job is None and day is None)

    @in_worker
    def ledger(self) -> str:
        """List every movement of coin and materials, leaving out any that were undone.

        Returns:
            The text of a CSV file.
        """
        with self._runner.reading(long=True) as (view, tables):
            return accounts.ledger_csv(view, tables.log(counting=True, having="facts"))

    @in_worker_if_long
    def report(self, number: int | None = None) -> Report:
        """Sum up a downtime.

        Args:
            number: Which downtime, counting from 1. By default, the latest.

        Returns:
            What each character did in it.
        """
        with self._runner.reading(long=True) as (view, tables):
            return downtime_report(view, tables, number)

    @in_worker
    def read(self, *sources: File | PathLike, **options: Any) -> "Understood":
        """Read price lists or Foundry files under this campaign's rules, without storing anything.

        Args:
            *sources: The files.
            **options: The options of `craftwright import`, such as `coin` and `skip_unclear`.

        Returns:
            What was found, and what storing it would change. Give it to `store`.
        """
        from craftwright.app.importing.import_preview import with_changes
        from craftwright.app.importing.imports import read_any

        check_gm(self.seat)
        understood = read_any(sources, pack := self.pack, asked := ImportOptions(**options))
        with self.view() as view:
            return with_changes(Draft(view, self.seat), pack, understood, asked.keep)

    def store(self, understood: "Understood", *, request_id: str | None = None) -> Done:
        """Add imported articles and characters to the campaign.

        Args:
            understood: What `read` returned.
            request_id: As for `do`.

        Returns:
            What the command did.
        """
        return self.do(Import(goods=understood.goods), request_id=request_id)

    @in_worker
    def adopting(self, pack: Pack | File | PathLike) -> Adopt:
        """Build the command that adopts a pack, so that it can be tried or previewed first.

        Args:
            pack: The pack or its file. "latest" means the campaign's own pack, with the trades and articles
                that are new in this release.

        Returns:
            The command. It keeps the campaign's house rules wherever the pack does not set a figure.
        """
        check_gm(self.seat)
        with self.view() as view:
            base, rules = base_of(view), view.rules
            chosen = latest_pack(view) if pack == LATEST else open_pack(pack)
        return Adopt(pack=laid_over(chosen, base, rules), base=chosen.rules, over=rules)

    @in_worker
    def trial(self, adopt: Adopt) -> Pack:
        """Do a dry run of adopting a pack. If adopting it would be refused, that refusal is raised.

        Args:
            adopt: What `adopting` returned.

        Returns:
            The rules and the whole catalogue that the campaign would then have.
        """
        with self.view() as view:
            _, draft = decide(view, self.seat, adopt)
            articles = {key(listing.name): listing.article for listing in draft.all(Listing)}
        return replace(adopt.pack, articles=Articles(articles))

    def adopt(self, pack: Pack | File | PathLike, *, request_id: str | None = None) -> Done:
        """Play under another pack from now on.

        Args:
            pack: As for `adopting`.
            request_id: As for `do`.

        Returns:
            What the command did.
        """
        return self.do(self.adopting(pack).model_copy(update={"over": None}), request_id=request_id)

    @in_worker
    def verify(self) -> Verified:
        """Replay the log, and raise a `Refusal` if the stored state differs from it or does not add up.

        Returns:
            How many commands and events were checked.
        """
        with self._runner.reading(long=True) as (_, tables):
            verify(tables)
            commands, events = tables.last_command(), tables.count_events()
        lead = f"Replaying {counted(events, 'event')} gives the stored state, and every balance adds up."
        return Verified(card=Card("The campaign is sound", lead), commands=commands, events=events)

    def export(self, path: PathLike) -> None:
        """Write the whole campaign as JSON, which `restore` reads. Only the GM may call this.

        Args:
            path: The file to write.
        """
        check_gm(self.seat)
        with self._runner.reading(long=True) as (_, tables):
            archive.export(tables, path, like=self.path)

    @in_worker
    def export_text(self) -> str:
        """Export the whole campaign without writing a file. Only the GM may call this.

        Returns:
            The JSON that `export` would write.
        """
        check_gm(self.seat)
        with self._runner.reading(long=True) as (_, tables):
            return "".join(archive.export_lines(tables))

    @overload
    def backup(self) -> bytes: ...
    @overload
    def backup(self, path: PathLike) -> None: ...
    def backup(self, path: PathLike | None = None) -> bytes | None:
        """Copy the campaign's file. Only the GM may call this, and a damaged campaign is refused.

        Args:
            path: A new file to write the copy to.

        Returns:
            The copy's bytes if there is no `path`, and otherwise None.
        """
        check_gm(self.seat)
        with remembering_damage(self.path):
            if path is None:
                return checked_bytes(self.path)
            back_up(self.path, path)
        return None


def _with_choices(view: View, record: JobRecord, choices: ChoicesLike) -> JobRecord:
    return supposing(view, record, given(view.bench.ruleset.read_choices(choices)))


def _in_range(number: int | None) -> int | None:
    """Return a number from the log, cut down to one that SQLite can hold."""
    return number and min(abs(number), 2**62)


def _filters(view: View, who: str | None, job: str | None, day: int | str | None) -> Document:
    """Turn the names and the date that a user typed into the ids and the day that the log holds."""
    who, job = who and view.anyone(who).id, job and view.owned(JobRecord, job, gone=True).id
    if isinstance(day, str):
        settings = view.settings
        latest = settings.day + settings.downtime.days if settings.downtime else view.today
        with about("day"):
            day = settings.dates.read(day, latest, past=True)
    return {"who": who or None, "job": job or None, "day": day and _in_range(max(day, 0))}
