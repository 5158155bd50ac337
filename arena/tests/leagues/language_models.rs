//! The bridge `llm`, against a stand-in service.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::support::service::{Call, Reply, Service};
use crate::support::{Folder, Ran, line};
use serde_json::{Value, json};

const KEY: &str = "sk-stand-in-0123456789abcdef";

fn model(service: &Service, name: &str) -> String {
    format!("llm:model={name},url={},name={name}", service.url)
}

fn run(folder: &Folder, arguments: &str) -> Ran {
    folder.command(arguments).env("OPENAI_API_KEY", KEY).output().unwrap().into()
}

/// The decisions of the first seat in one match.
fn decisions(folder: &Folder, arguments: &str) -> Vec<Value> {
    let all = folder.json(&format!("play {arguments}"))["decisions"].as_array().unwrap().clone();
    all.into_iter().filter(|decision| decision["seat"] == 0).collect()
}

#[test]
#[ignore = "needs openai"]
fn a_duel_gives_a_verdict_with_its_cost_and_a_replay_shows_why() {
    // One folds whenever it can, and the other always raises.
    let service = Service::start(|call| {
        let (actions, is_bold) = (call.actions(), call.body["model"] == "bold");
        let action = if is_bold { actions[actions.len() - 1] } else { actions[0] };
        Reply::text(&format!("Thought {} of mine, with {KEY}.\n{action}", call.number))
    });
    let (folder, bots) =
        (Folder::new(), [model(&service, "bold"), model(&service, "meek")].join(" "));
    let duel = format!(
        "duel leduc {bots} --concurrency 2 --price input_tokens=10,output_tokens=100 --format json"
    );
    let ran = run(&folder, &duel);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    assert_eq!((ran.status, &report["verdict"]), (Some(0), &json!("better")));
    let calls = service.calls();
    let total = |name: &str| {
        (0..2).map(|it| report["costs"][it].pointer(name).unwrap().as_f64().unwrap()).sum::<f64>()
    };
    assert_eq!(
        [total("/amounts/calls"), total("/amounts/input_tokens") / 100.0],
        [calls.len() as f64; 2]
    );
    assert!((total("/money") - 0.002 * calls.len() as f64).abs() < 1e-9);
    assert!(calls.iter().all(|call| call.head.starts_with("post /v1/chat/completions")));
    assert!(calls.iter().all(|call| call.head.contains(&format!("bearer {KEY}"))));
    assert!(calls.iter().all(|call| !call.message(0).unwrap().contains("Thought")));

    let file = report["file"].as_str().unwrap();
    assert!(folder.ok(&format!("replay {file} 1.1")).stdout.contains("of mine, with ***."));
    assert!(!String::from_utf8_lossy(&folder.read(file)).contains(KEY));
    assert_eq!(folder.json(&format!("show {file}"))["matches"], report["matches"]);
    assert_eq!(run(&folder, &format!("{duel} --out {file}")).stdout, ran.stdout);
    assert_eq!(service.calls().len(), calls.len());
}

#[test]
#[ignore = "needs openai"]
fn only_a_whole_last_line_is_an_action_and_the_model_is_told_what_was_wrong() {
    let replies = [
        ("I will defect.", "stop"),
        ("defect\nOr perhaps not", "stop"),
        ("**Defect**\n", "stop"),
        ("defect", "length"),
        ("", "stop"),
        ("```\ndefect\n```", "stop"),
        ("defect", "stop"),
        ("d", "stop"),
        ("cooperate or defect", "stop"),
        ("1", "stop"),
    ];
    let service = Service::start(move |call| {
        Reply::completion(replies[call.number].0, replies[call.number].1)
    });
    let ran = Folder::new().ok(&format!("play ipd:rounds=4 {} ac", model(&service, "m")));
    assert!(
        ran.stdout.contains("m forfeits (illegal: the model gave no move in 3 tries"),
        "{ran:?}"
    );
    assert_eq!(ran.stdout.matches("m defect").count(), 3, "{ran:?}");
    assert_eq!(ran.stdout.matches("illegal_first 1").count(), 3);
    let calls = service.calls();
    assert_eq!(calls.len(), 10);
    assert_eq!(calls[1].message(1), Some("I will defect."));
    assert!(calls[1].message(2).unwrap().contains("`I will defect` is not a legal action"));
    assert!(calls[4].message(2).unwrap().contains("cut short") && calls[6].message(1).is_none());
}

