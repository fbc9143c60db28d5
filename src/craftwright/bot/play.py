"""What each slash command and button does, and what it replies. `app` decides who may do what."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import Field, TypeAdapter, create_model

from craftwright import rulesets
from craftwright.app.access import check_gm
from craftwright.app.background.deferred import Deferred
from craftwright.app.campaign import Campaign
from craftwright.app.import_offers import offer_import
from craftwright.app.importing.import_options import ImportOptions
from craftwright.app.importing.imports import SHOWN
from craftwright.app.outfit.report import OutfitPlan
from craftwright.app.outfit.request import Outfit
from craftwright.app.play import forecast, play
from craftwright.app.previews.preview import Changed, Preview
from craftwright.app.reports import catalogue
from craftwright.app.reports.status import Status
from craftwright.app.server.page_links import no_pages
from craftwright.bot.reply import Button, Post, Tone, label, with_preview
from craftwright.bot.seating import Seating
from craftwright.bot.typed import declared, fields_of, request
from craftwright.bot.uploads import OpenQuestion, held_import, hold_import
from craftwright.bot.waiting import question, waiting
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.jobs import Begin
from craftwright.campaign.state.records import Proposal
from craftwright.campaign.work.rework import NeedsAnswer
from craftwright.campaign.work.stint import MAX_ROLLED_HOURS
from craftwright.core.card import Card
from craftwright.core.errors import Illegal, Malformed, Refusal, listed
from craftwright.core.files import File
from craftwright.core.model import Document, Report, Request
from craftwright.core.names import key
from craftwright.core.needs import Choice
from craftwright.core.verdict import BAD_OUTCOMES
from craftwright.engine.options import given
from craftwright.engine.pack import Pack
from craftwright.packs.load import builtin
from craftwright.rulesets import commands
from craftwright.rulesets.combined import Choices

CARD = TypeAdapter(Card)
_CHANGED = "Things have changed, so nothing was done yet"
_NO_TERMS = "unknown"
"""The terms of a button that an earlier release drew. They match no preview, so a new one is shown."""
_AFRESH = Post(Card(_CHANGED), is_private=True, replaces_buttons=True, tone="waiting")


@cache
def one_off_model(name: str) -> type[Request]:
    """Return a request with all the options of a ruleset's one-off job: its task, dice and choices."""
    ruleset = rulesets.named(name)
    choices = ruleset.choices, Field(default_factory=ruleset.choices)
    model: type[Request] = create_model(
        f"Bot{name}", __base__=(ruleset.any_task, ruleset.rolling), choices=choices
    )
    return model


def _cannot_start(post: Post, refusal: Refusal) -> Post:
    return replace(post, card=replace(post.card, lead=f"{post.card.lead}\nIt cannot be started: {refusal}"))


def _work(character: object, downtime: object, span: object, buys: bool) -> Command:
    """Return the command of a work button. `span` is `day`, `all` or a job's number."""
    fields: Document = {"who": f"character:{character}", "downtime": str(downtime)}
    if span == "day":
        fields["hours"] = "1 day"
    elif span != "all":
        fields["job"] = str(span)
    if buys:
        fields["buy"] = True
    return commands.Work.model_validate(fields)


