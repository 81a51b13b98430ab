import numpy as np
import pytest

from pigraph.learning.beat import Beat
from pigraph.learning.boarding.company import Company, Player
from pigraph.learning.boarding.moving import ARM_ROOM, clear_the_reach, stand_up
from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.room import Room
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing
from pigraph.learning.settling.passages import Passage
from pigraph.learning.settling.ways import ways_into
from pigraph.learning.starter import gaits_of
from pigraph.learning.story.casting import Actor
from pigraph.learning.story.reel import Reel
from pigraph.tests.sets.scenes import dressed
from pigraph.tests.staged import piece, take_of


def company_in(room):
    company = Company(dressed("EXT. PARK"), room, gaits_of(None), {}, 0)
    for name in ("ADA", "BEN"):
        company.players[name] = Player(Reel(Actor(Beat(name, name, (), 0), builtin("man"), ()), []), True)
    return company, *company.players.values()


def put(player, place):
    player.reel.add(standing(player.character, Stance(np.array(place, float), 0.0)))


@pytest.mark.parametrize(("place", "steps"), [((0.3, -0.6), True), ((0.9, 0), False)])
def test_only_someone_within_a_reach_steps_aside(place, steps):
    company, ada, ben = company_in(Room())
    put(ada, (0, 0))
    put(ben, place)
    clear_the_reach(company, ada, np.array([[0, -0.6, 0.5]]))
    assert bool(company.implied) == steps
    assert np.linalg.norm(ben.reel.stance.place - (0, -0.6)) > ARM_ROOM


def test_someone_close_by_a_seat_makes_way_before_it_is_left():
    room = Room((piece("chair"),))
    (pose,) = take_of("sit-chair", *room.things, body="man").performances
    company, ada, ben = company_in(room)
    ada.reel.pass_into(pose, Passage(pose.motion))
    put(ben, np.add(ways_into(pose.character, pose.motion, room)[0].stance.place, (0.4, 0)))
    stand_up(company, ada)
    assert company.implied == {"": ["BEN makes way"]}
    assert np.linalg.norm(ada.reel.stance.place - ben.reel.stance.place) > 0.6
