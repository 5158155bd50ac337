//! The server and the site as their readers meet them. These tests need `chromium` on the PATH.

mod live;

use crate::browser::{Browser, HOSTILE};
use crate::support::Folder;
use crate::support::server::{Running, Server};

const PHONE: u32 = 360;

fn phone() -> Browser {
    let mut browser = Browser::start();
    browser.emulate(PHONE, "dark");
    browser
}

#[test]
#[ignore = "needs chromium"]
fn an_entrant_finds_their_worst_loss_and_links_to_one_move() {
    let folder = Folder::new();
    folder.ok("league connect-four random mcts:playouts=200,name=strong --cycles 2 --record --seed 1 --out cup.db");
    folder.ok("report cup.db --site site");
    let (server, mut browser) = (Server::start(&folder, "cup.db"), phone());
    for start in [server.url("/"), format!("file://{}", folder.path("site/index.html").display())] {
        browser.visit(&start);
        browser.check_looks();
        browser.follow("#standings a[href*=random]");
        assert!(browser.text("#worst li").contains("lost"));
        browser.check_looks();
        browser.follow("#worst a");
        browser.wait_for("$('[data-shows]')");
        (0..3).for_each(|_| browser.click("[name=forward]"));
        browser.wait_for("location.hash == '#move=3'");
        let link = browser.evaluate("location.href");
        browser.visit("about:blank");
        browser.visit(link.as_str().unwrap());
        browser.wait_for("$$('.scene .piece').length == 3 && $$('.scene .highlight').length == 1");
        assert_eq!(
            browser.evaluate("$('.transport').getBoundingClientRect().bottom < innerHeight"),
            true
        );
        assert!(browser.text(".latest").starts_with("3. "));
        browser.press("End");
        assert!(browser.text(".plates .wins").contains("strong"));
        browser.check_looks();

        browser.follow(".menu a[href*=matches]");
        assert_eq!(browser.evaluate("$$('#matches li').length"), 4);
        browser.check_looks();
        browser.follow(".menu a");
        browser.follow("#crosstable td a");
        assert_eq!(browser.evaluate("$$('details[open] li').length"), 4);
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_ranking_moves_without_a_reload() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=10 tft ad --cycles 2 --out cup.db");
    let (server, mut browser) = (Server::start(&folder, "cup.db"), phone());
    browser.visit(&server.url("/"));
    assert_eq!(browser.text("#standings tbody .name"), "ad");
    let league = Running(
        folder.command("league cup.db grudger:copies=3 --cycles 1000000 --jobs 1").spawn().unwrap(),
    );
    browser.wait_for("$('.fell .name')?.textContent == 'ad' && $('progress')?.value > 0");
    let played = browser.evaluate("$('progress').value");
    browser.wait_for(&format!("$('progress').value > {played} && $('#cycles canvas')"));
    drop(league);
    assert_eq!(browser.evaluate("$$('#standings tbody tr').length"), 5);
    drop(server);
    browser.wait_for("$('.status.lost')");
}

#[test]
#[ignore = "needs chromium"]
fn a_long_match_is_watched_by_hand_and_as_one_seat() {
    let folder = Folder::new();
    folder.ok("league holdem:mode=cash,hands=1000 fuzzy smart --cycles 1 --seed 1 --out cup.db");
    let (server, mut browser) = (Server::start(&folder, "cup.db"), phone());
    browser.visit(&server.url("/matches/1.1.html"));
    browser.wait_for("$$('.card text').length == 8");
    browser.click("[name=later]");
    browser.click("[name=later]");
    assert_eq!(browser.text(".latest small"), "Hand 3");
    browser.set("[name=seat]", "selectedIndex", 2);
    browser.wait_for("$$('.card .back').length == 2 && location.hash.endsWith('seat=1')");
    assert!(!browser.text(".log").contains("fuzzy is dealt"));
    let moment = browser.text("[name=moment] option:last-child");
    browser.set("[name=moment]", "value", &*moment);
    assert!(moment.starts_with(&(browser.text(".latest small") + ":")));
    browser.press("End");
    assert_eq!(browser.text(".latest small"), "Hand 1000");
    let payoff = server.get("/api/matches/1.1").json()["seats"][0]["payoff"].as_f64().unwrap();
    let total = browser.text(".plates b").replace(',', "").replace('−', "-");
    assert_eq!(total.parse::<f64>().unwrap(), (1000.0 * payoff).round());
    browser.check_looks();
}

#[test]
#[ignore = "needs chromium"]
fn a_person_plays_whole_games_by_clicking() {
    let (folder, mut browser) = (Folder::new(), phone());
    for (game, seat, target) in [
        ("connect-four", 0, ".spot.open"),
        ("onca:plies=8", 0, ".spot.open"),
        ("onca:plies=8", 1, ".spot.open"),
        ("holdem:mode=cash,hands=2", 1, ".amount button, .actions:not(:has(.amount)) button"),
    ] {
        let file = format!("{}.db", &game[..4]);
        folder.ok(&format!("league {game} random:copies=2 --cycles 1 --out {file}"));
        let server = Server::start(&folder, &format!("{file} --play"));
        browser.visit(&server.url("/"));
        browser.follow(".menu a[href*=play]");
        browser.set("[name=seat]", "selectedIndex", seat);
        browser.click("[name=start]");
        let mut clicks = 0;
        loop {
            let is_over = "$('.prompt').textContent == 'The game is over.'";
            browser.wait_for(&format!("{is_over} || $({target:?}) && !$('[inert]')"));
            if browser.evaluate(is_over) == true {
                break;
            }
            browser.click(target);
            clicks += 1;
            // One click may end a short game of hold'em.
            if clicks == 1 && !game.starts_with("holdem") {
                browser.visit(&server.url("/play.html"));
            }
        }
        assert_eq!(
            browser.evaluate("$$('.plates .wins, .plates .draws').length > 0"),
            true,
            "{game}"
        );
        browser.check_looks();
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_text_of_scenes_and_names_stays_text() {
    let (folder, mut browser) = (Folder::new(), phone());
    let scene = format!(
        "
    def scene(self, seat):
        text, at = {HOSTILE:?}, [1, 1]
        return {{'round': text, 'moment': text, 'scores': [1, 2], 'shapes': [
            {{'shape': 'grid', 'rows': [text], 'column_names': [text], 'row_names': [text], 'separator': text}},
            {{'shape': 'graph', 'points': {{text: at, '__proto__': [2, 2]}}, 'lines': [[text, '__proto__']]}},
            {{'shape': 'box', 'at': at, 'name': text}}, {{'shape': 'piece', 'at': at, 'text': text}},
            {{'shape': 'card', 'at': at, 'face': text}}, {{'shape': 'label', 'at': at, 'text': text}},
            {{'shape': 'text', 'text': text}}, {{'shape': 'arrow', 'path': []}},
            {{'shape': 'chips', 'at': at, 'amount': -1e300}}, {{'shape': 'bar', 'at': at, 'share': 7}}]}}

arena_game.run"
    );
    let nim = std::fs::read_to_string(crate::support::repository().join("examples/games/nim.py"))
        .unwrap();
    folder.write("nim.py", nim.replace("\narena_game.run", &scene));
    let hostile = shlex::try_quote(&format!("random:name={HOSTILE}")).unwrap().into_owned();
    folder.ok(&format!(
        "league nim.py:stones=3 random {hostile} --cycles 1 --pairing knockout --out cup.db"
    ));
    let server = Server::start(&folder, "cup.db --play");
    browser.visit(&server.url("/"));
    browser.check_looks();
    browser.follow(".tie a");
    browser.follow("details[open] li a");
    browser.wait_for("$('.scene .card')");
    assert_eq!(browser.text(".scene .card text"), HOSTILE);
    assert_eq!(browser.evaluate("$$('img, script:not([type])').length"), 1);
    browser.check_looks();
    browser.visit(&server.url("/play.html"));
    browser.set("[name=bot]", "value", HOSTILE);
    browser.click("[name=start]");
    browser.wait_for("$$('.actions button').length == 3");
    assert!(browser.text(".plates").contains(HOSTILE));
    browser.check_looks();
}
