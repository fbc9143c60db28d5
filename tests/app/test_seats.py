"""Who is let in to which campaign, and as whom."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.limits import Limits, TooOften
from craftwright.app.server.seats import GUEST, INVITED, VISITOR, Seat, Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM

MIRA, TOBIN = "character:1", "character:2"
HOST = Seat()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = CampaignFolder(tmp_path_factory.mktemp("campaigns"))
    for name in ("one", "two"):
        campaign = folder.campaign(folder.create(name, "hourly"))
        for character in ("Mira", "Tobin"):
            campaign.do(c.AddCharacter(name=character, edu=0, dex=0))
    return folder


@pytest.fixture
def seats(folder):
    return Seats(folder, Tokens())


def seat_of(seats, slug, who):
    return seats.seat(seats.token(slug, who))


@pytest.mark.parametrize(
    ("seat", "is_a"),
    [
        (HOST, {"gm", "host", "first gm", "member", "gm here"}),
        (Seat(GM, slug="one"), {"gm", "first gm", "member", "gm here"}),
        (Seat(GM, slug="one", origin="ab12"), {"gm", "member", "gm here"}),
        (Seat(GM, slug="two"), {"gm", "first gm"}),
        (Seat(MIRA, slug="one"), {"player", "member"}),
        (Seat(MIRA, slug="two"), {"player"}),
        (Seat(MIRA), {"player"}),
        (Seat(GUEST, slug="one"), {"member"}),
        (Seat(INVITED, slug="one"), set()),
        (Seat(VISITOR, slug="one"), set()),
    ],
)
def test_what_each_kind_of_seat_is(seat, is_a):
    answers = {
        "gm": seat.is_gm,
        "host": seat.is_host,
        "first gm": seat.is_first_gm,
        "player": seat.is_player,
        "member": seat.belongs_to("one"),
        "gm here": seat.is_gm_of("one"),
    }
    assert {what for what, answer in answers.items() if answer} == is_a


def test_a_table_is_local_only_if_it_says_so_or_keeps_no_links(folder):
    tables = Seats(folder), Seats(folder, Tokens(), local=True), Seats(folder, Tokens())
    assert [(table.local, table.is_open) for table in tables] == [
        (True, False),
        (True, False),
        (False, False),
    ]


def test_only_the_host_knows_of_other_campaigns(seats):
    known = [seats.slugs_for(seat) for seat in (HOST, Seat(GM, slug="two"), Seat(INVITED), Seat(VISITOR))]
    assert known == [["one", "two"], ["two"], [], []]
    assert sorted(path.stem for path in seats.paths()) == ["one", "two"]


def test_a_table_with_one_campaign_has_no_host_and_starts_no_other(folder):
    campaign = folder.campaign("one")
    seats = Seats(campaign, Tokens(), is_open=True)
    assert (seats.slugs(), seats.paths(), seats.names(HOST)) == ([""], [campaign.path], ("The GM", ""))
    assert not seats.may_start(HOST)
    with pytest.raises(cw.Forbidden, match="needs an invitation"):
        seats.start(HOST, "Another", "hourly")


def test_each_seat_is_named_with_its_campaign(seats):
    held = HOST, seat_of(seats, "one", GM), seat_of(seats, "two", TOBIN)
    assert [seats.names(seat) for seat in held] == [("The host", ""), ("The GM", "one"), ("Tobin", "two")]


def test_a_seat_opens_its_own_campaign_with_its_own_rights(seats):
    mira = seat_of(seats, "one", MIRA)
    assert [seats.campaign("one", seat).seat for seat in (mira, Seat(GM, slug="one"), HOST)] == [MIRA, GM, GM]
    for slug, seat, cause in (
        ("two", mira, "no working link"),
        ("two", Seat(GM, slug="one"), "no working link"),
        ("one", mira._replace(uid="of a deleted campaign"), "no working link"),
        ("one", mira._replace(origin="someone else"), "no longer in the campaign"),
        ("one", Seat(GUEST, slug="one"), "no character in this campaign yet"),
    ):
        with pytest.raises(cw.Forbidden, match=cause):
            seats.campaign(slug, seat)


def test_a_seats_own_link_stays_the_same_until_it_is_renewed(seats):
    old = seats.token("one", MIRA)
    assert seats.token("one", MIRA) == old
    new = seats.token("one", MIRA, renew=True)
    assert (seats.seat(old), seats.seat(new).who) == (None, MIRA)


def test_an_issued_link_opens_each_of_its_characters_once(seats):
    link = seats.issue("one", [TOBIN, MIRA, TOBIN], "Sam")
    assert ([seat.who for seat in seats.seats_of(link.token)], link.label) == ([TOBIN, MIRA], "Sam")
    assert seats.seat(link.token).who == TOBIN
    again = seats.issue("one", [MIRA], holder=link.holder)
    assert (again.token, [seat.who for seat in again.seats]) == (link.token, [MIRA])


def test_renewing_or_revoking_a_link_touches_no_other(seats):
    seats.token("one", GM)
    sam, kim = seats.issue("one", [MIRA]), seats.issue("one", [GM])
    assert (seats.issued("one"), seats.other_gms("one"), seats.issued("two")) == ([sam, kim], [kim], [])
    renewed = seats.renew("one", sam.holder)
    assert (seats.seats_of(sam.token), seats.seats_of(renewed.token)) == ([], sam.seats)
    seats.revoke("one", sam.holder)
    with pytest.raises(cw.Unknown, match="has been revoked"):
        seats.renew("one", sam.holder)
    assert seats.issued("one") == [kim]


def test_a_campaign_is_handed_over_only_to_another_gm(seats):
    first, player, kim = seats.token("one", GM), seats.issue("one", [MIRA]), seats.issue("one", [GM], "Kim")
    owner, added = Seat(GM, slug="one"), kim.seats[0]
    for holder in ("nobody", player.holder):
        with pytest.raises(cw.Unknown, match="not one of the other GMs"):
            seats.hand_over("one", holder)
    assert (seats.seat(first), seats.is_heir(owner), added.is_first_gm) == (owner, False, False)

    assert seats.hand_over("one", kim.holder) == "Kim"
    assert (seats.seat(first), seats.seat(kim.token), seats.other_gms("one")) == (None, owner, [])
    others = HOST, added, player.seats[0], Seat(GM, slug="two")
    for seat in others:
        seats.note_link_saved(seat)
    assert [seats.is_heir(seat) for seat in (owner, *others)] == [True, False, False, False, False]
    seats.note_link_saved(owner)
    assert (seats.is_heir(owner), seats.seat(kim.token)) == (False, owner)


def test_revoking_a_campaigns_links_spares_its_neighbour(seats):
    tokens = [seats.token("one", GM), seats.issue("one", [MIRA]).token, seats.token("two", GM)]
    seats.revoke_all("one")
    assert [seats.seat(token) for token in tokens] == [None, None, Seat(GM, slug="two")]


def test_a_gms_link_does_not_open_a_new_campaign_at_the_same_address(tmp_path):
    seats = Seats(CampaignFolder(tmp_path), Tokens())
    stale = [seats.token("one", GM), seats.token("one", GUEST)]
    assert seats.folder.create("one", "hourly") == "one"
    assert [seats.seat(token) for token in stale] == [None, None]


def test_an_invitation_starts_one_campaign_however_often_its_form_is_sent(tmp_path):
    seats = Seats(CampaignFolder(tmp_path), Tokens())
    used, spare = seats.invite("Sam"), seats.invite("Kim")
    (sam,) = used.seats
    others = HOST, Seat(VISITOR), Seat(GM, slug="one"), sam._replace(who=GUEST)
    assert [seats.may_start(seat) for seat in (sam, *others)] == [True, True, False, False, False]
    started = seats.start(sam, "Salt Road", "hourly", "form")
    assert seats.seat(started.token) == Seat(GM, slug=started.slug)
    assert started.slug != "salt-road", "Its address must not be easy to guess."
    assert seats.start(sam, "Salt Road", "hourly", "form") == started
    assert seats.receive(sam, cw.File("unread.craft", b""), "form") == started
    assert (seats.invitations(), seats.seat(used.token), seats.slugs()) == ([spare], sam, [started.slug])
    with pytest.raises(cw.Forbidden, match="has been used"):
        seats.start(sam, "Salt Road", "hourly", "another form")
    seats.revoke_all(started.slug)
    with pytest.raises(cw.Forbidden, match="has been used"):
        seats.start(sam, "Salt Road", "hourly", "form")


def test_a_file_is_not_read_for_someone_who_may_not_start_a_campaign(seats):
    with pytest.raises(cw.Forbidden, match="needs an invitation"):
        seats.receive(Seat(VISITOR), cw.File("damaged.craft", b"?"))


def test_a_campaign_that_is_uploaded_gets_an_address_that_is_hard_to_guess(folder, tmp_path):
    seats = Seats(CampaignFolder(tmp_path), Tokens())
    started = seats.receive(HOST, cw.File("one.craft", folder.campaign("one").backup()))
    assert started.slug != "one"
    assert [player.name for player in seats.players(started.slug)] == ["Mira", "Tobin"]


@pytest.mark.parametrize(("request_id", "campaigns"), [("x" * 16, 1), ("x" * 15, 2)])
def test_a_visitors_retry_is_recognised_only_by_an_id_too_long_to_guess(tmp_path, request_id, campaigns):
    seats = Seats(CampaignFolder(tmp_path), Tokens(), is_open=True)
    for address in ("203.0.113.1", "203.0.113.2"):
        seats.start(Seat(VISITOR, origin=address), "Salt Road", "hourly", request_id)
    assert len(seats.slugs()) == campaigns


def test_the_host_and_the_invited_do_not_count_against_the_hourly_limit(tmp_path):
    limits = Limits(uninvited_campaigns_an_hour=1)
    seats = Seats(CampaignFolder(tmp_path), Tokens(), is_open=True, limits=limits)
    for seat in (HOST, Seat(VISITOR), seats.invite().seats[0]):
        seats.start(seat, "Salt Road", "hourly")
    with pytest.raises(TooOften):
        seats.start(Seat(VISITOR), "Salt Road", "hourly")


def test_a_link_works_for_a_campaign_whose_file_has_spaces_in_its_name(seats):
    assert seat_of(seats, "salt road west", GM) == Seat(GM, slug="salt road west")
