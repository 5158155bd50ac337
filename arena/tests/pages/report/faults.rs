//! What the pages tell of faults.

use rusqlite::Connection;

use super::{page, site};
use crate::support::Folder;
use crate::support::html::{assert_says, data, film, section, unpack, words};
use crate::support::python::bot;
use crate::support::server::Server;

#[test]
fn a_fault_against_a_disqualified_bot_is_listed_as_not_counted() {
    let folder = Folder::new();
    let shy = "def act(self, view, legal):
  assert not (view['last'] and view['last']['theirs'] == 'defect')
  return 'cooperate'";
    folder.write("shy.py", bot(shy));
    // It defects, and fails in the last round, which it does not reach against `shy`.
    let bad = "moves = 0\ndef act(self, view, legal):\n  self.moves += 1\n  assert self.moves < 3\n  return 'defect'";
    folder.write("bad.py", bot(bad));
    folder.ok("league ipd:rounds=3 shy.py bad.py ac --cycles 1 --max-faults 2 --out it.db");
    assert_says(section(&site(&folder, "it", "")("bots/shy.html"), "faults"), "Faults panic × 2");

    folder.ok("league it.db ac:name=kind");
    let read = site(&folder, "it", "");
    let own = words(section(&read("bots/shy.html"), "faults"));
    assert!(own.contains("Faults Not counted") && own.contains("panic × 2"), "{own}");
    assert_says(section(&read("index.html"), "faults"), "shy panic × 2 not counted");
    assert_says(section(&read("bots/ac.html"), "faults"), "It never crashed");
}

#[test]
fn a_fault_in_the_unfinished_cycle_is_listed_as_not_counted() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 tft ad --cycles 3 --out it.db");
    let cut_short = "DELETE FROM seats WHERE cycle = 3 AND number = 2;
                     UPDATE seats SET fault_kind = 'timeout', fault_detail = 'too slow'
                     WHERE cycle = 3 AND bot = (SELECT id FROM bots WHERE label = 'tft')";
    Connection::open(folder.path("it.db")).unwrap().execute_batch(cut_short).unwrap();
    let server = Server::start(&folder, "it.db");
    let own = words(section(&server.page("/bots/tft.html"), "faults"));
    assert!(own.contains("Faults Not counted") && own.ends_with("3.1 timeout: too slow"), "{own}");
    assert_says(section(&page(&folder, "it.db"), "faults"), "tft timeout × 1 not counted");
    let own = server.get("/api/bots/tft").json();
    assert!(own["uncounted_faults"]["timeout"] == 1 && own["faults"]["timeout"].is_null());
}

#[test]
fn forfeits_leave_room_for_the_worst_played_losses() {
    let folder = Folder::with_rogue();
    let flaky = "rogue.so:does=illegal,chance=0.5,name=flaky --max-faults 99";
    let league =
        folder.json(&format!("league ipd:rounds=2 {flaky} ad --cycles 20 --seed 1 --out it.db"));
    assert!(crate::support::line(&league, "flaky")["faults"].as_u64().unwrap() >= 10);
    let worst = words(section(&site(&folder, "it", "")("bots/flaky.html"), "worst"));
    assert_eq!(["it forfeited", "it lost"].map(|it| worst.matches(it).count()), [3, 10]);
}

#[test]
fn an_entrys_fault_gives_only_its_kind_and_its_move() {
    const SOURCE: &str = "my_secret_idea";
    let folder = Folder::with_rogue();
    let third = |misdeed: &str| {
        bot(&format!(
            "moves = 0\ndef act(self, view, legal):\n  self.moves += 1\n  if self.moves == 3: {misdeed}\n  return legal[0]"
        ))
    };
    folder.write("in/raises.py", third(&format!("raise ValueError('{SOURCE}')")));
    folder.write("in/strays.py", third(&format!("return '{SOURCE}'")));
    folder.write("own.py", third("raise ValueError('told')"));
    folder.ok("league ipd:rounds=5 ac own.py --entries in --cycles 1 --max-faults 99 --out it.db");
    assert!(folder.ok("faults it.db").stdout.contains(SOURCE));

    let (read, server) = (site(&folder, "it", ""), Server::start(&folder, "it.db"));
    let faults = words(section(&read("index.html"), "faults"));
    for told in ["panic: after its move 2", "illegal: at its move 3", "ValueError: told"] {
        assert!(faults.contains(told), "{faults}");
    }
    let report = page(&folder, "it.db --match raises --match strays");
    let films = String::from_iter(
        data(&report, "viewer").as_array().unwrap().iter().map(|it| unpack(it).to_string()),
    );
    assert!(films.contains("raises forfeits (panic: after its move 2)"));
    let mut public = vec![report, films];
    let matches = (1..=12).map(|number| format!("matches/1.{number}.html"));
    let others = ["index.html", "bots/raises.html", "bots/strays.html", "matches/index.html"];
    for path in matches.chain(others.map(str::to_owned)) {
        let both = [read(&path), server.page(&format!("/{path}"))];
        public.extend(both.iter().filter(|_| path.contains("/1.")).map(|it| film(it).to_string()));
        public.extend(both);
    }
    let json = ["standings", "bots/raises", "bots/strays", "matches"];
    public.extend(json.map(|path| server.page(&format!("/api/{path}"))));
    assert!(public.iter().all(|page| !page.contains(SOURCE)));
}
