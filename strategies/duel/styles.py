"""Players that a table would recognise. All think alike, and differ only in their knobs."""

from ...sim.text import Text
from .betting import Betting


class Counter(Betting):
    ABOUT = Text("Counts cards, learns the opponent, and plays by expected value", "记牌、揣摩对手，按期望收益行动")


class Cautious(Betting):
    ABOUT = Text(
        "Surrenders early, believes every signal, and bets small on sure things",
        "早早投降，相信对手的信号，只在稳赢时小注",
    )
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
    ABOUT = Text(
        "Spends its best cards first, doubles freely, bets big and rarely gives up",
        "先出好牌，频频加倍，下大注，很少投降",
    )
    counts_cards = False
    learns = False
    trust = 20
    greed = 80
    double_edge = -10
    caution = -30
    bet_edge = 20
    bet_size = 50


class Bluffer(Betting):
    ABOUT = Text(
        "Doubles and sets off alarms on weak cards too, to win by surrender", "烂牌也加倍、也触发警报，靠对手投降取胜"
    )
    learns = False
    bluff = 60
    fake_alarm = 25
    bet_edge = 40


class Smuggler(Betting):
    ABOUT = Text(
        "Moves its vault in bets just under the alarm, and ignores the other's",
        "每注恰好不触发警报地转移筹码，也不理会对手的警报",
    )
    learns = False
    stays_quiet = True
    trust = 0
    bet_edge = 40


class Alarmist(Betting):
    ABOUT = Text("Reads alarms as strength, and fakes them", "把警报当作好牌的信号，也会伪造警报")
    learns = False
    trust = 95
    fake_alarm = 10
    bet_edge = 40
