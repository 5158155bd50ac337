//! What the viewer shows of a recorded match. These tests need `chromium` on the PATH.

use serde_json::json;

use crate::browser::Browser;
use crate::support::Folder;
use crate::support::server::Server;

/// The first match of `league`, on a phone.
fn watch(folder: &Folder, league: &str) -> (Browser, Server) {
    folder.ok(&format!("league {league} --cycles 1 --seed 1 --record --out cup.db"));
    let (server, mut browser) = (Server::start(folder, "cup.db"), Browser::start());
    browser.emulate(360, "light");
    browser.visit(&server.url("/matches/1.1.html"));
    browser.wait_for("$('[data-shows]')");
    (browser, server)
}

#[test]
#[ignore = "needs chromium"]
fn names_can_be_read_and_told_apart_on_a_phone() {
    let mut names = [
        "raise",
        "mcts:playouts=30",
        "mcts:playouts=300",
        "mcts:playouts=3000",
        "mcts:playouts=30/c=1.5",
        "mcts:playouts=300/c=1.5",
        "alexandrinaconstantinescu",
        "alexandrinaconstantinesca",
    ];
    let folder = Folder::new();
    let bots = names.map(|name| format!("call:name={name}")).join(" ");
    let (mut browser, _server) = watch(&folder, &format!("holdem:seats=8,hands=3 {bots}"));
    browser.press("End");
    names.sort_unstable();
    assert_eq!(
        browser.evaluate("$$('.plates span').map((it) => it.textContent).sort()"),
        json!(names)
    );
    let fits = "(it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight + 1";
    assert_eq!(browser.evaluate(&format!("$$('.plates li, .plates span').every({fits})")), true);

    let drawn = "$$('.scene text').map((it) => it.textContent).filter((it) => /^(mcts|alex|raise$)/.test(it))";
    let wanted = [
        "alexandrina…a",
        "alexandrina…u",
        "mcts…=30",
        "mcts…=30/c…",
        "mcts…=300",
        "mcts…=300/c…",
        "mcts…=3000",
        "raise",
    ];
    assert_eq!(browser.evaluate(&format!("{drawn}.sort()")), json!(wanted));
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn a_forfeit_is_a_key_moment() {
    for league in ["ipd:rounds=5 tft", "holdem:seats=3,hands=5 call:copies=2"] {
        let folder = Folder::with_rogue();
        let (mut browser, _server) =
            watch(&folder, &format!("{league} rogue.so:does=panic,name=bad --max-faults 99"));
        let moments = browser.evaluate("$$('[name=moment] option').map((it) => it.value).filter((it) => it.endsWith(': bad forfeits'))");
        assert_eq!(moments.as_array().unwrap().len(), 1, "{league}");
        browser.set("[name=moment]", "value", moments[0].clone());
        assert!(browser.text(".log mark").contains("bad forfeits ("), "{league}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_winning_line_is_marked() {
    let folder = Folder::new();
    let (mut browser, _server) = watch(&folder, "connect-four random mcts:playouts=200");
    browser.press("End");
    assert_eq!(browser.evaluate("$$('.scene .highlight').length >= 4"), true);
    browser.press("ArrowLeft");
    assert_eq!(browser.evaluate("$$('.scene .highlight').length"), 1);
}

#[test]
#[ignore = "needs chromium"]
fn the_address_follows_a_replay_that_is_playing() {
    let folder = Folder::new();
    let (mut browser, _server) = watch(&folder, "ipd:rounds=5000 tft ad");
    browser.set("[name=speed]", "value", "20");
    browser.click("[name=play]");
    browser.wait_for("location.hash.split('=')[1] > 20 && $('[name=play]').textContent == 'Pause'");
    browser.click("[name=play]");
    browser.wait_for("location.hash == `#move=${$('.timeline input').value}`");
}
