//! Reports as their readers meet them. These tests need `chromium` on the PATH.

use crate::browser::{Browser, HOSTILE};
use crate::support::Folder;
use serde_json::json;

fn open(folder: &Folder, league: &str) -> Browser {
    folder.ok(&format!("league {league} --seed 1 --out league.db"));
    folder.ok("report league.db");
    let mut browser = Browser::start();
    browser.open(&folder.path("league.html"));
    browser
}

#[test]
#[ignore = "needs chromium"]
fn names_stay_text_and_the_viewer_steps() {
    let hostile = shlex::try_quote(&format!("ad:name={HOSTILE}")).unwrap().into_owned();
    let long = "W".repeat(200);
    let league = format!("ipd:rounds=5 {hostile} tft ac:name={long} --cycles 3 --self-play");
    let folder = Folder::new();
    let mut browser = open(&folder, &league);
    assert_eq!(browser.text("#standings tbody .name"), HOSTILE);
    assert_eq!(browser.text("#cycles .entry span"), HOSTILE);
    assert_eq!(browser.evaluate("$$('img, script:not([type])').length"), 1);

    // Tit-for-tat is fooled once, for 0 against 5, and then both get 1 a round.
    let mut totals = || browser.evaluate("$$('#rounds .entry b').map((b) => b.textContent)");
    assert_eq!(totals(), json!(["1.800", "0.800"]));
    browser.set("#rounds [name=measure]", "value", "total");
    assert_eq!(
        browser.evaluate("$$('#rounds .entry b').map((b) => b.textContent)"),
        json!(["9", "4"])
    );

    // The keys step after the menu's link, and after a match is chosen.
    browser.click("nav [href='#viewer']");
    browser.wait_for("$('#viewer output').textContent == '0 / 5'");
    browser.press("ArrowRight");
    assert!(browser.text("#viewer mark").contains(&format!("{HOSTILE} defect")));
    assert!(browser.text("#viewer mark").contains("tft cooperate"));
    browser.click("[name=forward]");
    assert!(browser.text("#viewer mark").contains("tft defect"));
    browser.press("End");
    assert_eq!(browser.text(".plates .wins"), format!("{HOSTILE}wins9"));
    browser.evaluate("$('#viewer [name=match]').focus()");
    browser.set("#viewer [name=match]", "selectedIndex", 1);
    browser.set("#rounds [name=match]", "selectedIndex", 1);
    browser.wait_for("$('#viewer output').textContent == '0 / 5'");
    browser.press("ArrowRight");
    // The address follows with a delay, and may still be that of the first match's first move.
    browser.wait_for("location.hash == `#match=${$('#viewer').dataset.shows}&move=1`");

    // After Back, each list names the match that is shown.
    browser.visit("about:blank");
    browser.back();
    browser.wait_for("$('#viewer output')?.textContent == '1 / 5'");
    assert_eq!(browser.evaluate("$('#viewer [name=match]').selectedIndex"), 1);
    assert_eq!(
        browser.evaluate(
            "$('#viewer [name=match]').value.endsWith(`match ${$('#viewer').dataset.shows})`)"
        ),
        true
    );
    assert_eq!(browser.evaluate("$$('#rounds .entry span').every((it) => $('#rounds select').value.includes(it.textContent))"), true);
    browser.click("[name=play]");
    browser.wait_for("parseInt($('#viewer output').textContent) >= 3");
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn two_hundred_bots_can_be_searched_and_compared() {
    let folder = Folder::new();
    let mut browser = open(&folder, "ipd:rounds=2 ad ac:copies=199 --cycles 2");
    let shown = "$$('#standings tbody tr').filter((row) => row.offsetHeight).length";
    assert_eq!(browser.evaluate(shown), 20);
    browser.click("#standings button");
    assert_eq!(browser.evaluate(shown), 200);
    browser.set("#standings input", "value", "AC#19");
    assert_eq!(browser.evaluate(shown), 11);

    assert_eq!(browser.text("#crosstable output"), "5.00");
    browser.set("#crosstable select", "selectedIndex", 150);
    assert_eq!(browser.text("#crosstable output"), "3.00");
    browser.set("#cycles select", "value", "ac#77");
    assert!(browser.text("#cycles .legend").contains("ac#772.985"));
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn thirty_bots_can_be_told_apart_on_a_phone() {
    let folder = Folder::with_rogue();
    let flaky = "rogue.so:does=panic,when=drop,name=flaky --max-faults 999";
    let mut browser =
        open(&folder, &format!("ipd:rounds=3 ad tft random:copies=27 {flaky} --cycles 2"));
    browser.emulate(360, "light");
    assert_eq!(
        browser.evaluate("$$('#standings .badge').map((it) => it.offsetWidth && it.textContent)"),
        json!(["116 faults"])
    );

    assert_eq!(
        browser.evaluate("/^\\d\\.\\d\\d$/.test($('#crosstable tbody td[class^=h]').textContent)"),
        true
    );
    browser.evaluate("$('#crosstable .wide').scrollTo(300, 300)");
    let offsets = "['top', 'left'].map((edge, at) => Math.round($(['#crosstable thead th', '#crosstable tbody th'][at])
        .getBoundingClientRect()[edge] - $('#crosstable .wide').getBoundingClientRect()[edge])).every((gap) => gap >= 0 && gap < 3)";
    assert_eq!(browser.evaluate(offsets), true);
    browser.set("#crosstable input", "value", "tft");
    assert_eq!(browser.evaluate("$$('#crosstable tbody tr:not([hidden])').length"), 1);

    let inks = "Object.fromEntries($$('SECTION .entry').map((it) => [$('span', it).textContent, $('svg', it).style.color]))";
    let over_cycles = browser.evaluate(&inks.replace("SECTION", "#cycles"));
    browser.set("#rounds [name=match]", "selectedIndex", 2);
    for (name, ink) in browser.evaluate(&inks.replace("SECTION", "#rounds")).as_object().unwrap() {
        assert_eq!(*ink, over_cycles[name], "{name}");
    }
    browser.click("#cycles .entry");
    assert_eq!(browser.evaluate("$('#cycles .entry').ariaPressed"), "true");
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn every_kind_of_page_is_sound() {
    let folder = Folder::with_rogue();
    let mut browser = Browser::start();
    for (command, file, seen) in [
        ("league holdem:hands=30 call random:copies=9 --cycles 2", "holdem.db", "Hand 1"),
        ("league onca:plies=20 random:copies=2 --cycles 2", "onca.db", "Captured"),
        ("league tactics chaser random --cycles 2", "tactics.db", " HP"),
        ("league ipd:rounds=5 --cycles 2 --self-play", "dilemma.db", "3, 3"),
        ("league rps rogue.so:does=illegal random --cycles 20", "empty.db", "disqualified"),
        ("evolve ipd:rounds=5 memory-one tft --cycles 2", "bred.toml", "against tft"),
    ] {
        folder.ok(&format!("{command} --seed 1 --out {file}"));
        folder.ok(&format!("report {file}"));
        browser.open(&folder.path(file).with_extension("html"));
        browser.wait_for("!$('#viewer') || $('[data-shows]')");
        let text = browser.evaluate("$('main').innerText");
        assert!(text.as_str().unwrap().contains(seen), "{command}: {text}");
        browser.check_looks();
    }
}

#[test]
#[ignore = "needs chromium and firefox"]
fn the_crosstables_pickers_agree_with_its_score_after_back() {
    [Browser::start, Browser::firefox].into_iter().for_each(|start| go_back_to_a_pair(start()));
}

fn go_back_to_a_pair(mut browser: Browser) {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=1 ad ac:copies=41 --cycles 1 --out league.db");
    folder.ok("report league.db --site site --max-matches 1");
    browser.open(&folder.path("site/index.html"));
    // This keeps the page out of the browser's memory, so that Back loads it afresh.
    browser.evaluate("addEventListener('unload', () => {})");
    browser.set("#crosstable [aria-label=Bot]", "value", "ac#7");
    browser.set("#crosstable [aria-label=Opponent]", "value", "ad");
    let link = browser.evaluate("$('#crosstable .controls a').href");
    browser.follow("#crosstable .controls a");
    browser.back();
    browser.wait_for("$('#crosstable output')?.value && document.readyState == 'complete'");
    let shown = "[...$$('#crosstable select, #crosstable output').map((it) => it.value), $('#crosstable .controls a').href]";
    assert_eq!(browser.evaluate(shown), json!(["ac#7", "ad", "0.00", link]));
}

#[test]
#[ignore = "needs chromium"]
fn a_phone_shows_where_long_names_differ() {
    let folder = Folder::new();
    let bots = ["30-c-1", "30-c-2", "300-c-1"]
        .map(|it| format!("ac:name=a-long-family-of-bots-{it}-with-more-words"));
    let mut browser = open(&folder, &format!("ipd:rounds=1 {} --cycles 1", bots.join(" ")));
    browser.emulate(360, "light");
    let legible = "$$('#crosstable SIDE th > span').map((name) => $$('b', name).filter((part) => {
        const [own, all] = [part, name].map((it) => it.getBoundingClientRect());
        return ['left', 'top'].every((it) => own[it] >= all[it] - 1) && ['right', 'bottom'].every((it) => own[it] <= all[it] + 1);
    }).map((part) => part.textContent).join('…'))";
    for side in ["thead", "tbody"] {
        let shown = browser.evaluate(&legible.replace("SIDE", side));
        assert_eq!(shown, json!(["a-l…30-c-1", "a-l…30-c-2", "a-l…300"]));
    }
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn one_bots_rounds_are_found_in_a_large_swiss_league() {
    let folder = Folder::new();
    let league = "rps:rounds=3 random:copies=119 biased:name=Núñez --pairing swiss --rounds 5";
    let mut browser = open(&folder, &format!("{league} --cycles 1"));
    browser.emulate(360, "light");
    assert_eq!(browser.evaluate("$('#ties').offsetHeight < 800"), true);
    let shown = "$$('#ties li').filter((tie) => tie.checkVisibility()).length";
    for name in ["nunez", "random#2"] {
        browser.set("#ties input", "value", name);
        assert_eq!(browser.evaluate(shown), 5);
    }
    browser.set("#ties input", "value", "");
    assert_eq!(browser.evaluate(shown), 0);

    browser.set("#standings input", "value", "NUNEZ");
    assert_eq!(browser.text("#standings tbody tr:not([hidden]) .name"), "Núñez");
    let headings =
        "$$('#standings thead th').filter((it) => it.offsetWidth).map((it) => it.textContent)";
    assert_eq!(browser.evaluate(headings), json!(["#", "Bot", "Points", "Buchholz", "SB"]));
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn all_matches_are_searched_on_a_site_and_on_a_server() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=1 ac:copies=22 ad:name=Øyvind --cycles 1 --out league.db");
    folder.ok("report league.db --site site");
    let server = crate::support::server::Server::start(&folder, "league.db");
    let mut browser = Browser::start();
    let shown = "$$('#matches li').filter((row) => row.offsetHeight).length";
    let site = format!("file://{}", folder.path("site/matches/index.html").display());
    for address in [site, server.url("/matches/")] {
        browser.visit(&address);
        assert_eq!(browser.evaluate(shown), 200);
        browser.set("#matches input", "value", "oyvind");
        browser.wait_for(&format!("{shown} == 44"));
        browser.check_looks();
    }
    browser.follow("#matches li a");
    browser.back();
    browser.wait_for(&format!("{shown} == 44 && $('#matches input').value == 'oyvind'"));
}
