//! What a person is told in a game against bots. These tests need `chromium` on the PATH.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::Folder;
use crate::support::python::bot;
use crate::support::server::{Server, eventually};

#[track_caller]
pub(crate) fn await_turn(browser: &mut Browser) {
    browser.wait_for("$('.actions button') && !$('[inert]')");
}

/// Starts a game against the first bot, and waits for the first turn.
pub(crate) fn sit_down(browser: &mut Browser, server: &Server, seat: usize) {
    browser.visit(&server.url("/play.html"));
    browser.set("[name=seat]", "selectedIndex", seat);
    browser.click("[name=start]");
    await_turn(browser);
}

fn phone() -> Browser {
    let mut browser = Browser::start();
    browser.emulate(360, "light");
    browser
}

#[test]
#[ignore = "needs chromium"]
fn a_call_has_its_amount_and_a_bet_hides_no_stack() {
    let (folder, mut browser) = (Folder::new(), phone());
    folder
        .ok("league holdem:mode=cash,hands=1 call random --cycles 1 --move-time 10s --out cup.db");
    folder.write("bold.py", bot("def act(self, view, legal): return 'raise 237'"));
    let server = Server::start(&folder, "cup.db --play bold.py");
    sit_down(&mut browser, &server, 0);
    let buttons = "$$('.actions > button').map((it) => it.textContent)";
    // The button, who has posted 5 of the 10, acts first.
    let is_first = browser.evaluate(buttons)[1] == "call 5";
    if is_first {
        browser.click(".actions button:nth-child(2)");
    }
    browser.wait_for(&format!("{buttons}.join() == 'fold,call 227,raise 464,all-in'"));
    let texts = "$$('.scene text').map((it) => it.textContent)";
    let both = format!("['763', 'raises to 237'].map((text) => {texts}.includes(text))");
    assert_eq!(browser.evaluate(&both), json!([true, true]));
    browser.check_looks();
    browser.click(".actions button:nth-child(4)");
    browser.wait_for("$('.log').textContent.includes('human raises to 1000, all-in')");
}

#[test]
#[ignore = "needs chromium"]
fn a_move_in_parts_is_chosen_part_by_part() {
    let (folder, mut browser) = (Folder::with_examples(), phone());
    folder.ok("league examples/games/harvest.py:workers=2,rounds=2 random:copies=2 --cycles 1 --out cup.db");
    let server = Server::start(&folder, "cup.db --play");
    sit_down(&mut browser, &server, 0);
    for (number, worker, button) in [(1, "a", 2), (2, "b", 4)] {
        let prompt = format!("Your move for {worker} ({number} of 2)");
        browser
            .wait_for(&format!("$('.prompt').textContent.startsWith({prompt:?}) && !$('[inert]')"));
        assert_eq!(browser.evaluate("$('.spot.chosen').dataset.name"), worker);
        browser.click(&format!(".actions button:nth-child({button})"));
    }
    browser.wait_for("$('.log').textContent.includes('human: a east, b south')");
}

#[test]
#[ignore = "needs chromium"]
fn whoever_loses_all_chips_sees_the_last_hand_and_the_place() {
    let (folder, mut browser) = (Folder::new(), phone());
    folder.ok("league holdem:seats=6 call:copies=6 --cycles 1 --out cup.db");
    let server = Server::start(&folder, "cup.db --play");
    // The bots only call, and the person goes all-in in the second hand. The deals are secret, so games
    // are tried until that ruins the person and leaves two bots, as it does more often than not.
    let id = eventually(|| {
        let id = server.post("/api/play", json!({ "bot": "call" })).json()["game"].take();
        let game = format!("/api/play/{}", id.as_str().unwrap());
        loop {
            let is_still = |state: &Value| !state["turn"].is_null() || !state["results"].is_null();
            let state = eventually(|| Some(server.get(&game).json()).filter(is_still));
            let scene = &state["frames"].as_array().unwrap().last().unwrap()["scene"];
            let Some(actions) = state["turn"]["actions"].as_array() else {
                let with_chips =
                    scene["scores"].as_array().unwrap().iter().filter(|it| **it != 0.0);
                return (scene["scores"][0] == 0.0 && with_chips.count() > 1).then_some(id);
            };
            let action = match scene["round"].as_str().unwrap() {
                "Hand 1" => "call",
                "Hand 2" => actions.last().unwrap().as_str().unwrap(),
                _ => {
                    server.send(&format!("DELETE {game}"), "", "").json();
                    return None;
                }
            };
            server.post(&game, json!({ "turn": state["turn"]["number"], "action": action })).json();
        }
    });
    browser.visit(&server.url("/play.html"));
    browser.evaluate(&format!("sessionStorage.setItem(location.pathname, {id})"));
    browser.reload();
    browser.wait_for("$('.prompt').textContent.startsWith('You finish')");
    assert_eq!(browser.text(".latest small"), "Hand 2");
    assert!(browser.text(".latest").contains(" wins "));
    // No bot that fell began the hand with more chips, so only those who have any are ahead.
    let ahead = browser.evaluate("$$('.plates b').filter((it) => it.textContent != '0').length");
    let place = ["1st", "2nd", "3rd", "4th", "5th", "6th"][ahead.as_u64().unwrap() as usize];
    assert_eq!(browser.text(".prompt").replace("joint ", ""), format!("You finish {place} of 6."));
    assert_eq!(browser.text(".plates em"), place);
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn the_time_limit_is_shown_and_so_is_the_cause_of_an_end() {
    let (folder, mut browser) = (Folder::new(), phone());
    folder.ok("league ipd:rounds=5 tft ad --cycles 1 --out cup.db");
    let server = Server::start(&folder, "cup.db --play --sessions 1");
    sit_down(&mut browser, &server, 0);
    assert!(browser.text(".about").contains("5 minutes for a move, and an hour for the game"));
    browser.wait_for("/^4:\\d\\d left for this move$/.test($('.clock').textContent)");
    let assert_ends = |browser: &mut Browser, cause: &str| {
        browser.wait_for(&format!("$('#play .notice').textContent.includes({cause:?})"));
        assert_eq!(browser.text(".prompt") + &browser.text(".clock"), "The game is over.");
        assert_eq!(browser.evaluate("$$('.actions button').length"), 0);
    };

    // The page learns of an end without a click.
    let id = browser.evaluate("sessionStorage.getItem(location.pathname)");
    server.send(&format!("DELETE /api/play/{}", id.as_str().unwrap()), "", "").json();
    assert_ends(&mut browser, "You have left");

    sit_down(&mut browser, &server, 0);
    browser.visit("about:blank");
    eventually(|| (server.post("/api/play", json!({ "bot": "ad" })).status == 200).then_some(()));
    browser.back();
    assert_ends(&mut browser, "Your table was given to somebody else");
}