#[test]
#[ignore = "needs openai"]
fn a_bet_has_any_legal_size_and_is_never_repaired() {
    let replies = ["raise 5000", "raise 11", "raise 37", "fold"];
    let service = Service::start(move |call| Reply::text(replies[call.number.min(3)]));
    let seats = format!("{} check-fold", model(&service, "m"));
    let played = Folder::new().json(&format!("play holdem:mode=cash,hands=2 {seats} --seed 1"));
    let own = played["decisions"].as_array().unwrap().iter().find(|it| it["seat"] == 0).unwrap();
    assert_eq!((&own["action"], &own["amounts"]["calls"]), (&json!("raise 37"), &json!(3.0)));
}

#[test]
#[ignore = "needs openai"]
fn passing_troubles_are_waited_for_and_cost_no_fault() {
    let service = Service::start(|call| match call.number {
        0 => Reply::error("429 Slow\r\nRetry-After: 1", json!({ "message": "slow down" })),
        1 => Reply::text("nonsense"),
        2 => Reply::error("503 Down", json!("busy")),
        4 => Reply(String::new(), String::new()),
        6 => Reply("200 OK".into(), "<html>Welcome</html>".into()),
        8 => Reply("200 OK".into(), r#"{"choices": []}"#.into()),
        10 => Reply::error(
            "400 Bad",
            json!({ "code": "unsupported_parameter", "param": "max_tokens" }),
        ),
        // It is slower than the usual move time, and counts no tokens.
        11 => {
            std::thread::sleep(Duration::from_millis(1200));
            Reply("200 OK".into(), r#"{"choices": [{"message": {"content": "defect"}}]}"#.into())
        }
        _ => Reply::text("defect"),
    });
    let made =
        decisions(&Folder::new(), &format!("ipd:rounds=5 {},tokens=77 ac", model(&service, "m")));
    let calls = service.calls();
    assert!(made.len() == 5 && made.iter().all(|decision| decision["action"] == "defect"));
    assert!(calls[1].time - calls[0].time >= Duration::from_secs(1));
    assert_eq!(calls[3].message(1), Some("nonsense"), "the first try is not paid for again");
    assert_eq!(
        (&made[0]["amounts"]["calls"], &made[4]["amounts"]["unmetered"]),
        (&json!(2.0), &json!(1.0))
    );
    assert_eq!([&calls[10].body["max_tokens"], &calls[11].body["max_completion_tokens"]], [77, 77]);
}

#[test]
#[ignore = "needs openai"]
fn every_billed_reply_is_counted_and_one_in_parts_is_read() {
    let service = Service::start(|call| {
        let parts = json!([{ "type": "thinking" }, { "type": "text", "text": "defect" }]);
        let content = if call.number == 0 { json!(7) } else { parts };
        let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
        let body = json!({ "choices": [{ "message": { "content": content } }], "usage": usage });
        Reply("200 OK".into(), body.to_string())
    });
    let made = decisions(&Folder::new(), &format!("ipd:rounds=1 {} ac", model(&service, "m")));
    assert_eq!(made[0]["action"], "defect");
    assert_eq!([&made[0]["amounts"]["calls"], &made[0]["amounts"]["input_tokens"]], [2.0, 200.0]);
}

#[test]
#[ignore = "needs openai"]
fn a_lasting_trouble_stops_the_league_with_its_cause_and_nothing_is_lost() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let elsewhere = Service::start(|_| Reply::text("defect"));
    let moved = format!("307 Moved\r\nLocation: {}/chat/completions", elsewhere.url);
    let service = Service::start(move |call: &Call| match call.number {
        3 => Reply::error("401 No", json!({ "message": format!("Incorrect key {KEY}") })),
        5 => Reply::error("429 No", json!({ "code": "insufficient_quota" })),
        6 => Reply(moved.clone(), String::new()),
        7.. if !mended.load(Ordering::Relaxed) => Reply::error("500 Down", json!("broken")),
        _ => Reply::text("defect"),
    });
    let (folder, bot) = (Folder::new(), model(&service, "m"));
    let league = format!(
        "league ipd:rounds=5 {bot} ac --cycles 1 --concurrency 1 --budget calls=99 -o l.db --patience 1s"
    );
    for cause in ["the key is wrong", "the account is empty", "another address", "has lasted 1s"] {
        let mut command = folder.command(&league);
        let command = command.env("OPENAI_API_KEY", KEY).env("http_proxy", &elsewhere.url);
        let ran = Ran::from(command.env("OPENAI_ORG_ID", "org-mine").output().unwrap());
        assert!(
            ran.status == Some(1) && ran.stderr.contains(cause) && !ran.stderr.contains(KEY),
            "{ran:?}"
        );
    }
    is_mended.store(true, Ordering::Relaxed);
    let whole = folder.json("league l.db");
    assert_eq!(
        (&line(&whole, "m")["faults"], &line(&whole, "m")["score"]),
        (&json!(0), &json!(5.0))
    );
    assert_eq!(whole["costs"][0]["amounts"]["calls"], 10.0);
    assert!(
        elsewhere.calls().is_empty()
            && service.calls().iter().all(|it| !it.head.contains("org-mine"))
    );
}

#[test]
#[ignore = "needs openai"]
fn no_call_is_made_outside_a_match() {
    let (service, folder) = (Service::start(|_| Reply::text("defect")), Folder::new());
    let bot = model(&service, "m");
    let estimate = folder.json(&format!("league ipd:rounds=10 {bot} tft ad --cycles 3 --estimate"));
    assert_eq!(estimate["calls"], 2.0 * 2.0 * 10.0 * 3.0);
    assert!(estimate["tokens"].as_f64() > Some(120.0 * 200.0));
    folder.refuses(&format!("league ipd:rounds=10 {bot} tft --cycles 1"), "--budget calls=40");
    folder.refuses(&format!("duel ipd:rounds=2 {bot} tft --budget money=5"), "would never stop");
    folder.refuses(
        &format!("duel ipd:rounds=2 {bot} tft --price input_tokens=1,output=2"),
        "names `output`",
    );
    folder.refuses(&format!("exploit kuhn {bot}"), "asks a service");
    folder.refuses("play ipd llm:model=m tft", "url");
    folder.refuses("play ipd llm:model=m,url=localhost:80 tft", "`url` must be an address");
    folder.refuses(&format!("play ipd {bot},key-variable=NOT_SET_HERE tft"), "`key-variable`");
    assert!(service.calls().is_empty() && !folder.path("leagues").exists());
}

#[test]
#[ignore = "needs openai"]
fn a_prompt_file_reads_alike_however_it_is_saved() {
    let (service, folder) = (Service::start(|_| Reply::text("defect")), Folder::new());
    let own = "Sé {\"brève\"}.\n{Rules}\n{actions}";
    let windows = format!("\u{feff}{}\r\n\r\n", own.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [own.into(), windows.into_bytes(), wide, b"Be nice.".to_vec()] {
        folder.write("p.txt", saved);
        folder.ok(&format!("play ipd:rounds=1 {},prompt=p.txt ac", model(&service, "m")));
    }
    let sent = Vec::from_iter(service.calls().iter().map(|it| it.message(0).unwrap().to_owned()));
    assert!(
        sent[0].starts_with("Sé {\"brève\"}.\nYou play")
            && sent[0].ends_with("\ncooperate, defect")
    );
    assert_eq!([&sent[1], &sent[2]], [&sent[0]; 2]);
    assert!(sent[3].starts_with("Be nice.\n\nRules:\n"));
}
