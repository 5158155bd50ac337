//! A student's page as they meet it. This needs `chromium` on the PATH.

use crate::browser::{Browser, HOSTILE};
use crate::support::Folder;
use crate::support::python::bot;

#[test]
#[ignore = "needs chromium"]
fn a_students_page_shows_their_loss_and_keeps_what_they_printed_as_text() {
    let folder = Folder::new();
    let check = |against| format!("[[check]]\nagainst = '{against}'\nat-least = 3\npoints = 1\n");
    folder.write(
        "rubric.toml",
        format!("game = 'ipd:rounds=4'\ncycles = 2\n{}{}", check("ac"), check("ad")),
    );
    let act = format!(
        "def act(self, view, legal):\n  print({HOSTILE:?})\n  return 1 / 0 if view['last'] and view['last']['theirs'] == 'cooperate' else 'cooperate'"
    );
    folder.write("in/mine.py", bot(&act));
    folder.ok("grade rubric.toml --entries in");
    let mut browser = Browser::start();
    browser.open(&folder.path("graded/feedback/mine.html"));
    assert!(browser.text(".forfeit .printed").contains(HOSTILE));
    assert_eq!(browser.evaluate("$$('img, script:not([type])').length"), 1);
    browser.set("#viewer [name=match]", "selectedIndex", 1);
    browser.wait_for("$('#viewer output').textContent == '0 / 4'");
    browser.check_looks();
}