class Call(Seating):
    """One slash command, or one press of a button."""

    @property
    def campaign(self) -> Campaign:
        return self.channels.campaign(self.binding, self.caller.user)

    def _campaign_for(self, command: Command) -> Campaign:
        """Return the campaign with the rights of whichever of the caller's characters a command concerns."""
        binding, concerned = self.binding, list[str]()
        if len(binding.characters(self.caller.user)) > 1:
            with suppress(Refusal), self.channels.campaign(binding).view() as view:
                if isinstance(command, commands.Approve | commands.Decline):
                    concerned += command.settled_by(view.owned(Proposal, command.proposal))
                else:
                    concerned += command.actors(view)
        return self.channels.campaign(binding, self.caller.user, concerned)

    def _check_room(self, is_upload: bool = False) -> None:
        """Refuse to add to a campaign that is past the server's limits on disk."""
        if room := self.channels.room:
            if is_upload:
                room.check_disk()
            room.check_may_grow(self.channels.path(self.binding))

    def _button(self, label: str, *action: object, style: Any = "secondary") -> Button:
        """Return a button that stops working if the channel is bound to another campaign."""
        return Button(label, (action[0], self.binding.mark, *action[1:]), style)

    def _shown(self, card: Card, *buttons: Button, is_private: bool = True, **more: Any) -> Post:
        """Return a post of a card's answer. Any working is left out, and gets a button that shows it."""
        if card.working or card.charts:
            kept = self.channels.keep(CARD.dump_python(replace(card, lead="", facts=()), mode="json"))
            buttons += (Button("Working", ("working", "", kept)),)
            facts = tuple(replace(fact, ruling=False) for fact in card.facts)
            card = replace(card, working=(), charts=(), tables=(), facts=facts)
        return Post(card, buttons, is_private, **more)

    def show(self, report: Report) -> Post:
        return self._shown(report.card)

    def pack(self, rules: str | None) -> Pack:
        """Return the named rules, or else this channel's. The house rules of its campaign count."""
        binding = self.channels.find(self.caller.channel, self.caller.parent)
        pack = self.channels.campaign(binding).pack if binding else None
        if pack and rules in (None, pack.rules.ruleset):
            return pack
        if not rules:
            raise Malformed("No rules were named.", f"Choose {listed(rulesets.NAMES, 'or')}.")
        return builtin(rules)

    def _one_off(self, typed: Document) -> tuple[Any, Any, Document]:
        """Return the job, the choices and the dice options that were typed."""
        pack = self.pack(typed.pop("rules", None))
        name = pack.rules.ruleset
        ruleset, asked = rulesets.named(name), request(one_off_model(name), typed)
        task = ruleset.any_task.model_validate(given(asked, *ruleset.any_task.model_fields))
        return task.job(pack), getattr(asked, "choices", None), given(asked, *ruleset.rolling.model_fields)

    def odds(self, typed: Document) -> list[Post]:
        job, choices, dice = self._one_off(typed)
        if dice:
            raise Illegal("Odds need no dice.", "Leave them out, or use /roll.")
        return [self.show(forecast(job, choices))]

    def roll(self, typed: Document) -> list[Post]:
        return self.roll_job(*self._one_off(typed))

    def roll_job(self, job: Any, choices: Any, dice: Document) -> list[Post]:
        card = play(job, choices=choices, most_hours=MAX_ROLLED_HOURS, **dice).card
        notes = (*card.notes, "These dice were typed or seeded.") if dice else card.notes
        return [self._shown(replace(card, notes=notes), is_private=False, tone="good")]

    def articles(self, text: str, limit: int, trade: str | None = None) -> catalogue.Catalogue:
        with suppress(Refusal):
            return self.campaign.articles(text, trade=trade, limit=limit)
        return catalogue.articles(text, trade=trade, limit=limit)

    def catalogue(self, typed: Document) -> list[Post]:
        return [self.show(self.articles(typed["search"], 20))]

    def _work_buttons(self, status: Status, who: str | None, says_whose: bool = False) -> Iterator[Button]:
        crafter = next((each for each in status.characters if each.id == who), None)
        if not (crafter and crafter.jobs):
            return
        if crafter.hours_left == 0 or any(job.prompt for job in crafter.jobs):
            return
        spans = {"day": f"{crafter.name} works a day", crafter.jobs[0].number: "Until it is done"}
        if status.downtime:
            spans["all"] = "The whole downtime"
        campaign = self.channels.campaign(self.binding, self.caller.user, [crafter.id])
        buys = status.must_buy(crafter.id)
        for span, text in spans.items():
            work = crafter.number, status.downtime_number, span
            try:
                preview = campaign.preview(_work(*work, buys))
            except Refusal:
                continue
            style = "primary" if span == "day" else "secondary"
            if says_whose and span != "day":
                text = f"{crafter.name}: {text.lower()}"
            text = label(preview, text, f"Propose: {text}")
            yield self._button(text, "work", *work, preview.terms, "buy" if buys else "", style=style)

    def status(self, typed: Document) -> list[Post]:
        status = self.campaign.status()
        own = self.binding.characters(self.caller.user)
        buttons = [
            button for character in own for button in self._work_buttons(status, character, len(own) > 1)
        ]
        seats = self._own_seats()
        unread = [answer.entry for answer in status.answers if seats.intersection(answer.to)]
        unread += [news.entry for news in status.deliveries if news.to in seats]
        if unread:
            buttons.append(self._button("I have read the answers", "dismiss", max(unread)))
        # What waits on the caller is asked again, in case its first message is far up the channel.
        open_now = waiting(self.channels, self.binding, status)
        asked = [replace(ask(), is_private=True) for _, users, ask in open_now if self.caller.user in users]
        return [Post(status.card, tuple(buttons), is_private=True), *asked]

    def _own_seats(self) -> set[str]:
        """Return every seat that the caller acts from: the GM's, or each of their characters'."""
        binding, user = self.binding, self.caller.user
        return {binding.seat(user), *(binding.seat(user, [own]) for own in binding.characters(user))}

    def press_dismiss(self, entry: str) -> list[Post]:
        self._check_room()
        for seat in sorted(self._own_seats()):
            self.channels.campaign(self.binding, self.caller.user, [seat]).do(
                commands.Dismiss(up_to=int(entry))
            )
        return [Post(Card("Marked as read", "/status will not show those answers again."), is_private=True)]

    def items(self, typed: Document) -> list[Post]:
        if "item" in typed:
            return [self.show(self.campaign.item(typed["item"], typed.get("who")))]
        return [self.show(self.campaign.items(typed.get("who")))]

    def can_make(self, typed: Document) -> list[Post]:
        return [self.show(self.campaign.can_make(typed.get("who")))]

    def log(self, typed: Document) -> list[Post]:
        read = self.campaign.log if typed.get("rolls") else self.campaign.story
        return [self.show(read(who=typed.get("who"), limit=15))]

    def town(self, typed: Document) -> list[Post]:
        return [self.show(self.campaign.town(typed.get("name"), who=typed.get("who")))]

    def report(self, typed: Document) -> list[Post]:
        return [Post(self.campaign.report().card)]

    def job_odds(self, typed: Document) -> list[Post]:
        return [self.show(self.campaign.forecast(typed.pop("job"), request(Choices, typed)))]

    def _command(self, model: type[Command], typed: Document) -> Command:
        """Build a command from typed options. It is for the caller's character, unless it names another."""
        own, asks = self.binding.seats.get(self.caller.user), declared(model, "who")
        self.binding.seat(self.caller.user)  # This refuses a caller who has no seat.
        is_party_wide = self.caller.user in self.binding.gms and asks and not asks.field.is_required()
        if own and asks and not is_party_wide and "--who" not in typed.get("more", ""):
            typed = {"who": own} | typed
        if asks and asks.field.is_required() and "who" not in fields_of(model, typed):
            raise Malformed("No character was named.", "Say whose it is with the option who.")
        return request(model, typed)

    def plan(self, model: type[Begin], typed: Document) -> list[Post]:
        command = self._command(model, typed)
        assert isinstance(command, Begin)
        return self.show_plan(command)

    def show_plan(self, command: Begin) -> list[Post]:
        campaign = self._campaign_for(command)
        post = self.show(campaign.forecast(command))
        try:
            return [self._offer(post, command, campaign.preview(command))]
        except Refusal as refusal:
            return [self._offer_to_buy(_cannot_start(post, refusal), command)]

    def _offer_to_buy(self, post: Post, command: Begin) -> Post:
        """Add a button that buys a refused job's missing ingredients and tools, if it could then start."""
        if not isinstance(command, commands.Start):
            return post
        buying = command.model_copy(update={"buy_missing": True})
        try:
            preview = self._campaign_for(buying).preview(buying)
        except Refusal:
            return post
        return self._offer(post, buying, preview, "Buy what is missing and start")

    def _offer(self, post: Post, command: Command, preview: Preview, text: str = "") -> Post:
        """Add a command's preview to a post, with a button that gives the command on just those terms."""
        fields = command.model_dump(mode="json", exclude_defaults=True)
        kept = self.channels.keep({"verb": command.verb, "shown": preview.terms} | fields)
        text = label(preview, text or ("Start it" if isinstance(command, Begin) else "Do it now"))
        button = self._button(text, "start", kept, style="success")
        return replace(post, card=with_preview(post.card, preview), buttons=(button, *post.buttons))

    def press_start(self, kept: str) -> list[Post]:
        fields = self.channels.kept(kept)
        terms = fields.pop("shown", _NO_TERMS)
        return self._do_as_shown(commands.VERBS[fields.pop("verb")].model_validate(fields), terms)

    def _do_as_shown(self, command: Command, terms: str) -> list[Post]:
        """Give a button's command. If it would no longer do what was shown, offer it afresh instead."""
        try:
            return self._do(command, terms)
        except Changed as changed:
            post = replace(_AFRESH, card=Card(_CHANGED, changed.preview.summary))
            return [self._offer(post, command, changed.preview)]

    def do(self, model: type[Command], typed: Document) -> list[Post]:
        return self.give(self._command(model, typed))

    def _ask_for_correction(self, command: commands.Correct, needed: NeedsAnswer) -> Post:
        """Ask for a roll or a choice that a correction newly needs. Nothing is stored until it has all."""
        with self.campaign.view() as view:
            fields = given(command) | command.pinned(view) | {"then": needed.accepted}
        kept = self.channels.keep(fields)
        if isinstance(needed.need, Choice):
            buttons = [self._button(each.capitalize(), "correct", kept, each) for each in needed.need.options]
        else:
            buttons = [self._button("Enter my dice", "more-dice", kept, style="primary")]
        card = Card("One more thing is needed", needed.cause)
        return Post(card, tuple(buttons), is_private=True, replaces_buttons=True, tone="waiting")

    def press_correct(self, kept: str, answer: str) -> list[Post]:
        command = commands.Correct.model_validate(self.channels.kept(kept))
        return self.give(command.answered(command.then, answer))

    def give(self, command: Command, preview: bool = False, yes: bool = False) -> list[Post]:
        """Give a command, or first show what it would do.

        That is shown if `preview` asks for it, or if it needs confirming and `yes` has not been said.
        """
        try:
            shown = self._campaign_for(command).preview(command)
        except NeedsAnswer as needed:
            assert isinstance(command, commands.Correct)
            return [self._ask_for_correction(command, needed)]
        if not preview and (yes or not shown.needs_confirming):
            return self._do(command)
        post = Post(Card("Check this first", shown.summary), is_private=True, tone="waiting")
        return [self._offer(post, command, shown)]

    def import_file(self, typed: Document) -> list[Post]:
        """Show what an attached file holds, with a button to store it."""
        check_gm(self.binding.seat(self.caller.user))
        self._check_room(is_upload=True)
        file, options = typed.pop("file").download(), given(request(ImportOptions, typed))
        return self._read_file(file, options)

    def press_keep(self, held: str, side: str) -> list[Post]:
        file, options, conflict = held_import(held, OpenQuestion)
        return self._read_file(file, options | {"keep": [*options.get("keep", ()), f"{conflict}={side}"]})

    def _read_file(self, file: File, options: Document) -> list[Post]:
        understood, command = offer_import(self.campaign, [file], options, SHOWN)
        if understood.namesakes:
            name = understood.namesakes[0]
            remedy = f"Import it again, and give namesake as {name}=same or {name}=other."
            raise Illegal(f"There is already a {name} here. Is this the same person?", remedy)
        if unanswered := understood.unanswered:
            conflict = unanswered[0]
            held = hold_import(OpenQuestion(file, options, conflict.id))
            buttons = tuple(self._button(text, "keep", held, side) for side, text in conflict.choices.items())
            title = "Nothing is stored yet" + (f": {len(unanswered)} questions" if unanswered[1:] else "")
            return [Post(Card(title, conflict.question), buttons, is_private=True, tone="waiting")]
        terms = self.campaign.preview(command).terms
        button = self._button("Store it", "import", hold_import(command), terms, style="success")
        return [Post(understood.card, (button,), is_private=True, tone="waiting")]

    def press_import(self, held: str, terms: str) -> list[Post]:
        try:
            return self._do(held_import(held, Deferred), terms)
        except Changed:
            raise Illegal("The campaign has changed since that preview.", "Attach the file again.") from None

    def link(self, typed: Document) -> list[Post]:
        if not self.channels.pages:
            raise no_pages()
        url = self.channels.pages.link(
            self.binding, self.caller.user, typed["user_name"], typed.get("new", False)
        )
        lead = "Keep it to yourself: anyone who has it can act as you. If it gets out, use /link with new."
        return [Post(Card("Your own page", lead), (Button("Open my page", (), url=url),), is_private=True)]

    def _do(self, command: Command, terms: str | None = None) -> list[Post]:
        """Give a command, and return the posts that tell what it did."""
        campaign = self._campaign_for(command)
        if isinstance(command, commands.Work) and command.who and not command.dice:
            with campaign.view() as view:
                worker = view.character(command.who).id
            for prompt in campaign.status(forecasts=False).prompts:
                if prompt.who == worker:
                    return [replace(question(self.channels, self.binding, prompt), is_private=True)]
        self._check_room()
        done, is_repeat = campaign.do_once(command, self.caller.request_id, terms)
        if is_repeat:
            raise Illegal("That has been done already.", "It counts once.")
        if done.proposed:  # The channel hears of it when those whom it waits on are asked.
            card = Card("Proposed", "You will hear here when it is settled.")
            return [Post(card, is_private=True, changed=True)]
        status, who = campaign.status(forecasts=False), getattr(command, "who", None)
        crafter = next(
            (c.id for c in status.characters if who in (c.id, c.name) or key(who or "") == key(c.name)), None
        )
        lines = [line for line in done.lines[-12:] if line != done.summary]
        card = Card(done.summary, "\n".join([*lines, *done.waits]), notes=tuple(done.warnings))
        buttons = () if done.waits else tuple(self._work_buttons(status, crafter))
        tone: Tone = "waiting" if done.waits else "plain"
        results = [
            self._shown(result, is_private=False, tone="bad" if outcome in BAD_OUTCOMES else "good")
            for result, outcome in zip(done.results_to_show, done.result_outcomes, strict=False)
        ]
        return [Post(card, buttons, done.command is None, changed=True, tone=tone), *results]

    def outfit(self, typed: Document) -> list[Post]:
        wants = [want for want in typed.pop("wants", "").split(";") if want.strip()]
        asked = request(Outfit, typed).model_dump(mode="json", exclude_defaults=True)
        return self.plan_outfit(wants, asked)

    def plan_outfit(self, wants: list[str], asked: Document, start: bool = False) -> list[Post]:
        plan = self.campaign.outfit(*wants, **asked)
        if start:
            plan.check_can_start(None)
            return self._do(plan.command)
        return [self._offer_plan({"wants": wants, "asked": asked}, plan)]

    def _offer_plan(self, saved: Document, plan: OutfitPlan) -> Post:
        """Return the party's plan and its preview, with buttons to start just that plan or see another."""
        others = tuple(
            self._button(f"See plan {row.pick}", "outfit", self.channels.keep(saved | {"pick": row.pick}))
            for row in plan.tradeoffs
            if not row.is_shown
        )
        try:
            plan.check_can_start(None)
            preview = self.campaign.preview(plan.command)
        except Refusal as refusal:
            return _cannot_start(Post(plan.card, others, is_private=True), refusal)
        kept = self.channels.keep(saved | {"token": plan.token, "shown": preview.terms})
        button = self._button(label(preview, "Start it all"), "outfit", kept, style="success")
        return Post(with_preview(plan.card, preview), (button, *others), is_private=True)

    def press_outfit(self, kept: str) -> list[Post]:
        saved = self.channels.kept(kept)
        asked = saved["asked"] | ({"pick": saved["pick"]} if "pick" in saved else {})
        plan = self.campaign.outfit(*saved["wants"], **asked)
        if "pick" in saved:  # This button only shows another plan.
            return [self._offer_plan({"wants": saved["wants"], "asked": asked}, plan)]
        if not plan.command.steps:  # It has been started already, or there is nothing to make or buy.
            return self._do(plan.command)
        if plan.token == saved["token"]:
            plan.check_can_start(None)
            with suppress(Changed):
                return self._do(plan.command, saved.get("shown", _NO_TERMS))
        notice = replace(_AFRESH, card=Card(_CHANGED, "Here is the plan as it stands now."))
        return [notice, self._offer_plan({"wants": saved["wants"], "asked": asked}, plan)]

    def press_work(
        self, character: str, downtime: str, span: str, terms: str = _NO_TERMS, buys: str = ""
    ) -> list[Post]:
        return self._do_as_shown(_work(character, downtime, span, bool(buys)), terms)

    def press_answer(self, character: str, prompt: str, answer: str) -> list[Post]:
        return self._do(commands.Answer(who=f"character:{character}", prompt=prompt, answer=answer))

    def press_settle(
        self, proposal: str, answer: str, terms: str = _NO_TERMS, absent: str = ""
    ) -> list[Post]:
        def is_open() -> bool:
            return proposal in [str(each.number) for each in self.campaign.status(forecasts=False).proposals]

        if not is_open():
            cause = f"Proposal {proposal} has been settled or taken back, or has lapsed."
            raise Illegal(cause, "/status has any that are open.")
        yes = commands.Approve(
            proposal=proposal, terms=terms, absent=f"character:{absent}" if absent else None
        )
        first, *rest = self._do(yes if answer == "yes" else commands.Decline(proposal=proposal))
        return [replace(first, leaves_buttons=is_open()), *rest]

    def press(self, action: str, mark: str, *values: str) -> list[Post]:
        """Carry out a button's action, with the method whose name is `press_` and then that action."""
        if action == "working":
            return [Post(CARD.validate_python(self.channels.kept(values[0])), is_private=True)]
        if mark != self.binding.mark:
            raise Illegal("That button is from another campaign.", "This channel has moved on.")
        replies: list[Post] = getattr(self, f"press_{action}")(*values)
        return replies
