//! Reports as their readers meet them. These tests need `chromium` on the PATH.

mod browser;
mod support;

use browser::Browser;
use serde_json::json;
use support::Folder;

/// Would end a script element, an attribute and a comment, and would load a picture.
const HOSTILE: &str = "<script>alert(1)</script>\"'--><img src=x onerror=alert(2)><!--";

fn open(folder: &Folder, league: &str) -> Browser {
    folder.ok(&format!("league {league} --seed 1 --out league.db"));
    folder.ok("report league.db");
    let mut browser = Browser::start();
    browser.open(&folder.path("league.html"));
    browser
}

/// At each width and in each scheme: nothing sticks out, and every chart fits and has its colours.
#[track_caller]
fn check_looks(browser: &mut Browser) {
    const FIRST_LINE_IS_DRAWN: &str = "$$('.chart').every((chart) => {
        const canvas = $('canvas', chart), ink = getComputedStyle($('.entry i', chart)).color;
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        const has = (at) => data[at + 3] == 255 && ink == `rgb(${data.slice(at, at + 3).join(', ')})`;
        return canvas.clientWidth == chart.clientWidth && data.some((_, at) => at % 4 == 0 && has(at));
    })";
    for (width, scheme, page) in
        [(1200, "light", "rgb(245, 246, 248)"), (320, "dark", "rgb(16, 19, 24)")]
    {
        browser.emulate(width, scheme);
        let overflow = "$('html').scrollWidth - $('html').clientWidth";
        assert_eq!(browser.evaluate(overflow), 0, "at {width}");
        assert_eq!(browser.evaluate("getComputedStyle($('body')).backgroundColor"), page);
        assert_eq!(browser.evaluate(FIRST_LINE_IS_DRAWN), true, "in {scheme}");
    }
    assert!(browser.complaints().is_empty(), "{:#?}", browser.complaints());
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

    assert_eq!(browser.text("#viewer output"), "1 / 6");
    browser.click("[name=forward]");
    assert!(browser.text("#viewer mark").contains(&format!("{HOSTILE} defect")));
    assert!(browser.text("#viewer mark").contains("tft cooperate"));
    browser.press("ArrowRight");
    assert!(browser.text("#viewer mark").contains("tft defect"));
    assert!(browser.text("#viewer .view").starts_with("Round 3 of 5."));
    browser.click("[name=back]");
    assert_eq!(browser.text("#viewer output"), "2 / 6");
    browser.press("End");
    assert_eq!(browser.text("#viewer .view"), format!("1. {HOSTILE}: 1.80\n2. tft: 0.80"));
    browser.set("#viewer select", "selectedIndex", 1);
    browser.click("[name=play]");
    browser.evaluate(
        "new Promise((done) => new MutationObserver(done).observe($('mark'), { childList: true }))",
    );
    assert_ne!(browser.text("#viewer output"), "1 / 6");
    check_looks(&mut browser);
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
    check_looks(&mut browser);
}

#[test]
#[ignore = "needs chromium"]
fn every_kind_of_page_is_sound() {
    let folder = Folder::with_rogue();
    let mut browser = Browser::start();
    for (command, file, seen) in [
        ("league holdem:hands=30 call random:copies=9 --cycles 2", "holdem.db", "Board: none yet"),
        ("league onca:plies=20 random:copies=2 --cycles 2", "onca.db", "d---d---d---d---d"),
        ("league tactics chaser random --cycles 2", "tactics.db", " HP"),
        ("league ipd:rounds=5 --cycles 2 --self-play", "dilemma.db", "Round 1 of 5"),
        ("league rps rogue.so:does=illegal random --cycles 20", "empty.db", "disqualified"),
        ("evolve ipd:rounds=5 memory-one tft --cycles 2", "bred.toml", "against tft"),
    ] {
        folder.ok(&format!("{command} --seed 1 --out {file}"));
        folder.ok(&format!("report {file}"));
        browser.open(&folder.path(file).with_extension("html"));
        let text = browser.evaluate("$('main').innerText");
        assert!(text.as_str().unwrap().contains(seen), "{command}: {text}");
        check_looks(&mut browser);
    }
}
