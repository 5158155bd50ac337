//! The whole life of a contest on a phone in dark mode, behind nginx as the guide sets it up.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use super::{Cup, always};
use crate::browser::Browser;
use crate::support::python::bot;
use crate::support::server::{Running, eventually};
use crate::support::{Folder, repository};

const RIVALS: [&str; 3] = ["Núñez & Co", "<img src=x onerror=alert(1)>", "Leftists"];

/// Runs nginx on a free port with the `location` of the guide, and returns the contest's address there.
fn nginx(cup: &Cup) -> (Running, String) {
    let guide = std::fs::read_to_string(repository().join("docs/guides/host-contest.md")).unwrap();
    let location = guide.split_once("    location /cup/ {").unwrap().1.split_once('}').unwrap().0;
    let location = location.replace("127.0.0.1:8642", &cup.server.address);
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"))
        .concat();
    let http = format!(
        "access_log access.log; {folders} server {{ listen {address}; location /cup/ {{ {location} }} }}"
    );
    cup.folder.write(
        "nginx/nginx.conf",
        format!("daemon off; master_process off; pid nginx.pid; events {{}} http {{ {http} }}"),
    );
    let mut command = Command::new("nginx");
    let process = Running(
        command
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(cup.folder.path("nginx"))
            .spawn()
            .unwrap(),
    );
    eventually(|| TcpStream::connect(address).ok());
    (process, format!("http://{address}/cup/"))
}

#[track_caller]
fn look(browser: &mut Browser, name: &str) {
    browser.check_looks();
    browser.photograph(name);
}

/// A page that keeps itself up to date may move a button from under the mouse.
fn press(browser: &mut Browser, selector: &str) {
    browser.evaluate(&format!("$({selector:?}).click()"));
}

fn phone() -> Browser {
    let mut browser = Browser::start();
    browser.emulate(390, "dark");
    browser.set_time_zone("Asia/Tokyo");
    browser
}

#[test]
#[ignore = "needs chromium and nginx"]
fn a_contest_from_the_first_invitation_to_the_result_of_its_final() {
    let keys = "title = 'Spring Cup'\nrules = \"Teams of up to three.\\nWrite your own <code>.\"";
    let cup = Cup::with(Folder::new(), "connect-four", (keys, "cycles = 2"), &RIVALS);
    let (_nginx, site) = nginx(&cup);
    let behind_proxy = |link: &str| link.trim().replace(&cup.server.url("/"), &site);
    let choices = ["legal[len(legal) // 2]", "__import__('random').choice(legal)", "legal[0]"];
    for (team, choice) in RIVALS.into_iter().zip(choices) {
        cup.enter(team, &bot(&format!("def act(self, view, legal): return {choice}")));
    }

    let mut organiser = phone();
    organiser.visit(&behind_proxy(&cup.folder.ok("contest organiser cup").stdout));
    organiser.follow("#sign-in button");
    organiser.set("[type=datetime-local]", "value", "2090-05-18T01:00");
    press(&mut organiser, "#running button");
    eventually(|| {
        (cup.server.get("/api/contest").json()["deadline"] == "2090-05-17T16:00:00Z").then_some(())
    });
    organiser.set("#invite textarea", "value", "Owls");
    press(&mut organiser, "[value=invite]");
    organiser.wait_for("$('#invitations pre').textContent && $('#teams table').textContent.includes('Owls') && $('#deadline time')");
    let link = behind_proxy(organiser.text("#invitations pre").strip_prefix("Owls\t").unwrap());
    press(&mut organiser, "[value=join-code]");
    organiser.wait_for("$('#invitations pre').textContent.includes('Join code')");
    let code = organiser.text("#invitations pre").rsplit(' ').next().unwrap().trim().to_owned();
    look(&mut organiser, "organiser");

    let mut team = phone();
    team.visit(&site);
    assert!(team.text("#deadline").contains("May 18, 2090 at 1:00"), "{}", team.text("#deadline"));
    assert!(team.text("#rules").contains("own <code>."));
    look(&mut team, "front");
    team.follow(".ways a[href$='play.html']");
    team.click("[name=start]");
    crate::play_in_browser::await_turn(&mut team);
    team.visit(&link);
    assert_eq!(team.evaluate("location.hash"), "");
    look(&mut team, "sign-in");
    team.follow("#sign-in button");
    assert_eq!((team.text("h1"), team.evaluate("document.cookie")), ("Owls".to_owned(), "".into()));

    cup.folder.write("typo.py", always("nowhere"));
    team.choose_file("[type=file]", &cup.folder.path("typo.py"));
    press(&mut team, "#upload button");
    team.wait_for("$('#version-1 .badge')?.textContent == 'rejected'");
    assert!(team.text("#version-1 pre").contains("nowhere"));
    team.follow("a[href=edit]");
    assert!(team.evaluate("$('textarea').value").as_str().unwrap().contains("nowhere"));
    for (note, choice) in
        [("first", "__import__('random').choice(legal[2:5] or legal)"), ("second", "legal[-1]")]
    {
        team.set(
            "textarea",
            "value",
            bot(&format!(
                "def act(self, view, legal):\n  print('my {note} idea')\n  return {choice}"
            )),
        );
        team.click("#editor button");
        team.wait_for(&format!("$('#editor output').value.includes('my {note} idea')"));
    }
    look(&mut team, "editor");
    team.follow(".menu a[href$=team]");
    press(&mut team, "#version-2 summary");
    press(&mut team, "#version-2 button");
    team.wait_for("$('#version-4 .badge')?.textContent == 'playing' && $('#challenge')");
    press(&mut team, "#challenge button");
    team.wait_for("$$('#challenges .matches a').length == 2 && $('#history canvas') && $('#losses pre')?.textContent.includes('my first idea')");
    assert!(team.text(".verdict").contains(" of 4"));
    look(&mut team, "team");
    let loss = team.evaluate("$('#losses .matches a').href");
    team.visit(loss.as_str().unwrap());
    team.wait_for("$('.scene svg')");
    look(&mut team, "match");
    team.follow(".menu a[href='../index.html']");
    team.wait_for("$('#cycles canvas')");
    look(&mut team, "ladder");

    team.follow(".menu a[href$=team]");
    team.evaluate("$('.leave').style.cssText = 'position: fixed; top: 50%'");
    team.follow(".leave button");
    team.follow(".ways a[href=team]");
    team.set("[name=code]", "value", code);
    team.set("[name=team]", "value", "Latecomers");
    team.click("#join button");
    team.wait_for("$('#invitations pre').textContent.includes('sign-in#')");
    team.follow(".menu a[href$=team]");
    assert_eq!(team.text("h1"), "Latecomers");

    team.visit(&site);
    organiser.evaluate("window.confirm = () => true");
    press(&mut organiser, "[data-ask][value=deadline]");
    team.wait_for("$('#leaders h2').textContent == 'The result of the final'");
    look(&mut team, "result");
    team.follow("#leaders p a");
    assert_eq!(team.evaluate("$$('.standings tbody tr').length"), 4);

    let log = String::from_utf8(cup.folder.read("nginx/access.log")).unwrap();
    assert!(
        log.contains("POST /cup/api/sign-in") && !log.contains(link.rsplit('#').next().unwrap())
    );
    assert!(log.lines().all(|line| line.contains(" /cup/")), "{log}");
}
