from tests.support import ANN, GM, GameDriver


def start_game(set_commands=""):
    game = GameDriver("zombiepocalypse")
    sheet = "Name: Ann\nBag: sack\nItems: pistol, chainsaw, shovel\nArmor: 2"
    game.send_mail(GM, f"{set_commands}\n/add {ANN}\n{sheet}", reply="welcome")
    return game, game.send_mail(GM, "/place Ann C2\n/zombie Z1 at C20\n/scene\nDusk.", reply="welcome")


def test_the_round_mail_has_the_map_as_a_picture_and_as_text():
    _, mails = start_game()
    mail = mails.find_one(to=ANN, kind="round")
    assert [part.get_content_type() for part in mail.message.walk()].count("image/png") == 1
    assert 'alt="Hex map from A1' in mail.html
    assert mail.has_text("A  B  C", "Z1: C20, 18 hexes away")


def test_the_gm_sets_options_and_adjusts_stats():
    game, _ = start_game("/set armor on\n/set ammunition on\n/set living_speed 5")
    changes = [
        "Ann shots pistol 2",
        "Ann pistol clips +1",
        "Ann hex D4",
        "Ann skill First Aid",
        "Z1 quarry ann",
    ]
    game.send_mail(
        GM, "\n".join([*(f"/adjust {change}" for change in changes), "/give Ann medkit"]), reply="round"
    )
    ann_stats = game.state["characters"]["Ann"]
    assert ann_stats["shots"]["pistol"] == 2
    assert ann_stats["clips"] == {"pistol": 4}
    assert ann_stats["slots_used"] == 5
    assert (ann_stats["hex"], ann_stats["skill"], ann_stats["speed"]) == ("D4", "First Aid", 3)
    assert game.state["enemies"]["Z1"]["quarry"] == "Ann"


def test_a_later_order_replaces_the_earlier_action_and_keeps_the_step():
    game, _ = start_game()
    game.send_mail(ANN, "/check perception", reply="round")
    game.send_mail(ANN, "/attack Z1", reply="round")
    receipt = game.send_mail(ANN, "/move C3", reply="round").find_one(to=ANN, kind="receipt")
    assert receipt.has_text("1. Move from C2 to C3", "2. Attack Z1 with the pistol at 17 hexes")
    assert not receipt.has_text("Check perception:")


def test_standing_orders_attack_the_nearest_zombie():
    game, _ = start_game()
    game.send_mail(ANN, "/standing\n/attack nearest with pistol", reply="round", dice={"Ann": {"hit": [6]}})
    game.advance_time("3d")
    assert (game.state["results"]["Ann"]["auto"], game.state["results"]["Ann"]["hits"]) == (True, 1)


def test_a_weapon_ruling_revises_the_attack_in_the_draft():
    game, _ = start_game()
    game.send_mail(GM, "/give Ann flare gun\n/place Z1 C5", reply="round")
    receipt = game.send_mail(ANN, "I fire the flare gun at Z1", reply="round").find_one(to=ANN)
    assert receipt.has_text("Attack Z1 with the flare gun, if the GM lets it fire")
    draft = game.send_mail(GM, "/close", reply="round").find_one(kind="draft")
    assert draft.has_text("To decide", "/weapon Ann flare gun pistol")
    draft = game.send_mail(GM, "/weapon Ann flare gun pistol", reply="draft").find_one(kind="draft")
    assert draft.has_text("Z1 with the flare gun at 3 hexes: d6")
    assert not draft.has_text("To decide")
    game.send_mail(GM, "Approve", reply="draft")
    assert game.state["results"]["Ann"]["attacks"] > 0


def test_kill_announces_only_the_zombies_in_sight():
    game, _ = start_game()
    game.send_mail(GM, "/wall M9 M11 L9 L10 N9 N10\n/zombie Z2 at M10", reply="round")
    mail = game.send_mail(GM, "/kill Z1 and Z2", reply="round").find_one(to=ANN)
    assert mail.has_text("Z1 is dead.")
    assert not mail.has_text("Z2")


def test_the_odds_omit_a_dead_survivor():
    game, _ = start_game()
    game.send_mail(
        GM, "/add bob@example.org\nName: Bob\nSkill: Boats\n/kill Bob\n/place Z1 C3", reply="round"
    )
    game.send_mail(GM, "/odds", reply="round")
    assert not game.get_mailbox(GM).find_one(has="Ann's risk of going down").has_text("Bob")


def test_a_check_result_shows_the_total_that_it_needs():
    game, _ = start_game()
    game.send_mail(ANN, "/check climbing", reply="round", dice={"Ann": {"check": [4], "called check": [4]}})
    game.send_mail(GM, "/check Ann balance DC 5\n/close", reply="round")
    mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=ANN, kind="round")
    assert mail.has_text(
        "climbing check passes (needs 4): d6 (4) = 4", "balance check fails (needs 5): d6 (4) = 4"
    )


def test_loot_within_reach_is_listed_once():
    game, _ = start_game()
    game.send_mail(ANN, "/pass", reply="round")
    game.send_mail(GM, "/loot flask at C3\n/loot rope at C9\n/close", reply="round")
    mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=ANN, kind="round")
    assert mail.has_text("C3: flask, within reach for /take")
    assert mail.text.count("flask") == mail.text.count("within reach") == 1


def test_prose_can_take_the_bag_of_a_dead_survivor():
    game, _ = start_game()
    game.send_mail(
        GM, "/add bob@example.org\nName: Bob\nBag: backpack\n/place Bob C3\n/kill Bob", reply="round"
    )
    receipt = game.send_mail(ANN, "I pick up the backpack", reply="round").find_one(to=ANN)
    assert receipt.has_text("Take the backpack")
