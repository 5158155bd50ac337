//! Pages that keep themselves up to date.

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;
use serde_json::json;

use super::phone;
use crate::support::Folder;
use crate::support::server::{Proxy, Running, Server};

#[test]
#[ignore = "needs chromium"]
fn a_part_that_has_the_focus_is_updated_and_keeps_it() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=3 random:copies=13 --cycles 1 --seed 1 --out cup.db");
    let (server, mut browser) = (Server::start(&folder, "cup.db"), phone());
    browser.visit(&server.url("/"));
    browser.wait_for("$('#rounds')");
    browser.click("#crosstable input");
    browser.set("#crosstable input", "value", "rand");
    browser.evaluate("$('#crosstable input').setSelectionRange(1, 3)");
    let (cells, top) = (
        "$('#crosstable tbody').textContent",
        "$('#crosstable input').getBoundingClientRect().top",
    );
    let (before, place) = (browser.evaluate(cells), browser.evaluate(top).as_f64().unwrap());
    folder.ok("league cup.db --cycles 3");
    browser.wait_for(
        "$('.facts').textContent.includes('3 cycles') && $('.status').textContent == 'finished'",
    );
    let field =
        "((it) => [it == $('#crosstable input'), it.value, it.selectionStart, it.selectionEnd])";
    assert_eq!(
        browser.evaluate(&format!("{field}(document.activeElement)")),
        json!([true, "rand", 1, 3])
    );
    let moved = browser.evaluate(top).as_f64().unwrap() - place;
    assert!(moved.abs() < 2.0, "the field has moved by {moved}");
    let after = browser.evaluate(cells);
    browser.visit(&server.url("/"));
    assert!(after != before && after == browser.evaluate(cells));

    browser.wait_for("$('#rounds')");
    let picker = "#rounds [name=match]";
    browser.evaluate(&format!("$({picker:?}).focus()"));
    browser.set(picker, "selectedIndex", 5);
    let shown = format!(
        "[$({picker:?}).value, $$('#rounds .entry span').map((it) => it.textContent).sort()]"
    );
    let picked = browser.evaluate(&shown);
    browser.evaluate("$('#styles details').open = true");
    // A running league lists fewer matches, so the page must not look meanwhile.
    browser.evaluate(
        "void Object.defineProperty(document, 'hidden', { value: true, configurable: true })",
    );
    folder.ok("league cup.db ad");
    browser.evaluate("delete document.hidden");
    browser.wait_for(&format!("$({picker:?})?.options.length == 91"));
    assert_eq!(browser.evaluate(&shown), picked);
    assert_eq!(browser.evaluate("$('#styles details').open"), true);
    assert_eq!(browser.evaluate(&format!("document.activeElement == $({picker:?})")), true);
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn a_page_says_what_has_stopped_and_since_when() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=100000 tft ad --cycles 1 --out cup.db");
    let (server, mut browser) = (Server::start(&folder, "cup.db"), phone());
    browser.visit(&server.url("/"));
    let mut says =
        |pattern: &str| browser.wait_for(&format!("/^{pattern}/.test($('.status').textContent)"));
    says("finished$");
    let league =
        Running(folder.command("league cup.db --cycles 1000000 --jobs 1").spawn().unwrap());
    says("live$");
    let matches = || server.get("/api/standings").json()["stored"].as_u64();
    crate::support::server::eventually(|| matches().filter(|&stored| stored > 2));

    let signal = |process: &Running, signal| {
        kill(Pid::from_raw(process.0.id().cast_signed()), signal).unwrap()
    };
    signal(&server.process, Signal::SIGSTOP);
    says(r"no answer from the server since \d+:\d\d");
    signal(&server.process, Signal::SIGCONT);
    says("live$");

    signal(&league, Signal::SIGSTOP);
    waitpid(Pid::from_raw(league.0.id().cast_signed()), Some(WaitPidFlag::WUNTRACED)).unwrap();
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    for name in ["cup.db", "cup.db-wal", "cup.db-lock"] {
        std::fs::File::open(folder.path(name)).unwrap().set_modified(long_ago).unwrap();
    }
    says("no result since .*2001");
    drop(league);
    says("league stopped since .*2001");
    std::fs::remove_file(folder.path("cup.db")).unwrap();
    says(r"league unreadable since \d+:\d\d");
    assert_eq!(browser.evaluate("$('html').scrollWidth - $('html').clientWidth"), 0);
}

#[test]
#[ignore = "needs chromium"]
fn behind_a_proxy_the_list_is_live_and_a_game_is_played() {
    let folder = Folder::new();
    folder.write("leagues/notes.db", "Not a league.");
    let (server, mut browser) = (Server::start(&folder, "--play"), phone());
    let proxy = Proxy::before(&server);
    browser.visit(&proxy.url);
    assert_eq!(browser.text(".about"), "There is none yet.");
    folder.ok("league ipd:rounds=2 tft ad --cycles 1 --out leagues/cup.db");
    browser.wait_for("$('#ways small')?.textContent == 'ipd · 2 of 2 matches · finished'");
    browser.check_looks();

    browser.visit(&format!("{}leagues/cup", proxy.url));
    browser.wait_for("$('.status').textContent == 'finished'");
    browser.follow(".menu a[href*=play]");
    browser.click("[name=start]");
    browser.wait_for("$$('.actions button').length == 2");
    browser.visit(&format!("{}leagues/cup/bots/nobody.html", proxy.url));
    assert_eq!(browser.evaluate("getComputedStyle($('.matches')).listStyleType"), "none");
    browser.follow("#ways a");
    assert_eq!(browser.evaluate("location.href"), proxy.url);
    assert_eq!(*proxy.strays.lock().unwrap(), [""; 0]);
}
