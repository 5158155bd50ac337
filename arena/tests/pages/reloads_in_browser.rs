//! What outlasts a reload, Back or a failed request. Each test runs in `chromium` and in `firefox-esr`.

use crate::browser::Browser;
use crate::play_in_browser::{await_turn, sit_down};
use crate::support::Folder;
use crate::support::python::bot;
use crate::support::server::Server;

macro_rules! in_each_browser {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            #[ignore = "needs chromium"]
            fn chromium() {
                super::$test(&mut super::Browser::start());
            }

            #[test]
            #[ignore = "needs firefox-esr"]
            fn firefox() {
                super::$test(&mut super::Browser::firefox());
            }
        }
    )*};
}

in_each_browser!(
    a_game_outlasts_a_reload_while_the_bot_thinks,
    a_game_outlasts_failed_requests,
    back_shows_the_present_position,
    back_shows_the_pair_that_was_picked
);

const LEAGUE: &str = "league connect-four random:copies=2 --cycles 1 --move-time 10s --out cup.db";

/// Drops a disc in a column of its own, and waits until the bot has answered. Neither side can have
/// four before the seventh disc.
fn play_move(browser: &mut Browser, number: usize) {
    browser.click(&format!(".actions button:nth-child({number})"));
    await_discs(browser, 2 * number);
}

#[track_caller]
fn await_discs(browser: &mut Browser, discs: usize) {
    browser.wait_for(&format!("$$('.scene .piece').length == {discs}"));
    await_turn(browser);
    assert_eq!(browser.evaluate("$('#play .notice').hidden"), true);
}

fn a_game_outlasts_a_reload_while_the_bot_thinks(browser: &mut Browser) {
    let folder = Folder::new();
    folder.ok(LEAGUE);
    folder.write(
        "slow.py",
        bot("def act(self, view, legal): __import__('time').sleep(3); return legal[-1]"),
    );
    let server = Server::start(&folder, "cup.db --play slow.py");
    sit_down(browser, &server, 0);
    browser.click(".actions button");
    browser.wait_for("$$('.scene .piece').length > 0");
    browser.reload();
    await_discs(browser, 2);
    browser.reload();
    await_discs(browser, 2);
    play_move(browser, 2);
}

fn a_game_outlasts_failed_requests(browser: &mut Browser) {
    let folder = Folder::new();
    folder.ok(LEAGUE);
    let server = Server::start(&folder, "cup.db --play");
    sit_down(browser, &server, 0);
    browser.evaluate("void (window.realFetch = window.fetch.bind(window))");
    let dropped = "Promise.reject(new TypeError())";
    let proxy = "Promise.resolve(new Response('<h1>Not Found</h1>', { status: 404 }))";
    // Each move reaches the server, but the answer to the last is lost.
    let moves = ["answer", "answer", &format!("answer.then(() => {dropped})")];
    for ((poll, sent), number) in [dropped, proxy, dropped].into_iter().zip(moves).zip(1..) {
        browser.evaluate(&format!(
            "void (window.fetch = (path, how) => how.method == 'GET' ? {poll} : ((answer) => {sent})(window.realFetch(path, how)))"
        ));
        // A failed poll's notice may move the board under a pointer.
        browser.evaluate(&format!("$('.actions button:nth-child({number})').click()"));
        browser.wait_for("$('#play .notice').textContent.includes('does not answer')");
        browser.evaluate("void (window.fetch = window.realFetch)");
        await_discs(browser, 2 * number);
    }
}

fn back_shows_the_present_position(browser: &mut Browser) {
    let folder = Folder::new();
    folder.ok(LEAGUE);
    let server = Server::start(&folder, "cup.db --play");
    // A listener for `unload` makes a browser load the page again, and not keep it.
    for leaving in ["0", "addEventListener('unload', () => {})"] {
        sit_down(browser, &server, 0);
        (1..=2).for_each(|number| play_move(browser, number));
        browser.evaluate(leaving);
        browser.follow(".menu a");
        browser.back();
        await_discs(browser, 4);
        play_move(browser, 3);
        browser.click("[name=leave]");
    }
}

fn back_shows_the_pair_that_was_picked(browser: &mut Browser) {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 ad ac:copies=44 --cycles 1 --out cup.db");
    let server = Server::start(&folder, "cup.db");
    for leaving in ["0", "addEventListener('unload', () => {})"] {
        browser.visit(&server.url("/"));
        browser.set("#crosstable select", "value", "ac#7");
        browser.set("#crosstable select ~ select", "value", "ad");
        let shown = "[...$$('#crosstable select, #crosstable output').map((it) => it.value), $('#crosstable figure a').href]";
        let picked = browser.evaluate(shown);
        // A cooperator gets nothing from a defector.
        assert_eq!(picked.as_array().unwrap()[..3], ["ac#7", "ad", "0.00"]);
        browser.evaluate(leaving);
        browser.follow("#crosstable figure a");
        browser.back();
        browser.wait_for(&format!("JSON.stringify({shown}) == JSON.stringify({picked})"));
    }
}
