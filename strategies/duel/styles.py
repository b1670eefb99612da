"""Players that a table would recognise. All think alike, and differ only in their knobs."""

from evenhand.sim.core.text import Text

from .betting import Betting


class Counter(Betting):
    ABOUT = Text("Counts cards, learns the opponent, and plays by expected value")


class Cautious(Betting):
    ABOUT = Text("Surrenders early, believes every signal, and bets small on sure things")
    counts_cards = False
    learns = False
    trust = 95
    greed = 20
    double_edge = 70
    caution = 30
    bluff = 0
    bet_edge = 75
    bet_size = 10


class Aggressive(Betting):
    ABOUT = Text("Spends its best cards first, doubles freely, bets big and rarely gives up")
    counts_cards = False
    learns = False
    trust = 20
    greed = 80
    double_edge = -10
    caution = -30
    bet_edge = 20
    bet_size = 50


class Bluffer(Betting):
    ABOUT = Text("Doubles and sets off alarms on weak cards too, to win by surrender")
    learns = False
    bluff = 60
    fake_alarm = 25
    bet_edge = 40


class Smuggler(Betting):
    ABOUT = Text("Moves its vault in bets just under the alarm, and ignores the other's")
    learns = False
    stays_quiet = True
    trust = 0
    bet_edge = 40


class Alarmist(Betting):
    ABOUT = Text("Reads alarms as strength, and fakes them")
    learns = False
    trust = 95
    fake_alarm = 10
    bet_edge = 40
