//! The bridge `acpc`, with clients on loopback.

use crate::support::{Folder, line};

const GAME: &str = "holdem:mode=cash,hands=20";

/// A client that answers every state with `action`, as the dealer allows. It first runs `before`.
fn client(before: &str, action: &str) -> String {
    format!(
        r#"import socket, sys
dealer = socket.create_connection((sys.argv[-2], int(sys.argv[-1])))
dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
dealer.sendall(b"VERSION:2.0.0\r\n# a comment\r\n")
for line in dealer.makefile(newline=""):
    assert line.endswith("\r\n")
    {before}
    dealer.sendall(f"{{line.strip()}}:{action}\r\n".encode())
"#
    )
}

#[test]
fn a_client_scores_as_the_shipped_bot_that_plays_alike() {
    let folder = Folder::new();
    for (action, alike, others) in [("c", "call", "raise"), ("f", "check-fold", "raise card-blind")]
    {
        folder.write("my client.py", client("pass", action));
        let play = |bot: &str| {
            folder.json(
                &format!("league {GAME} {bot},name=x {others} --cycles 1 --seed 1")
                    .replace(":,", ":"),
            )
        };
        let [bridged, shipped] = ["'acpc:client=my client.py'", &format!("{alike}:")].map(play);
        assert_eq!(line(&bridged, "x")["score"], line(&shipped, "x")["score"]);
        assert_eq!(line(&bridged, "x")["faults"], 0);
    }
}

#[test]
fn a_raise_is_a_total_for_the_hand_and_a_stored_match_needs_no_client() {
    let folder = Folder::new();
    // It bets 25 on the flop, once each has put in 10.
    let choose = r#"action = "r" + sys.argv[1] if line.split(":")[3] in ("cc/", "cc/c") else "c""#;
    folder.write("client.py", client(choose, "{action}"));
    let league = folder.json(&format!(
        "league {GAME} acpc:client=client.py,arguments=35,name=x call --cycles 1 --out out.db"
    ));
    assert_eq!(line(&league, "x")["repairs"], 0);
    std::fs::remove_file(folder.path("client.py")).unwrap();
    assert_eq!(folder.ok("replay out.db 1.1").stdout.matches("x bets 25").count(), 20);
}

#[test]
fn what_goes_wrong_is_named() {
    let folder = Folder::with_examples();
    let example = "acpc:client=examples/acpc/client.py";
    for game in ["holdem", "holdem:mode=cash,ante=1"] {
        folder.refuses(&format!("league {game} {example} call"), "needs `mode=cash`");
    }
    folder.write("early.py", "raise SystemExit(3)");
    folder.write("old.py", client("pass", "c").replace("2.0.0", "1.0.0"));
    folder.write("notes.txt", "no program");
    for (client, reason) in [
        ("early.py", "ended with status 3 before it connected"),
        ("old.py", "not VERSION:2.0.0"),
        ("notes.txt", "cannot run"),
        ("lost.py", "No such file"),
    ] {
        folder.refuses(&format!("league {GAME} acpc:client={client} call"), reason);
    }
    folder.write("wordy.py", client("pass", "call"));
    folder.write("gone.py", client("break", "c"));
    for (client, reason) in [("wordy.py", "not f, c, or r and a total"), ("gone.py", "Connection")]
    {
        let ran = folder.run(&format!("play {GAME} acpc:client={client} call --seed 1"));
        assert!(ran.stdout.contains("forfeits") && ran.stdout.contains(reason), "{ran:?}");
    }
}
