"""Plans that count the dice: roll first, prepare afterwards, and think again after each craft.

chance, outlook, report     what `plan` shows, with costs, finds and brief
play                        the next step, for `plan --apply`
prepared                    the prepared odds of `can` and `odds`
choosing                    picks the policy that both of the first two rest on, by one of two methods:
    boxes                       one roll for each formula, then a sure plan
    widening, expectimax        a roll after each craft, over a menu of moves on kinds of material
quest, rolls, work          the question, its dice, and how much effort it gets
"""
